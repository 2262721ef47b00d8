"""Run one test cell in a namespace: the student's own, or one that stands in for it."""

import ast
import io
import re
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stderr, redirect_stdout
from functools import lru_cache
from numbers import Real
from types import CodeType
from typing import Any, NamedTuple

from lectures_lib.checking.asserts.names import parsed
from lectures_lib.checking.asserts.outline import Case, Tested

Rewrite = Callable[[ast.stmt], ast.stmt]
#: For each question, the steps of each of its cases, as `marshal` can send them.
Compiled = dict[str, list[list[tuple]]]

FILENAME = "<test>"
_NUMPY_SCALAR = re.compile(r"\bnp\.(?:(True|False)_|(?:float|u?int|str_)\d*\(([^()]*)\))")


class Step(NamedTuple):
    """The statement at `number` in a test's `source`. `hidden` is true if any of its lines is."""

    source: str
    number: int
    code: CodeType
    hidden: bool
    sets_attribute: bool

    @property
    def node(self) -> ast.stmt:
        return parsed(self.source).body[self.number]


class Tried(NamedTuple):
    """What a case earned. A failure is at `step`, with an `error` or else the wrong `output`."""

    earned: float
    passed: bool
    step: Step | None = None
    error: BaseException | None = None
    output: str = ""


@lru_cache(maxsize=1024)
def steps(case: Case, rewrite: Rewrite | None = None) -> list[Step]:
    """Compile a test's statements. An expression on its last line gives its value."""
    found, body = [], parsed.__wrapped__(case.source).body  # a tree of its own, to rewrite
    for number, node in enumerate(body):
        own: Any = rewrite(node) if rewrite else node
        if node is body[-1] and isinstance(node, ast.Expr):
            code = compile(ast.Expression(own.value), FILENAME, "eval", optimize=0)
        else:
            code = compile(ast.Module([own], []), FILENAME, "exec", optimize=0)
        lines = range(node.lineno, (node.end_lineno or node.lineno) + 1)
        hidden = not case.hidden.isdisjoint(lines)
        sets = not isinstance(node, ast.Assert) and _sets_attribute(node)
        found.append(Step(case.source, number, code, hidden, sets))
    return found


def _sets_attribute(statement: ast.stmt) -> bool:
    attributes = (node for node in ast.walk(statement) if isinstance(node, ast.Attribute))
    return not all(isinstance(node.ctx, ast.Load) for node in attributes)


def compile_all(tested: Mapping[str, Tested], rewrite: Rewrite) -> Compiled:
    """Compile tests once for a whole class. One that is no Python is left to fail as it runs."""

    def compiled(case: Case) -> list[tuple]:
        try:
            return list(map(tuple, steps(case, rewrite)))
        except (SyntaxError, ValueError):
            return []

    with warnings.catch_warnings(action="ignore"):
        return {name: list(map(compiled, one.cases)) for name, one in tested.items()}


def try_case(
    case: Case,
    namespace: dict[str, Any],
    *,
    compiled: Sequence[tuple] = (),
    before: Callable[[Step], object] = id,
    catching: tuple[type[BaseException], ...] = (Exception, SystemExit),
) -> Tried:
    """Run a case to its end, or to its first failure. `before` is told of each step."""
    step, value, printed = None, None, io.StringIO()
    try:
        with redirect_stdout(printed), redirect_stderr(io.StringIO()):
            for step in map(Step._make, compiled) if compiled else steps(case):
                before(step)
                value = eval(step.code, namespace)
            shown = "" if case.output is None or value is None else repr(value)
    except catching as error:
        return Tried(0, False, step, error)
    if case.output is not None:
        output = printed.getvalue() + shown
        if tidy(case.output) not in (tidy(output), tidy(shown) or None):
            return Tried(0, False, step, output=output.strip())
    if case.partial and isinstance(value, Real) and not isinstance(value, bool):
        earned = min(float(value), case.points) if float(value) >= 0 else 0
        return Tried(earned, earned == case.points, step, output=f"{earned:g}")
    return Tried(case.points, True)


def tidy(output: str) -> str:
    """Ignore spacing, and which version of NumPy wrote a number.

    >>> tidy("(np.True_,  np.float64(0.5))\\n")
    '(True, 0.5)'
    """
    return " ".join(_NUMPY_SCALAR.sub(lambda found: found[1] or found[2], output).split())
