"""Count the work that edited code does, and stop it when it has had its share.

Work is counted in nodes of the syntax tree that are run, and never by the clock, so a search ends
at the same place on every machine. Whatever could take long in one step, such as a huge power or
a huge array, is charged for before it starts.
"""

import ast
import itertools
import math
import time
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from lectures_lib.checking.pointing.trees import Tree, but, fill

METER = "__meter__"

#: Functions whose work grows with the value of a whole number, or with what they are given.
_GROWING = frozenset(
    "range arange linspace logspace zeros ones empty full eye identity tile repeat pad resize "
    "factorial comb perm pow permutation choice rand randn random extend bincount round "
    "concatenate append hstack vstack kron outer count cycle permutations product sleep".split()
)
_BITS = 20_000
_METERED_OPERATORS: dict[type, str] = {ast.Pow: "power", ast.Mult: "times"}


class Spent(BaseException):
    """The share of work is used up. If a bare `except` catches this, the next step raises it."""


class Refused(BaseException):
    """The code tried to change something outside itself, such as a file."""


class Meter:
    """What metered code calls, under the name METER."""

    def __init__(self) -> None:
        self.left = 0.0

    def spend(self, work: float) -> bool:
        self.left -= work
        if self.left < 0:
            raise Spent
        return True

    def weigh(self, value: Any) -> Any:
        """Charge for a value's size, and return it."""
        if isinstance(value, np.ndarray):
            self.spend(value.size >> 5)
        elif isinstance(value, int):
            self.spend(math.inf if value.bit_length() > _BITS else 0)
        elif isinstance(value, list | tuple | str):
            self.spend(len(value) >> 5)
        return value

    def power(self, base: Any, exponent: Any) -> Any:
        if isinstance(base, int) and isinstance(exponent, int):
            self.spend(math.inf if (abs(base).bit_length() - 1) * exponent > _BITS else 0)
        return base**exponent

    def times(self, left: Any, right: Any) -> Any:
        if type(left) is int or type(right) is int:
            for items, copies in ((left, right), (right, left)):
                if isinstance(items, list | tuple | str):
                    self.spend(max(len(items) * copies, 0) >> 3)
        return left * right

    def call(self, function: Callable[..., Any], /, *args: Any, **keywords: Any) -> Any:
        if function is time.sleep:
            return None
        if function is range:
            return _Range(range(*args), self) if len(range(*args)) > 1000 else range(*args)
        if args and type(args[0]) is list and args[0] is getattr(function, "__self__", None):
            self.spend(math.inf)  # a list that holds itself keeps NumPy busy for seconds
        shapes = (arg if isinstance(arg, tuple) else (arg,) for arg in (*args, *keywords.values()))
        for shape in shapes:
            size = math.prod(abs(int(n)) for n in map(self.weigh, shape) if isinstance(n, _WHOLE))
            self.spend((size**2 if function in _SQUARE else size) / 8)
            self.spend(size if function is math.comb else 0)  # each step is on a long integer
        if function is np.arange:
            self.spend(abs(max(args[:2]) - min(0, *args[:2])) / abs((*args, 1, 1)[2]) / 8)
        result = function(*args, **keywords)
        endless = type(result).__module__ == itertools.__name__
        return self.each(result) if endless else self.weigh(result)

    def each(self, items: Iterable[Any]) -> Iterator[Any]:
        return (item for item in items if self.spend(1))


_WHOLE = (int, np.integer)
_SQUARE = (np.eye, np.identity, math.factorial, pow)


class _Range:
    """A long range. A loop may leave it early, so it is paid for item by item."""

    def __init__(self, whole: range, meter: Meter) -> None:
        self._whole, self._meter = whole, meter

    def __iter__(self) -> Iterator[int]:
        return self._meter.each(self._whole)

    def __len__(self) -> int:
        self._meter.spend(len(self._whole) / 8)  # whoever asks is about to make room for them all
        return len(self._whole)

    def __getitem__(self, index: Any) -> Any:
        return _Range(part, self._meter) if isinstance(part := self._whole[index], range) else part


def called_name(call: ast.Call) -> str:
    """Return the last part of the name of what a call calls: `sum` for `np.sum(x)`."""
    return getattr(call.func, "attr", None) or getattr(call.func, "id", "")


@lru_cache(maxsize=256)
def size(node: Tree) -> int:
    """Return the work of running a node once."""
    return sum(8 if isinstance(part, ast.Call) else 1 for part in ast.walk(node) if part._fields)


def metered(node: Tree, original: Tree) -> Tree:
    """Return a node that pays for each pass through its `original`. Its children already do."""
    match node:
        case ast.Attribute():
            pass
        case ast.Call():
            if called_name(node) in _GROWING:
                return but(node, func=fill(f"{METER}.call"), args=[node.func, *node.args])
        case ast.BinOp():
            if name := _METERED_OPERATORS.get(type(node.op)):
                return _by_meter(node, name, node.left, node.right)
            if type(node.op) is ast.LShift:
                power = _by_meter(node, "power", fill("2"), node.right)
                return but(node, op=ast.Mult(), right=power)
        case ast.Assign():
            return but(node, value=fill(f"{METER}.weigh(A)", node.value))
        case ast.AugAssign(op=ast.Pow(), target=ast.Name(id=name)):
            power = _by_meter(node, "power", fill(name), node.value)
            return but(fill("A = B", node.target, power))
        case ast.AugAssign():
            return but(node, value=fill(f"{METER}.weigh(A)", node.value))
        case ast.For() | ast.While() | ast.FunctionDef():
            payment = but(ast.Expr(fill(f"{METER}.spend({size(original)})")))
            return but(node, body=[payment, *node.body])
        case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
            payment = fill(f"{METER}.spend({size(original)})")
            return but(node, generators=[but(g, ifs=[payment, *g.ifs]) for g in node.generators])
        case ast.Lambda():
            return but(node, body=fill(f"{METER}.spend({size(original)}) and A", node.body))
    return node


def _by_meter(node: Tree, method: str, *arguments: Tree) -> Tree:
    """Return a call of the meter at the node's position, which a traceback will report."""
    position = {name: getattr(node, name) for name in node._attributes}
    return ast.Call(fill(f"{METER}.{method}"), list(arguments), [], **position)
