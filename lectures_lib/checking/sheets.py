"""What the reference and each known mistake give on one seed: all that a diagnosis needs.

The grader works a sheet out from the key. A student's copy carries recorded sheets instead, so
both give the same diagnosis and the copy holds none of the key's code.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache, partial
from typing import Any

from lectures_lib._errors import LecturesError
from lectures_lib.checking.keys import Key, Mistake
from lectures_lib.checking.plain import Plain, close, numbers, plain
from lectures_lib.checking.probing import VISIBLE_SEEDS, Outcome, quietly, try_group, try_once
from lectures_lib.checking.questions import Question


@dataclass(frozen=True)
class Case:
    """One call of the reference."""

    inputs: dict[str, Plain]
    described: dict[str, str]
    expected: Plain
    rtol: float
    atol: float

    def close(self, got: Plain, expected: Plain) -> bool:
        return close(got, expected, rtol=self.rtol, atol=self.atol)

    def passes(self, outcome: Outcome) -> bool:
        if "value" not in outcome or outcome["changed"]:
            return False
        return self.close(outcome["value"], self.expected)

    def nearly_passes(self, outcome: Outcome) -> bool:
        """Say whether an outcome is right to about three digits, as a sound but rough method is."""
        if self.passes(outcome):
            return True
        size = min(max(map(abs, numbers(self.expected)), default=0) or 1, 1)
        rough = replace(self, rtol=max(10 * self.rtol, 1e-3), atol=10 * self.atol + 1e-4 * size)
        return bool(self.rtol or self.atol) and rough.passes(outcome)


@dataclass(frozen=True)
class Slip:
    """A known mistake, as it shows in one group of cases. A recorded one has no `origin`."""

    id: str
    hint: str
    see: str | None
    outcomes: Sequence[Outcome]
    origin: Mistake | None = None

    def record(self) -> Plain:
        return {"id": self.id, "hint": self.hint, "see": self.see, "outcomes": [*self.outcomes]}


class _OnDemand(Sequence[Outcome]):
    """A mistake's outcomes, each worked out when it is first read. One case rules most out."""

    def __init__(self, cases: int, outcome: Callable[[int], Outcome]) -> None:
        self._cases, self._outcome = range(cases), outcome
        self._known: dict[int, Outcome] = {}

    def __len__(self) -> int:
        return len(self._cases)

    def __getitem__(self, at: Any) -> Any:
        if (case := self._cases[at]) not in self._known:
            self._known[case] = self._outcome(case)
        return self._known[case]


@dataclass(frozen=True)
class Sheet:
    """The cases, group by group, and a way to list the slips that show in a group."""

    cases: list[list[Case]]
    slips: Callable[[int], list[Slip]]
    praise: str = ""

    def loosened(self, factor: float) -> "Sheet":
        """Return the sheet with every tolerance multiplied."""
        cases = [
            [replace(case, rtol=factor * case.rtol, atol=factor * case.atol) for case in group]
            for group in self.cases
        ]
        return replace(self, cases=cases)

    def record(self) -> Plain:
        return [
            {"cases": list(map(asdict, cases)), "slips": [x.record() for x in self.slips(index)]}
            | ({"praise": self.praise} if self.praise else {})
            for index, cases in enumerate(self.cases)
        ]

    @staticmethod
    def from_record(groups: Plain) -> "Sheet":
        return Sheet(
            [[Case(**case) for case in group["cases"]] for group in groups],
            lambda index: [Slip(**slip) for slip in groups[index]["slips"]],
            groups[0].get("praise", ""),
        )


def all_pass(cases: Iterable[Case], outcomes: Iterable[Outcome]) -> bool:
    return all(case.passes(outcome) for case, outcome in zip(cases, outcomes, strict=True))


def summarised(question: Question, inputs: dict[str, Plain], outcome: Outcome) -> Outcome:
    """Put the question's summary of a result, where it has one, in the result's place."""
    if question.summarise is None or outcome.get("value") is None:
        return outcome
    try:
        with quietly():
            summary = plain(question.summarise(outcome["value"], **inputs))
    except Exception:  # the summary assumes the form that the question states
        return {"unreadable": "something without the shape that the question asks for"}
    return {**outcome, "value": summary, "result": outcome["value"]}


def work_out(question: Question, key: Key, seed: int, inherited: Sequence[Mistake] = ()) -> Sheet:
    """Run the reference now, and the mistakes when a wrong answer calls for them.

    Mistakes `inherited` from earlier questions are tried only on the first seed, whose verdict is
    the one shown unless another is worse. That keeps the student's copy small.
    """
    mistakes = [*key.mistakes, *(inherited if seed == VISIBLE_SEEDS[0] else ())]
    cases = [list(_cases(question, key, index, seed)) for index in range(len(question.groups))]

    def outcome(mistake: Mistake, index: int, case: int) -> Outcome:
        with quietly():
            call, got = try_once(question, index, case, mistake.function, seed)
        return _comparable(summarised(question, call.inputs, got))

    @cache
    def outcomes(number: int, index: int) -> Sequence[Outcome]:
        return _OnDemand(len(cases[index]), partial(outcome, mistakes[number], index))

    def shows(number: int, index: int) -> bool:
        if index > 0 and not all_pass(cases[0], outcomes(number, 0)):
            return False  # only a student who gets the ordinary cases right reaches the edges
        return not all_pass(cases[index], outcomes(number, index))

    @cache
    def slips(index: int) -> list[Slip]:
        shown = [
            Slip(mistake.id, mistake.hint, mistake.see, outcomes(number, index), mistake)
            for number, mistake in enumerate(mistakes)
            if shows(number, index)
        ]
        own = sum(shows(number, index) for number in range(len(key.mistakes)))
        return shown[:own] + [slip for slip in shown[own:] if _telling(slip, shown, cases[index])]

    return Sheet(cases, slips, key.praise)


def _cases(question: Question, key: Key, index: int, seed: int) -> Iterator[Case]:
    group = question.groups[index]
    with quietly():
        trials = try_group(question, index, key.right[0], seed, watch=False)
    for call, got in trials:
        outcome = summarised(question, call.inputs, got)
        case = Case(call.inputs, call.described, outcome.get("value"), call.rtol, call.atol)
        fault = _own_fault(outcome) if case.expected is None or not case.passes(outcome) else None
        if fault := fault or (group.kind.unsound(case.expected) if group.kind else None):
            raise LecturesError(
                f"The reference for {question.name} fails its own probe ({group.label}): "
                f"{fault}. Mend key.py or questions.py."
            )
        yield case


def _telling(slip: Slip, slips: list[Slip], cases: list[Case]) -> bool:
    """Say whether an inherited slip gives varied numbers, which no other slip gives too."""
    if not all("value" in outcome for outcome in slip.outcomes):
        return False
    values = [outcome["value"] for outcome in slip.outcomes]
    if len({x for x in numbers(values) if math.isfinite(x)}) < 3:
        return False
    return not any(
        all(map(Case.close, cases, (outcome.get("value") for outcome in other.outcomes), values))
        for other in slips
        if other.id != slip.id
    )


def _comparable(outcome: Outcome) -> Outcome:
    """Keep only what is compared. An error's text and line would quote the key."""
    return {part: outcome[part] for part in ("value", "changed", "error") if part in outcome}


def _own_fault(outcome: Outcome) -> str:
    if "error" in outcome:
        return f"{outcome['error']}: {outcome['text']}"
    if outcome.get("changed"):
        return f"it changes {outcome['changed'][0]}"
    return f"it returns {outcome.get('unreadable')}"
