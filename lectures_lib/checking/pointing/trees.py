"""Syntax trees that are never changed in place, so that thousands of edits can share parts."""

import ast
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, NamedTuple

from lectures_lib.checking.pointing.program import NOWHERE

Tree = Any  # a node of any class

_POSITION = ("lineno", "col_offset", "end_lineno", "end_col_offset")
UNPLACED: dict[str, Any] = dict(zip(_POSITION, (NOWHERE, 0, NOWHERE, 0), strict=True))
_HOLES = {"A": 0, "B": 1}


class Edit(NamedTuple):
    """Put `form` in the place of `node`. A form that is text has `parts` for its A and B.

    `cost` is lower for likelier slips. `blamed` is what to underline, if not the node. An edit
    that `adds` keeps the node's value, and does something more to it.
    """

    node: Tree
    kind: str
    cost: float
    form: Tree
    parts: tuple[Tree, ...] = ()
    blamed: Tree = None
    adds: bool = False

    @property
    def spot(self) -> Tree:
        return self.blamed or self.node

    @property
    def replacement(self) -> Tree:
        return fill(self.form, *self.parts) if isinstance(self.form, str) else self.form


def but(node: Tree, **fields: object) -> Tree:
    """Return a copy of one node with some of its fields changed."""
    copy = ast.AST.__new__(type(node))
    copy.__dict__ = {**UNPLACED, **node.__dict__, **fields}
    return copy


def with_children(node: Tree, change: Callable[[Tree], Tree]) -> Tree:
    """Return a copy of a node in which `change` has been applied to each child."""
    copy = ast.AST.__new__(type(node))
    copy.__dict__ = fields = UNPLACED | node.__dict__
    for name in node._fields:
        value = fields.get(name)
        if value and type(value) is list:
            fields[name] = [change(item) if isinstance(item, ast.AST) else item for item in value]
        elif isinstance(value, ast.AST) and value._fields:  # not an operator
            fields[name] = change(value)
    return copy


def fill(form: str, *parts: Tree) -> Tree:
    """Return the tree of one line of code, with `parts` in place of the names A and B.

    >>> ast.unparse(fill("A / B", fill("n - 1"), fill("2")))
    '(n - 1) / 2'
    """
    return _filled(_parsed(form), parts) if parts else _parsed(form)


def _filled(node: Tree, parts: tuple[Tree, ...]) -> Tree:
    if type(node) is ast.Name:
        return parts[_HOLES[node.id]] if node.id in _HOLES else node
    return with_children(node, lambda child: _filled(child, parts))


@cache
def _parsed(form: str) -> Tree:
    statement = ast.parse(form).body[0]
    return statement.value if isinstance(statement, ast.Expr) else statement


def applied(tree: Tree, edits: Iterable[Edit]) -> Tree:
    """Return a new tree with the edits made. What they add takes the position of their spot."""
    waiting = list(edits)

    def rebuild(node: Tree, spot: Tree) -> Tree:
        for index, edit in enumerate(waiting):
            if edit.node is node:
                del waiting[index]
                return rebuild(edit.replacement, edit.spot)
        copy = with_children(node, lambda child: rebuild(child, spot))
        if spot is not None and copy.lineno == NOWHERE:
            copy.__dict__.update({name: getattr(spot, name) for name in _POSITION})
        return copy

    return rebuild(tree, None)
