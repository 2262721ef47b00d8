"""Try a question's tests beside the student's code, and say what went wrong. This gives no mark."""

import ast
import linecache
import reprlib
import traceback
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from lectures_lib.checking.asserts.outline import Case, Tested
from lectures_lib.checking.asserts.trying import (
    FILENAME,
    Compiled,
    Tried,
    compile_all,
    tidy,
    try_case,
)
from lectures_lib.checking.judging import Verdict
from lectures_lib.checking.probing import quietly
from lectures_lib.checking.wording import clip

NOT_ATTEMPTED = "Not attempted yet: it still raises NotImplementedError."
_SEEN = "__compared__"
_SHORT = reprlib.Repr()
_SHORT.maxlist = _SHORT.maxtuple = _SHORT.maxset = _SHORT.maxdict = 12
_SHORT.maxstring = _SHORT.maxother = 200


@dataclass(frozen=True)
class Told:
    """Why a case failed: a Verdict's `kind` and `message`."""

    kind: str
    message: str


def compile_for_feedback(tested: Mapping[str, Tested]) -> Compiled:
    return compile_all(tested, _Recording.rewrite)


def try_here(tested: Tested, namespace: dict[str, Any], compiled: Compiled) -> Verdict:
    """Run the cases in a notebook's namespace. One that is not `alone` leaves its names there."""
    pairs = zip(tested.cases, compiled[tested.name], strict=True)
    cases = [(case, steps) for case, steps in pairs if steps or case.output]
    if not cases:
        message = "Its tests are hidden, and run once you have handed in."
        return Verdict(tested.name, 0, 0, message, None, "unchecked", None)
    earned, failures = [], []
    for case, steps in cases:
        compared: list[tuple[str, str]] = []
        own = dict(namespace) if case.alone else namespace
        own[_SEEN] = _recorder(compared)
        try:
            with quietly():
                tried = try_case(case, own, compiled=steps)
        finally:
            own.pop(_SEEN, None)
        earned.append(tried.earned)
        if not tried.passed:
            failures.append(_explain(tested, case, tried, compared[-3:], namespace))
    shown = Tested(tested.name, tuple(case for case, _ in cases), tested.all_or_nothing)
    praise = [case.success for case in shown.cases if case.success]
    more = ["The visible tests pass. Hidden ones run once you have handed in."] * tested.has_hidden
    told = failures[0] if failures else Told("right", "\n".join(praise + more) or "Right.")
    score = shown.score(earned)
    return Verdict(tested.name, score, shown.max_score, told.message, None, told.kind, None)


def _recorder(compared: list[tuple[str, str]]) -> Any:
    def record(text: str, value: Any) -> Any:
        compared.append((text, value))
        del compared[:-3]
        return value

    return record


class _Recording(ast.NodeTransformer):
    """Makes an assertion note the values that it compares."""

    @classmethod
    def rewrite(cls, node: ast.stmt) -> ast.stmt:
        return ast.fix_missing_locations(cls().visit(node))

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        return node  # it may outlive the recorder

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        self._note(node.test)
        return node

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        self._note(node.value)
        return node

    def _note(self, test: ast.expr) -> None:
        match test:
            case ast.Compare(left, _, [right]):
                test.left, test.comparators = self._noted(left), [self._noted(right)]
            case ast.Call(called, [one, other, *rest]) if "close" in ast.unparse(called):
                test.args = [self._noted(one), self._noted(other), *rest]

    def _noted(self, node: ast.expr) -> ast.expr:
        with suppress(ValueError, TypeError):
            ast.literal_eval(node)
            return node
        if isinstance(node, ast.Starred):
            return node
        call = ast.Call(ast.Name(_SEEN, ast.Load()), [ast.Constant(ast.unparse(node)), node], [])
        return ast.copy_location(call, node)


def _explain(
    tested: Tested, case: Case, tried: Tried, compared: list[Any], namespace: dict[str, Any]
) -> Told:
    error = tried.error
    if isinstance(error, NotImplementedError):
        return Told("not_attempted", NOT_ATTEMPTED)
    for name in tested.answers:
        if namespace.get(name) is ...:
            return Told("not_attempted", f"Not attempted yet: `{name}` is still `...`.")
        if isinstance(error, NameError) and error.name == name and name not in namespace:
            advice = "Run the cell that defines it, and check its spelling."
            return Told("missing", f"There is nothing called `{name}`. {advice}")
    wrong = error is None or isinstance(error, AssertionError)
    opening = "A test fails." if wrong else f"A test stops with {_described(error)}"
    rows = [f"test: {_failing_line(case, tried)}", *_details(case, tried, compared)]
    prose = "\n".join(filter(None, [opening, case.failure]))
    return Told("wrong" if wrong else "error", "\n    ".join([prose, *rows]))


def _described(error: BaseException | None) -> str:
    return clip(
        ": ".join(filter(None, [type(error).__name__, str(error).strip().split("\n")[0]])), 300
    )


def _failing_line(case: Case, tried: Tried) -> str:
    """Return the innermost of the test's own statements that was running."""
    if tried.step is None:
        return "it is not valid Python"
    node, frames = tried.step.node, _frames(tried)
    first = next((frame.lineno for frame in frames if frame.filename == FILENAME), node.lineno)
    inside = [
        part
        for part in ast.walk(node)
        if isinstance(part, ast.stmt) and part.lineno <= (first or 0) <= (part.end_lineno or 0)
    ]
    chosen = node if not inside or isinstance(inside[-1], ast.Raise) else inside[-1]
    text = ast.get_source_segment(case.source, chosen) or ""
    return clip(text, 500).replace("\n", "\n          ")


def _frames(tried: Tried) -> list[traceback.FrameSummary]:
    return traceback.extract_tb(tried.error.__traceback__) if tried.error else []


def _details(case: Case, tried: Tried, compared: list[Any]) -> Iterator[str]:
    if tried.error is None or isinstance(tried.error, AssertionError):
        for text, value in compared[-2:]:
            if text in _unparsed(tried):
                yield f"{clip(text, 80)} is {tidy(_SHORT.repr(value))}"
    if tried.error is None and case.output is None:
        yield f"it earns {tried.output} of {case.points:g}"
    elif tried.error is None and (case.output or "").strip() not in ("True", "np.True_"):
        yield f"expected: {clip(case.output or 'no output', 300)}"
        yield f"got: {clip(tried.output or 'no output', 300)}"
    elif isinstance(tried.error, AssertionError):
        yield from (clip(row, 200) for row in str(tried.error).strip().split("\n")[:8] if row)
    ours = ("-packages", "lectures_lib", "/lib/python", "\\Lib\\", FILENAME)
    for frame in reversed(_frames(tried)):
        if not any(part in frame.filename for part in ours):
            if line := linecache.getline(frame.filename, frame.lineno or 0).strip():
                yield f"your line: {clip(line, 200)}"
            return


def _unparsed(tried: Tried) -> str:
    return ast.unparse(tried.step.node) if tried.step else ""
