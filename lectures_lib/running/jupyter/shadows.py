"""Bring back functions and modules whose names a notebook went on to use for its variables.

`sum = 0` in a late cell, or `mean = mean(x)`, would otherwise spoil an answer that passed its
check higher up.
"""

import ast
import builtins
import inspect
from collections.abc import Collection, Iterable, Iterator
from types import ModuleType
from typing import Any

from lectures_lib.running.jupyter.statements import FUNCTIONS, free_names


class Shadows:
    """Remembers the last function or module that each of a notebook's names stood for."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self._namespace = namespace
        self._before: dict[str, object] = vars(builtins).copy()
        self._statements: list[ast.AST] = []

    def note(self, statement: ast.AST, names: Iterable[str]) -> None:
        """Take note of a statement that is about to run, and may assign to any of `names`."""
        self._statements.append(statement)
        for name in names:
            if _is_tool(value := self._namespace.get(name)):
                self._before[name] = value

    def lift(self, answers: Collection[str], variables: Collection[str] = ()) -> None:
        """Restore the `answers`, and each name that no function could use as it now stands."""
        for name in self._before.keys() & self._namespace.keys():
            before, now = self._before[name], self._namespace[name]
            if name in variables or _is_tool(now) or not _is_tool(before):
                continue
            if name in answers or self._only_breaks(name, now):
                self._namespace[name] = before

    def _only_breaks(self, name: str, value: object) -> bool:
        nodes = (node for statement in self._statements for node in ast.walk(statement))
        functions = (node for node in nodes if isinstance(node, FUNCTIONS))
        uses = [use for function in functions for use in _global_uses(function, name)]
        return bool(uses) and all(_fails(use, name, value) for use in uses)


def _is_tool(value: object) -> bool:
    return callable(value) or issubclass(type(value), ModuleType)


def _global_uses(function: ast.AST, name: str) -> Iterator[ast.AST]:
    """Yield each expression that holds `name`, unless the function has its own of that name."""
    for node in ast.walk(function) if name in free_names(function) else ():
        if any(getattr(part, "id", None) == name for part in ast.iter_child_nodes(node)):
            yield node


def _fails(use: ast.AST, name: str, value: object) -> bool:
    match use:
        case ast.Call(func=ast.Name(id=called)):
            return called == name
        case ast.Attribute(attr=attribute):
            return inspect.getattr_static(value, attribute, use) is use
    return False
