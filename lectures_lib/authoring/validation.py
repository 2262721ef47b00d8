"""Show that an assignment can be trusted, before any student sees it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import filterfalse, islice

from lectures_lib.authoring.proving import named, prove
from lectures_lib.checking.assignment import Assignment
from lectures_lib.checking.borrowing import can_match
from lectures_lib.checking.diagnosis import behaves_like, is_telling
from lectures_lib.checking.handout import blanked, leaks_in, unchecked_copy
from lectures_lib.checking.judging import Verdict, mark
from lectures_lib.checking.keys import Function, Mistake
from lectures_lib.checking.markers import PLACEHOLDER
from lectures_lib.checking.probing import VISIBLE_SEEDS, observe_call
from lectures_lib.checking.questions import Question
from lectures_lib.checking.sheets import Sheet, work_out
from lectures_lib.checking.written import prompt_index
from lectures_lib.running.outcomes import CellError
from lectures_lib.running.rehearsal import Rehearsal, code_cells, rehearse


@dataclass(frozen=True)
class Finding:
    """A claim about an assignment. It holds if there are no problems."""

    claim: str
    problems: list[str]
    remarks: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        lines = [line for problem in self.problems for line in problem.splitlines()]
        lines += [f"Note: {remark}" for remark in self.remarks]
        return "\n    ".join([f"{'FAILED' if self.problems else 'ok    '} {self.claim}", *lines])


def validate(assignment: Assignment, *, seeds: int) -> list[Finding]:
    """Try the probes, on the first `seeds` seeds, and the test cells. Then look for leaks."""
    parts = assignment.outline.parts
    leaks = [x for part in parts for x in leaks_in(assignment, unchecked_copy(assignment, part))]
    return [
        *(_of_probes(assignment, seeds) if assignment.questions else []),
        *(_of_test_cells(assignment) if assignment.outline.tested else []),
        Finding("Nothing of the solution or the key leaks.", list(dict.fromkeys(leaks))),
        Finding("The folder is complete.", list(_omissions(assignment))),
    ]


def _of_test_cells(assignment: Assignment) -> list[Finding]:
    proof, tested = prove(assignment), assignment.outline.tested
    problems = [
        f"{one.question}: {named(one, tested[one.question])}."
        + f" Add `{one.option}` to its first line." * bool(one.option)
        for one in proof.failures
    ]
    remarks = [f"Cell {at} fails ({one.kind}): {one.message}" for at, one in proof.cell_errors]
    remarks += [f"{name} earns {score:.3g} unanswered." for name, score in proof.unanswered.items()]
    by_hand = (name for name, one in tested.items() if any(case.by_hand for case in one.cases))
    remarks += [f"{name} goes to a person, since a test of it is by_hand." for name in by_hand]
    return [
        Finding(f"The solution passes the test cells ({len(tested)} questions).", problems, remarks)
    ]


def _of_probes(assignment: Assignment, seeds: int) -> list[Finding]:
    """Try the solution, the blank copy and all of the key on the first `seeds` seeds."""
    tried = sorted({*range(1, seeds + 1), *VISIBLE_SEEDS})
    keys = [assignment.keys[name] for name in assignment.questions]
    copies = [unchecked_copy(assignment, part) for part in assignment.outline.parts]
    solved = rehearse(code_cells(assignment.solution), assignment, tried)
    unsolved = rehearse(
        [cell for copy in copies for cell in code_cells(copy)], assignment, tried[:1]
    )
    empty = [str(error) for error in unsolved.cell_errors if not _from_a_blank(assignment, error)]
    solution, right, wrong = solved.errors, list[str](), list[str]()
    if assignment.outline:  # Its cells are reported on with its tests.
        solution, empty = [], []
    for name, question in assignment.questions.items():
        key = assignment.keys[name]
        sheets = {seed: work_out(question, key, seed) for seed in question.tried_on(tried)}
        # Each fault is reported once, for the first seed that shows it.
        solution += islice(_failures(question, sheets, solved), 1)
        if unsolved.verdict(question, sheets[tried[0]], tried[0]).merit > (0, False):
            empty.append(f"{name} earns marks unanswered. Are its solution markers missing?")
        for function in key.right[1:]:
            right += islice(_rejections(question, sheets, function), 1)
        for mistake in key.mistakes:
            unsettled = {
                seed: sheet
                for seed, sheet in sheets.items()
                if seed in VISIBLE_SEEDS or not _told_apart(sheet, mistake)
            }
            wrong += islice(_misses(question, unsettled, mistake), 1)
    others, mistakes = sum(len(k.right) - 1 for k in keys), sum(len(k.mistakes) for k in keys)
    on_all = f"on {len(tried)} seeds"
    return [
        Finding(f"The solution gets full marks {on_all}.", solution),
        Finding("The blank copy runs without an error and gets no marks.", empty),
        Finding(f"Other right answers ({others}) are accepted {on_all}.", right),
        Finding(f"Known mistakes ({mistakes}) are caught and told apart {on_all}.", wrong),
    ]


def _from_a_blank(assignment: Assignment, error: CellError) -> bool:
    """Say whether a cell failed only for want of an answer, as `x = ...` and then `x + 1` does."""
    names = [name for name, question in assignment.questions.items() if question.is_variable]
    signs = ["ellipsis", *(f"name '{name.lower()}' is not" for name in names)] if names else []
    return error.kind == "NotImplementedError" or any(x in error.message.lower() for x in signs)


def _failures(question: Question, sheets: dict[int, Sheet], solved: Rehearsal) -> Iterator[str]:
    for seed, sheet in sheets.items():
        if (verdict := solved.verdict(question, sheet, seed)).kind != "right":
            yield f"{question.name}, seed {seed}: {verdict.message}"


def _rejections(question: Question, sheets: dict[int, Sheet], right: Function) -> Iterator[str]:
    for seed, sheet in sheets.items():
        if (verdict := _try(question, sheet, right, seed)).kind != "right":
            line = right.__code__.co_firstlineno
            yield f"{question.name}, seed {seed}, key.py line {line}: {verdict.message}"


def _told_apart(sheet: Sheet, mistake: Mistake) -> bool:
    """Say whether a mistake shows, and no earlier one is like it. That takes only a case or two."""
    for index, cases in enumerate(sheet.cases):
        for at, slip in enumerate(slips := sheet.slips(index)):
            if slip.origin is mistake:
                rivals = (other for other in slips[:at] if other.id != slip.id)
                return is_telling(slip, edge=index > 0) and not any(
                    behaves_like(zip(cases, slip.outcomes, strict=True), x) for x in rivals
                )
    return False


def _misses(question: Question, sheets: dict[int, Sheet], mistake: Mistake) -> Iterator[str]:
    for seed, sheet in sheets.items():
        if (verdict := _try(question, sheet, mistake.function, seed)).mistake != mistake.id:
            yield f"{question.name}, seed {seed}: {mistake.id!r} {_mistaken_for(verdict)}"


def _try(question: Question, sheet: Sheet, function: Function, seed: int) -> Verdict:
    return mark(question, sheet, observe_call(question, function, seed, {}, restore=False))


def _mistaken_for(verdict: Verdict) -> str:
    if verdict.kind == "right":
        return "gets full marks. Draw inputs on which it differs from the reference."
    if verdict.mistake:
        return f"is taken for {verdict.mistake!r}. Draw inputs on which the two differ."
    return f"is not recognised: {verdict.message}"


def _omissions(assignment: Assignment) -> Iterator[str]:
    cells = assignment.solution.cells
    if not assignment.outline and not any(cell.get("outputs") for cell in cells):
        yield "solution.ipynb has no stored outputs. Run all its cells, and save it."
    for name in (name for name in assignment.written if name not in assignment.outline.marked):
        index = prompt_index(assignment, name)
        if assignment.written[name].in_code:
            if all(c.cell_type != "code" or blanked(c) == c.source for c in cells[index:][:3]):
                yield f"{name} needs a code cell after its heading, with a marked model answer."
        elif not any(PLACEHOLDER in blanked(cell) for cell in cells[index : index + 2]):
            yield f"{name} needs a Markdown cell after its heading, with a marked model answer."
        if not assignment.rubric(name):
            yield f"key.py has no rubric for {name}."
    for name, question in assignment.questions.items():
        for rule in filterfalse(can_match, question.forbid):
            yield (
                f"{name} forbids {rule}, which cannot be found here as a module, class or function "
                "written in Python, so it matches no call. Is it misspelt, inherited or compiled?"
            )
