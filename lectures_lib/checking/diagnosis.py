"""Say what went wrong in a group of cases: a known mistake, a common kind of fault, or neither."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from lectures_lib.checking.plain import Plain, form, numbers
from lectures_lib.checking.probing import Outcome
from lectures_lib.checking.relations import Pairs, Relation, kind_of_input, numerical, rearranged
from lectures_lib.checking.sheets import Case, Slip
from lectures_lib.checking.wording import show, show_call, show_shape


@dataclass(frozen=True)
class Diagnosis:
    """A sentence or two, then indented lines that show one failing call.

    `behaviour` is what the class report groups the answer under, where no mistake is recognised.
    """

    kind: str
    message: str
    slip: Slip | None = None
    behaviour: str | None = None


def diagnose(name: str, pairs: Pairs, slips: Sequence[Slip], *, edge: bool) -> Diagnosis:
    """Explain a group in which at least one case failed."""
    failed = [(case, outcome) for case, outcome in pairs if not case.passes(outcome)]
    case, outcome = min(failed, key=lambda pair: _size(pair[0].inputs))
    example = f"\n    call:      {show_call(name, case.inputs, case.described)}"
    if "value" in outcome:
        example += f"\n    returned:  {show(outcome.get('result', outcome['value']))}"
    elif outcome.get("line"):
        example += f"\n    your line: {outcome['line']}"
    if slip := recognise(pairs, slips, edge=edge):
        return Diagnosis("mistake", slip.hint + example, slip)
    kind, sentence, behaviour = _fault(case, outcome, pairs, edge=edge)
    if not edge and (inputs := kind_of_input(pairs)):
        behaviour = f"are right except when {inputs}"
        sentence = f"Your function is right except when {inputs}. {sentence}"
    if "result" in outcome and kind != "changed_input":
        example += f"\n    that has:  {show(outcome['value'])}"
    if kind in (
        "wrong",
        "close",
        "nan",
        "sign",
        "factor",
        "offset",
        "constant",
        "function",
        "order",
    ):
        example += f"\n    expected:  {show(case.expected)}"
    return Diagnosis(kind, sentence + example, behaviour=behaviour or None)


def _size(value: Plain) -> int:
    """Return how much there is to read in a value: the simplest input has the least."""
    if isinstance(value, list | dict):
        return 1 + sum(map(_size, value.values() if isinstance(value, dict) else value))
    return 10 + len(show(value))


def recognise(pairs: Pairs, slips: Sequence[Slip], *, edge: bool) -> Slip | None:
    """Return the first known mistake that behaves like these outcomes."""
    return next((x for x in slips if behaves_like(pairs, x) and is_telling(x, edge=edge)), None)


def is_telling(slip: Slip, *, edge: bool) -> bool:
    """Any typo raises on every ordinary case, so that alone identifies no mistake."""
    return edge or any("value" in wrong for wrong in slip.outcomes)


def behaves_like(pairs: Iterable[tuple[Case, Outcome]], slip: Slip) -> bool:
    def alike(case: Case, got: Outcome, wrong: Outcome) -> bool:
        if "value" not in wrong:
            return "value" not in got and got.get("error") == wrong.get("error")
        return (
            "value" in got
            and set(wrong["changed"]) <= set(got["changed"])
            and case.close(got["value"], wrong["value"])
        )

    return all(alike(*pair, wrong) for pair, wrong in zip(pairs, slip.outcomes, strict=True))


def _fault(case: Case, outcome: Outcome, pairs: Pairs, *, edge: bool) -> Relation:
    if "error" in outcome:
        error, text = outcome["error"], f": {outcome['text']}" if outcome["text"] else "."
        return Relation("exception", f"Your function raised {error}{text}", f"raise {error}")
    if "unreadable" in outcome:
        sentence = f"Your function returned {outcome['unreadable']}."
        return Relation("shape", sentence, "return the wrong type")
    got = outcome["value"]
    if got is None:
        sentence = (
            "Your function returned None. Does every path through it end in `return`? "
            "Printing a value does not return it."
        )
        return Relation("none", sentence, "return None")
    if outcome["changed"]:
        sentence = (
            f"Your function changed its input `{outcome['changed'][0]}`, so the caller's copy is "
            "spoilt. Which line writes into it? `-=` and `x[i] = …` both do."
        )
        return Relation("changed_input", sentence, "change their input")
    if not edge and _ignores_input(pairs):
        sentence = (
            "Your function returns the same answer whatever the input. Does it use its "
            "arguments, or variables from another cell?"
        )
        return Relation("constant", sentence, "ignore their input")
    if not edge and (relation := rearranged(pairs)):
        return relation
    if form(got) != form(case.expected):
        sentence = (
            f"Your result has the wrong shape. It should be {show_shape(case.expected)}, "
            f"but is {show_shape(got)}."
        )
        return Relation("shape", sentence, "have the wrong shape")
    if any(map(math.isnan, numbers(got))):
        sentence = (
            "Your result contains NaN. Look for 0/0, 0 × ∞, ∞ − ∞, or the logarithm or square "
            "root of a negative number."
        )
        return Relation("nan", sentence, "give NaN")
    if all(case.nearly_passes(got) for case, got in pairs):
        sentence = (
            "Your result is close, but not accurate enough: each number may be off by "
            f"{case.atol:.2g} plus {case.rtol:.2g} of its size. Do you round, use float32, add a "
            "small constant, or search for what a formula gives exactly?"
        )
        return Relation("close", sentence, "are close, but not accurate enough")
    unexplained = Relation("wrong", "That is not the right value.", "")
    return unexplained if edge else numerical(pairs) or unexplained


def _ignores_input(pairs: Pairs) -> bool:
    first_case, first = pairs[0]
    same = all("value" in got and got["value"] == first.get("value") for _, got in pairs)
    varied = not all(first_case.close(case.expected, first_case.expected) for case, _ in pairs)
    return same and varied
