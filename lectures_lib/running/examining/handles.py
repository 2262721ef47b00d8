"""An object that stays in the other process, and the classes and exceptions that go with it."""

import builtins
import operator
import sys
from collections.abc import Callable, Iterator
from typing import Any, Protocol

import numpy as np

globals()["__builtins__"] = dict(vars(builtins))  # a test may patch the real ones

_ARITHMETIC = "add sub mul matmul truediv floordiv mod pow and or xor lshift rshift".split()
COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")
#: What either end may be asked to do to an object of its own.
OPERATIONS: dict[str, Callable[..., Any]] = {
    **{f.__name__: f for f in (repr, str, bool, int, float, complex, len, iter, next, hash, abs)},
    **{f.__name__: f for f in (format, round, reversed, dir)},
    **{name: getattr(operator, name) for name in "neg pos invert index".split()},
    **{name: getattr(operator, name) for name in "getitem setitem delitem".split()},
    "enter": lambda manager: manager.__enter__(),
    "exit": lambda manager, *ending: manager.__exit__(*ending),
    "instancecheck": lambda kind, value: isinstance(value, kind),
    "subclasscheck": lambda kind, other: issubclass(other, kind),
}
#: Those that show one object to another, which could then say whatever earns the marks.
OPERATORS: dict[str, Callable[..., Any]] = {
    name: getattr(operator, f"__{name}__")
    for name in (*_ARITHMETIC, *(f"i{name}" for name in _ARITHMETIC), *COMPARISONS, "contains")
}


class Peer(Protocol):
    def ask(self, request: str, *arguments: Any) -> Any:
        """Have the other process do something, and return what comes of it."""

    def operate(self, name: str, left: Any, right: Any) -> Any:
        """Apply one of the OPERATORS, where either side may be a handle."""


class Handle:
    """`lineage` names the object's classes, and `title` the object itself if it is a class."""

    __slots__ = ("__weakref__", "_lineage", "_number", "_peer", "_title")
    __array_priority__ = 1000
    _peer: Peer
    _number: int
    _lineage: list[str]
    _title: str

    def __init__(self, peer: Peer, number: int, lineage: list[str], title: str) -> None:
        for name, value in zip(Handle.__slots__[1:], (lineage, number, peer, title), strict=True):
            object.__setattr__(self, name, value)

    def __getattribute__(self, name: str) -> Any:
        if name == "__class__":
            return _passes_as(self)
        if name in ("__doc__", "__module__", "__init__", "__slots__", "__call__"):
            raise AttributeError(name)  # so that the other end is asked
        return object.__getattribute__(self, name)

    def __getattr__(self, name: str) -> Any:
        if name.startswith(("__array", "_sympy_", "__pandas", "_typ")) and name != "_type":
            raise AttributeError(name)  # a library is asking how to hand its own work over
        return self._peer.ask("getattr", self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        self._peer.ask("setattr", self, name, value)

    def __delattr__(self, name: str) -> None:
        self._peer.ask("delattr", self, name)

    def __array__(self, dtype: Any = None, copy: Any = None) -> np.ndarray:
        array = self._peer.ask("array", self)
        if type(array) is not np.ndarray:
            (array := np.empty((), object))[()] = self
        return array if dtype is None else array.astype(dtype)

    def __copy__(self) -> Any:
        return self._peer.ask("copy", self)

    def __deepcopy__(self, memo: object) -> Any:
        return self._peer.ask("deepcopy", self)


class CallableHandle(Handle):
    __slots__ = ()

    def __call__(self, /, *arguments: Any, **options: Any) -> Any:
        if not options:
            return self._peer.ask("call", self, *arguments)
        names, given = tuple(options), options.values()
        return self._peer.ask("call_with_names", self, names, *arguments, *given)


def _add_methods() -> None:
    def forwarded(name: str) -> Callable[..., Any]:
        return lambda self, *arguments: self._peer.ask(name, self, *arguments)

    def applied(name: str) -> Callable[..., Any]:
        return lambda self, other: self._peer.operate(name, self, other)

    def reflected(name: str) -> Callable[..., Any]:
        return lambda self, other: self._peer.operate(name, other, self)

    for name in OPERATORS:
        setattr(Handle, f"__{name}__", applied(name))
    for name in _ARITHMETIC:
        setattr(Handle, f"__r{name}__", reflected(name))
    for name in OPERATIONS:
        setattr(Handle, f"__{name}__", forwarded(name))


_add_methods()


def is_handle(value: object) -> bool:
    return type(value) in (Handle, CallableHandle)


def title(kind: type) -> str:
    return f"{kind.__module__}:{kind.__qualname__}"


def known_class(name: str) -> type | None:
    """Return a library's class by its `title`, if this process has loaded it. Nothing is run."""
    module, _, inside = name.partition(":")
    if module.startswith(("__main__", "unittest", "lectures_lib.running", "_pytest")):
        return None
    found = vars(sys.modules[module]).get(inside) if module in sys.modules else None
    if found is None and module == "builtins":
        kinds = vars(sys.modules["types"]).values()
        found = next((k for k in kinds if isinstance(k, type) and title(k) == name), None)
    return found if isinstance(found, type) and title(found) == name else None


def type_of(value: Any) -> Any:
    """Return what `type(value)` would be where the value lives."""
    if not is_handle(value):
        return type(value)
    return known_class(value._lineage[0]) or value._peer.ask("type", value)


def _passes_as(handle: Handle) -> type:
    """Return the nearest of a handle's classes that is known here. `isinstance` goes by it."""
    known = next(filter(None, map(known_class, handle._lineage)), object)
    return object if issubclass(known, type) else known


def attribute(owner: Any, name: str) -> Any:
    """Return an attribute of one of the tester's objects, unless it could lead to the tests."""
    inward = name.startswith(("_", "gi_", "cr_", "ag_", "tb_", "f_", "co_"))
    if inward and name not in ("__name__", "__qualname__"):
        raise AttributeError(name)
    return getattr(owner, name)


def lineage(kind: type) -> Iterator[str]:
    return map(title, kind.__mro__)
