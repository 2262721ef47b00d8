"""Mark the questions that are tested by cells. Only the tester's outcomes count towards a mark.

An answer that has seen a hidden test could repeat it in anything that it says afterwards. So all
that a student is shown comes from a second run, which is given the visible tests alone.
"""

import builtins
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Any

import msgspec

from lectures_lib.checking.asserts.feedback import NOT_ATTEMPTED
from lectures_lib.checking.asserts.outline import Part, Tested
from lectures_lib.checking.asserts.placing import TEST_CALL
from lectures_lib.checking.asserts.pointing import POINTED_AT, SEARCH
from lectures_lib.checking.assignment import Assignment
from lectures_lib.checking.judging import Verdict
from lectures_lib.grading.our_side import doubt_about
from lectures_lib.grading.results import Doubt
from lectures_lib.running.examining.sitting import Exam, Placed, Sat
from lectures_lib.running.examining.tester import Outcome
from lectures_lib.running.outcomes import CellError, Job
from lectures_lib.running.runner import Runner

_BY_HAND = "Read the answer, and give it a mark."
_LONGEST_SOURCE = 3000


@dataclass
class Examined:
    """The verdicts on a submission's tested questions, and the student's code behind wrong ones."""

    verdicts: dict[str, Verdict] = field(default_factory=dict)
    sources: dict[str, str] = field(default_factory=dict)
    doubts: list[Doubt] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class Examinations:
    """An assignment's tests, ready for one submission after another."""

    def __init__(self, assignment: Assignment, runner: Runner) -> None:
        outline, self._runner = assignment.outline, runner
        self._exams = [
            (part, Exam(outline, part, assignment.data, assignment.private))
            for part in outline.parts
            if part.names("test")
        ]
        self._pointing = assignment.pointing

    def mark(self, placed: Mapping[str, Placed], modules: Mapping[str, bytes]) -> Examined:
        examined = Examined()
        for part, exam in self._exams:
            if part.name in placed:
                self._mark_part(examined, part, exam, placed[part.name], modules)
                continue
            message = f"{part.name}.ipynb was not handed in."
            for name, tested in exam.tested.items():
                examined.verdicts[name] = _verdict(tested, 0, "missing", message)
        return examined

    def _mark_part(
        self,
        examined: Examined,
        part: Part,
        exam: Exam,
        placed: Placed,
        modules: Mapping[str, bytes],
    ) -> None:
        outcomes, sat = exam.examine(self._runner, placed, modules)
        cases = {
            name: [outcomes.get((name, at)) for at in range(len(tested.cases))]
            for name, tested in exam.tested.items()
        }
        verdicts = {name: _judge(exam.tested[name], cases[name], sat) for name in cases}
        sources = {
            name: source_of(exam.tested[name], placed)
            for name, verdict in verdicts.items()
            if verdict.kind not in ("right", "not_attempted")
        }
        shown = [name for name in sources if any(one and one.line for one in cases[name])]
        clean = sat
        if _may_repeat_a_secret(exam, sat, placed):
            clean = self._feedback(exam, placed, sat.run.job, shown, verdicts)
        elif shown:
            self._feedback(exam, placed, sat.run.job.up_to(shown), shown, verdicts)
        for name, tested in exam.tested.items():
            doubts = _doubts(tested, verdicts[name], cases[name], sat, modules)
            if doubt := next(doubts, None):
                evidence = "\n\n".join(filter(None, [sources.get(name), doubt.evidence]))
                examined.doubts.append(msgspec.structs.replace(doubt, evidence=evidence))
        where = f"{part.name}.ipynb: " if part.name else ""
        examined.notes += [f"{where}{error}" for error in _notable(clean)]
        examined.verdicts |= verdicts
        examined.sources |= sources

    def _feedback(
        self, exam: Exam, placed: Placed, job: Job, wrong: list[str], verdicts: dict[str, Verdict]
    ) -> Sat:
        """Run the notebook again, and give each of the `wrong` answers the words from that run."""
        searches = dict.fromkeys(wrong if self._pointing else (), SEARCH)
        visible = {name: tested.visible() for name, tested in exam.tested.items()}
        clean = exam.rehearse(self._runner, placed, visible, searches=searches, again=job)
        for name in wrong:
            told = clean.verdict(name)
            if told and told.kind in (*POINTED_AT, "missing", "not_attempted"):
                score, most = verdicts[name].score, verdicts[name].max_score
                verdicts[name] = replace(told, score=score, max_score=most)
        return clean


def source_of(tested: Tested, placed: Placed) -> str:
    """Return the cells that set the names which a question's tests use, as of their place."""
    every = (source for sources in placed for source in sources)
    code = list(takewhile(TEST_CALL.format(tested.name).__ne__, every))
    cells = dict.fromkeys(_definition(name, code) for name in tested.uses)
    return "\n\n".join(filter(None, cells))[:_LONGEST_SOURCE]


