"""Compile a program once with many edits in it, each behind a switch.

Compiling a function takes ten times as long as calling it, so this is what makes the search quick.
The idea is that of mutant schemata, from mutation testing.
"""

import __future__

import ast
import io
import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import cache
from types import CodeType
from typing import Any

import numpy

from lectures_lib.checking.pointing.metering import METER, Meter, metered
from lectures_lib.checking.pointing.program import Program
from lectures_lib.checking.pointing.trees import UNPLACED, Edit, Tree, but, fill, with_children

FILENAME = "<edited>"

Namespace = dict[str, Any]
_IF, _IF_EXPRESSION = fill("if A: B"), fill("A if A else B")
_KEPT = (ast.Name, ast.Constant, ast.JoinedStr, ast.pattern)


def compiled(tree: Tree, decorate: Callable[[Tree, Tree], Tree] = lambda _, new: new) -> CodeType:
    """Compile a tree, metered. `decorate(node, new)` may put something round each node."""

    def rewrite(node: Tree) -> Tree:
        return decorate(node, _metered_copy(node, rewrite))

    flags = __future__.annotations.compiler_flag
    return compile(rewrite(tree), FILENAME, "exec", flags=flags, dont_inherit=True)


def _metered_copy(node: Tree, rewrite: Callable[[Tree], Tree]) -> Tree:
    if isinstance(node, _KEPT):
        return node
    return metered(with_children(node, rewrite), node)


def switched(tree: Tree, edits: Sequence[Edit]) -> list[tuple[CodeType, int, int] | None]:
    """Return for each edit the code and the switches that make it, or None if it is no Python."""
    sites: dict[Tree, list[int]] = defaultdict(list)
    for index, edit in enumerate(edits):
        sites[edit.node].append(index)
    done: dict[Tree, Tree] = {}

    def unswitched(node: Tree) -> Tree:
        if node not in done:
            done[node] = _metered_copy(node, unswitched)
        return done[node]

    def choice(indices: list[int]) -> Tree:
        if len(indices) == 1:
            return unswitched(edits[indices[0]].replacement)
        half = len(indices) // 2
        return _either(
            "__edit__", ast.Lt, indices[half], choice(indices[:half]), choice(indices[half:])
        )

    def decorate(node: Tree, new: Tree) -> Tree:
        indices = sites.get(node)
        return _either("__site__", ast.Eq, indices[0], choice(indices), new) if indices else new

    try:
        code = compiled(tree, decorate)
    except (SyntaxError, ValueError):  # such as a `break` that has left its loop
        half = len(edits) // 2
        return switched(tree, edits[:half]) + switched(tree, edits[half:]) if half else [None]
    finally:
        done.clear()  # or it would wait, in a cycle, for the collector
    return [(code, sites[edit.node][0], index) for index, edit in enumerate(edits)]


def _either(switch: str, op: Any, value: int, body: Tree, orelse: Tree) -> Tree:
    test = _test(switch, op, value)
    if isinstance(body, ast.stmt):
        return but(_IF, test=test, body=[body], orelse=[orelse])
    return but(_IF_EXPRESSION, test=test, body=body, orelse=orelse)


@cache
def _test(switch: str, op: Any, value: int) -> Tree:
    return ast.Compare(fill(switch), [op()], [ast.Constant(value, **UNPLACED)], **UNPLACED)


def _open(file: Any, mode: str = "r", *args: Any, **keywords: Any) -> Any:
    """Stand in for `open`, so that a function that keeps a log can be searched all the same."""
    if set(mode) & set("wax"):
        return io.BytesIO() if "b" in mode else io.StringIO()
    return open(file, mode, *args, **keywords)  # noqa: PTH123


class Stage:
    """Where compiled code runs: among copies of the student's globals, fresh for each call."""

    def __init__(self, program: Program) -> None:
        self.meter = Meter()
        self._names = {
            "open": _open,
            **program.names,
            "numpy": numpy,
            "__name__": "edited",
            METER: self.meter,
        }
        self._state = deepcopy({name: program.names[name] for name in program.state})
        self._aliases = program.aliases
        #: The work of setting it.
        self.work = sum(60 + sys.getsizeof(value) // 20 for value in self._state.values())

    def set(self, code: CodeType, site: int = -1, edit: int = -1, **hooks: object) -> Namespace:
        """Return the namespace in which the program has just been defined."""
        namespace = {**self._names, "__site__": site, "__edit__": edit, **hooks}
        if self._state:
            namespace.update(deepcopy(self._state))
        exec(code, namespace)
        for alias, name in self._aliases.items():
            namespace[alias] = namespace[name]
        return namespace
