"""Point at the line where an answer goes wrong, with its visible tests as the oracle."""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from lectures_lib.checking.asserts.names import statements, used_in
from lectures_lib.checking.asserts.outline import Case, Tested
from lectures_lib.checking.asserts.trying import Step, steps, try_case
from lectures_lib.checking.pointing.locating import locate
from lectures_lib.checking.pointing.pointer import Pointer
from lectures_lib.checking.pointing.search import WORK
from lectures_lib.checking.pointing.trials import PASSED, WRONG, Reading

#: The verdicts that are about a slip in code that ran.
POINTED_AT = ("wrong", "error")
#: The work for one search.
SEARCH = WORK // 8
_MOST_TRIALS = 30


@dataclass(frozen=True)
class _Assertion:
    """A Trial: one of a test's assertions, and what leads up to it. `given` are its other names."""

    case: Case
    given: Mapping[str, Any]
    expected: tuple[float, ...] = ()
    work: int = 400

    def __call__(self, namespace: Mapping[str, Any]) -> Reading:
        names = {**self.given, **namespace}
        if self.case.output is not None or self.case.partial:
            passed = try_case(self.case, names, catching=(AssertionError,)).passed
            return Reading(PASSED if passed else WRONG)
        try:
            for step in self._steps:
                exec(step.code, names)
        except AssertionError:
            return Reading(WRONG)
        return Reading(PASSED)

    @cached_property
    def _steps(self) -> list[Step]:
        return steps(self.case)


def point(tested: Tested, namespace: Mapping[str, Any], work: int) -> list[Pointer]:
    """Search the answers that a question's tests use. This runs edited code: see `isolation`."""
    cases = [one for case in tested.cases for one in _assertions(case)][:_MOST_TRIALS]
    used = {name for case in cases for name in used_in(case.source)}
    given = {name: namespace[name] for name in used if name in namespace}
    trials = [_Assertion(case, given) for case in cases]
    return locate(list(tested.answers), namespace, trials, work) if trials else []


def _assertions(case: Case) -> Iterator[Case]:
    """Split a test at each assertion, unless one may depend on the calls in those before it."""
    body = statements(case.source)
    if any(isinstance(node, ast.Delete) for part in body for node in ast.walk(part)):
        return  # it takes a name away from the notebook, which an edited copy would not notice
    if case.output is not None or not all(map(_stands_alone, body)):
        yield case
        return
    opening = [ast.unparse(node) for node in body if not _asserts(node)]
    for node in filter(_asserts, body):
        yield replace(case, source="\n".join([*opening, ast.unparse(node)]))


def _asserts(node: ast.stmt) -> bool:
    return isinstance(node, ast.Assert) or (
        isinstance(node, ast.Expr) and "assert" in ast.unparse(node).partition("(")[0]
    )


def _stands_alone(node: ast.stmt) -> bool:
    remark = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return _asserts(node) or remark or isinstance(node, ast.Import | ast.ImportFrom)