def _notable(sat: Sat) -> list[CellError]:
    return [error for error in sat.cell_errors if error.kind != "NotImplementedError"]


def _may_repeat_a_secret(exam: Exam, sat: Sat, placed: Placed) -> bool:
    """Say whether an error's text was written after a hidden test had run."""
    hidden = {TEST_CALL.format(name) for name, one in exam.tested.items() if one.has_hidden}
    first = next((at for at, sources in enumerate(placed) if hidden & set(sources)), len(placed))
    return any(error.cell > first for error in _notable(sat))


def _verdict(tested: Tested, score: float, kind: str, message: str) -> Verdict:
    return Verdict(tested.name, score, tested.max_score, message, None, kind, None)


def _judge(tested: Tested, outcomes: list[Outcome | None], sat: Sat) -> Verdict:
    """Give the marks, with words that come from the author or from us alone."""
    score = tested.score([one.earned if one else 0 for one in outcomes])
    failed = [
        pair
        for pair in zip(tested.cases, outcomes, strict=True)
        if not (pair[1] and pair[1].passed)
    ]
    if not failed:
        return _verdict(tested, tested.max_score, "right", "Right.")
    if all(case.by_hand for case, _ in failed):
        return _verdict(tested, score, "by_hand", "A person marks this question.")
    case, outcome = next(pair for pair in failed if not pair[0].by_hand)
    if outcome is None:
        fault = sat.faults.get(tested.name)
        if fault and fault.kind in _FAULTS:
            return _verdict(tested, score, fault.kind, fault.message)
        return _verdict(
            tested, score, "not_reached", "The notebook stopped before these tests could end."
        )
    if outcome.error == "NotImplementedError":
        return _verdict(tested, score, "not_attempted", NOT_ATTEMPTED)
    if outcome.line:
        return _verdict(tested, score, "wrong", f"A test fails.\n    test: {outcome.line}")
    stops = outcome.error != "AssertionError" and hasattr(builtins, outcome.error)
    opening = f"A hidden test stops with {outcome.error}." if stops else "A hidden test fails."
    return _verdict(tested, score, "hidden", " ".join(filter(None, [opening, case.failure])))


_FAULTS = ("timeout", "crash", "memory", "disk", "threads", "too_large", "rubbish")


def _doubts(
    tested: Tested,
    verdict: Verdict,
    outcomes: list[Outcome | None],
    sat: Sat,
    modules: Mapping[str, bytes],
) -> Iterator[Doubt]:
    """Yield the reasons for a person to look. The text of an error goes only into `evidence`."""
    name, failed = tested.name, [one for one in outcomes if one and not one.passed]
    if verdict.score >= verdict.max_score:
        return
    if held := sum(case.points for case in tested.cases if case.by_hand):
        cause = f"Tests worth {held:g} of its points cannot run apart from the student's code."
        yield Doubt("by_hand", name, cause, _BY_HAND)
    if verdict.kind == "not_reached":
        yield Doubt(
            "limit",
            name,
            verdict.message,
            f"Grade again with a longer --timeout. Or else: {_BY_HAND}",
        )
    # Every name that is lacking is a NameError to `doubt_about`, however the test came to fail.
    undefined: Any = {"groups": [[{"error": "NameError", "text": ""}]]}
    if doubt := doubt_about(verdict, [undefined], sat.gaps(name), modules, {}):
        yield _reticent(doubt, doubt.cause.partition(": ")[2])
    for one in failed:
        said = f"{one.error}: {one.text}"
        seen = {"groups": [[{"error": one.error, "text": one.text}]]}
        if doubt := doubt_about(verdict, [seen], [], modules, {}):
            yield _reticent(doubt, said)
        if one.error == "Broken" or "too large to pass" in one.text:
            yield Doubt("wire", name, "A value could not be passed to its tests.", _BY_HAND, said)
        if one.refused and not one.refused.startswith(("__main__:", "builtins:")):
            cause = "It gives a library's object, which its tests cannot compare as plain data."
            yield Doubt("wire", name, cause, _BY_HAND, one.refused)


def _reticent(doubt: Doubt, evidence: str) -> Doubt:
    """A student may be shown a doubt's cause, so leave out of it what their process said."""
    cause = f"{doubt.cause.partition(':')[0]}."
    return msgspec.structs.replace(doubt, cause=cause, evidence=evidence)


def _definition(name: str, code: list[str]) -> str:
    """Return the last cell that sets a name."""
    sets = re.compile(rf"(?m)^(?:(?:def|class) +{name}\b|[\w, ]*\b{name}\b[\w, ]*=(?!=))")
    return next((source.strip() for source in reversed(code) if sets.search(source)), "")
