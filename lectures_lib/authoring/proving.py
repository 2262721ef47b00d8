"""Run a solved notebook, and its blank copy, against its own test cells."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from lectures_lib.checking.asserts.names import statements
from lectures_lib.checking.asserts.outline import Case, Part, Tested
from lectures_lib.checking.asserts.placing import solved_code
from lectures_lib.checking.assignment import Assignment
from lectures_lib.checking.wording import clip
from lectures_lib.running.examining.sitting import Exam, Sat
from lectures_lib.running.examining.tester import Outcome
from lectures_lib.running.limits import DEFAULT_TIMEOUT
from lectures_lib.running.outcomes import CellError
from lectures_lib.running.runner import Runner
from lectures_lib.running.sandbox import sandbox_problem

#: What would seem to pass in a process of its own, while testing nothing.
_UNFAITHFUL = {
    r"(?m)^\s*(%%(?!time|capture|prun)|!|%(run|sx|system)\b|\w+ *= *!)": "runs a program",
    r"\b(subprocess|os\.system|os\.popen)\b": "starts another program",
    r"\b(shares_memory|may_share_memory|tracemalloc|settrace|setprofile)\b|\.base\b|OWNDATA": (
        "looks at the memory or the calls of the student's process"
    ),
    r"\b(unittest\.main|TextTestRunner|doctest\.(testmod|run_docstring))": "uses a test runner",
    r"\bawait \w+[.(]": "awaits a coroutine",
    r"\bpatch\(\s*[^\s\"']": "patches a name that is only known as it runs",
    r"(?im)^#[\s#]*(HASHED\s*)?AUTOTEST": "is an AUTOTEST, for nbgrader to write out",
}


@dataclass(frozen=True)
class Trouble:
    """What is amiss with one `case` of a question, and the header's `option` that settles it."""

    question: str
    case: int
    text: str
    option: str = ""


@dataclass
class Proof:
    """`failures` cost the solution marks. `unanswered` is what the blank copy earns."""

    failures: list[Trouble] = field(default_factory=list)
    unanswered: dict[str, float] = field(default_factory=dict)
    cell_errors: list[tuple[int, CellError]] = field(default_factory=list)


def prove(assignment: Assignment) -> Proof:
    """Run each notebook as the grader would. Errors come with their cells' numbers."""
    proof, outline = Proof(), assignment.outline
    with Runner(sandbox=not sandbox_problem(), timeout=DEFAULT_TIMEOUT) as runner:
        for part in outline.parts:
            exam = Exam(outline, part, assignment.data, assignment.private)
            outcomes, sat = exam.examine(runner, solved_code(part))
            numbers = [slot.number for slot in part.slots if slot.cell_type == "code"]
            proof.cell_errors += [(numbers[error.cell], error) for error in sat.cell_errors]
            proof.failures += _failures(assignment, part, runner, outcomes, sat)
            blank, _ = exam.examine(runner, solved_code(part, blank=True))
            for name, tested in exam.tested.items():
                cases = (blank.get((name, at)) for at in range(len(tested.cases)))
                if score := tested.score([one.earned if one else 0 for one in cases]):
                    proof.unanswered[name] = score
    return proof


def unfaithful(case: Case) -> str | None:
    """Say why a test cannot be trusted apart from the student's code, if its text shows that."""
    code = "\n".join(map(ast.unparse, statements(case.source))) if "%" not in case.source else ""
    for pattern, reason in _UNFAITHFUL.items():
        text = case.source if pattern.startswith("(?") else code or case.source
        if re.search(pattern, text):
            return reason
    return None


def _failures(
    assignment: Assignment,
    part: Part,
    runner: Runner,
    outcomes: dict[tuple[str, int], Outcome],
    sat: Sat,
) -> Iterator[Trouble]:
    """Yield each case that the solution fails, after trying what else would let it pass."""
    tested = {name: assignment.outline.tested[name] for name in part.names("test")}
    cases = {(name, at): case for name in tested for at, case in enumerate(tested[name].cases)}
    failed = {}
    for key, case in cases.items():
        if not case.by_hand and (reason := unfaithful(case)):
            yield Trouble(*key, f"cannot run apart from the student's code: it {reason}", "by_hand")
        elif not (case.by_hand or (key in outcomes and outcomes[key].passed)):
            failed[key] = outcomes.get(key)
    if not failed:
        return
    trusting = {name: _with(one, operators=True) for name, one in tested.items()}
    exam = Exam(
        replace(assignment.outline, tested=trusting), part, assignment.data, assignment.private
    )
    refused = any(one and one.refused for one in failed.values())
    again = exam.examine(runner, solved_code(part))[0] if refused else {}
    whole = {name: _with(one, hidden=frozenset()) for name, one in tested.items()}
    beside = Exam(assignment.outline, part, assignment.data | assignment.private, {})
    together = beside.rehearse(runner, solved_code(part), whole)
    for key, outcome in failed.items():
        why = _why(outcome, sat.faults.get(key[0]))
        if key in again and again[key].passed and outcome and outcome.refused:
            yield Trouble(
                *key, "relies on the operators of the student's own object, such as ==", "operators"
            )
        elif (told := together.verdict(key[0])) and told.kind == "right":
            yield Trouble(*key, f"cannot run apart from the student's code ({why})", "by_hand")
        else:
            yield Trouble(*key, f"is failed by the solution ({why})")


def _with(tested: Tested, **options: object) -> Tested:
    return replace(tested, cases=tuple(replace(case, **options) for case in tested.cases))  # type: ignore[arg-type]


def _why(outcome: Outcome | None, fault: CellError | None) -> str:
    if outcome is None:
        return fault.message if fault else "it was not reached"
    said = ": ".join(filter(None, [outcome.error or "its output is", outcome.text]))
    where = f" in `{clip(outcome.line.splitlines()[0], 80)}`" if outcome.line else ""
    return clip(" ".join(said.split()), 160) + where


def named(trouble: Trouble, tested: Tested) -> str:
    which = f"test {trouble.case + 1} of {len(tested.cases)}" if tested.cases[1:] else "its test"
    return f"{which} {trouble.text}"
