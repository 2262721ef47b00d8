"""Values as JSON, with their types. Reading one builds only the types that are named here.

Each value is a JSON scalar, or a list whose first item is its tag. What has no form here is left
to the caller, which makes it a handle.
"""

import builtins
import collections
import datetime
import decimal
import fractions
import pathlib
import random
import sys
from binascii import a2b_base64, b2a_base64
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from lectures_lib.running.examining import formulas, tables

globals()["__builtins__"] = dict(vars(builtins))  # a test may patch the real ones

Convert = Callable[[Any], Any]
LARGEST_ARRAY = 40 * 2**20
NUMPY = (np.ndarray, np.float64, np.int64, np.bool_)
_SEQUENCES: dict[str, Any] = {kind.__name__: kind for kind in (list, tuple, set, frozenset)}
_MAPPINGS: dict[str, Any] = {
    kind.__name__: kind for kind in (dict, collections.OrderedDict, collections.Counter)
}
_VIEWS = {type(getattr({}, part)()): part for part in ("keys", "values", "items")}
_FROM_TEXT: dict[str, Callable[[str], object]] = {
    "complex": complex,
    "Decimal": decimal.Decimal,
    "PosixPath": pathlib.Path,
    "WindowsPath": pathlib.Path,
    "date": datetime.date.fromisoformat,
    "time": datetime.time.fromisoformat,
    "datetime": datetime.datetime.fromisoformat,
}
_AS_TEXT: tuple[Any, ...] = (
    complex,
    decimal.Decimal,
    type(pathlib.Path()),
    datetime.date,
    datetime.time,
    datetime.datetime,
)
_FROM_PARTS: dict[Any, tuple[str, ...]] = {
    range: ("start", "stop", "step"),
    slice: ("start", "stop", "step"),
    fractions.Fraction: ("numerator", "denominator"),
    datetime.timedelta: ("days", "seconds", "microseconds"),
}
#: The classes that cross as themselves. Calling one can make nothing but plain data.
_PLAIN_CLASSES: tuple[Any, ...] = (
    *(bool, int, float, str, bytes, object, type(None), np.ndarray, *np.sctypeDict.values()),
    *(*_SEQUENCES.values(), *_MAPPINGS.values(), *_AS_TEXT, *_FROM_PARTS),
)
_CLASSES = {f"{kind.__module__}.{kind.__name__}": kind for kind in _PLAIN_CLASSES}
_BIT_GENERATORS = ("PCG64", "PCG64DXSM", "MT19937", "Philox", "SFC64")


def write(value: Any, inner: Convert) -> Any:
    """Return a value's form, or NotImplemented if it has none. `inner` writes its parts."""
    kind = type(value)
    if value is None or kind in (bool, float, str):
        return value
    if kind is np.ndarray or kind is np.matrix or issubclass(kind, np.generic):
        return _write_array(value, inner)
    if kind is int:
        return value if -(2**63) < value < 2**63 else ["int", hex(value)]
    if kind in _SEQUENCES.values():
        return [kind.__name__, [inner(item) for item in value]]
    if kind in _MAPPINGS.values():
        return [kind.__name__, [[inner(key), inner(item)] for key, item in value.items()]]
    if kind in _AS_TEXT:
        return [kind.__name__, str(value)]
    if kind in _FROM_PARTS:
        return ["parts", kind.__name__, [inner(getattr(value, part)) for part in _FROM_PARTS[kind]]]
    if kind in (bytes, bytearray):
        return [kind.__name__, b2a_base64(value, newline=False).decode()]
    if kind is type and _CLASSES.get(name := f"{value.__module__}.{value.__name__}") is value:
        return ["class", name]
    return _write_rarer(value, kind, inner)


def _write_array(value: Any, inner: Convert) -> Any:
    array = np.asarray(value)
    if array.dtype.kind == "O" and array.nbytes <= LARGEST_ARRAY:
        return ["objects", array.shape, [inner(item) for item in array.flat]]
    form = write_numbers(array)
    tag = {np.ndarray: "array", np.matrix: "matrix"}.get(type(value), "scalar")
    return [tag, *form[1:]] if form else NotImplemented


def write_numbers(value: Any) -> list[Any] | None:
    """Return the form of an array or a scalar of NumPy's, if its bytes say all about it."""
    if value.nbytes > LARGEST_ARRAY or value.dtype.kind not in "biufcmMSU":
        return None
    tag = "array" if type(value) is np.ndarray else "scalar"
    return [tag, value.dtype.str, value.shape, b2a_base64(value.tobytes(), newline=False).decode()]


def read_numbers(tag: str, dtype: str, shape: list[int], content: str) -> Any:
    array = np.frombuffer(a2b_base64(content), dtype).reshape(shape).copy()
    return array[()] if tag == "scalar" else np.matrix(array) if tag == "matrix" else array


def _write_rarer(value: Any, kind: type, inner: Convert) -> Any:
    library = str(kind.__module__).partition(".")[0]
    if value is ... or value is NotImplemented:
        return [repr(value)]
    if kind in _VIEWS:
        return ["view", _VIEWS[kind], inner(dict(value.mapping))]
    if kind is collections.defaultdict:
        return ["defaultdict", inner(value.default_factory), inner(dict(value))]
    if kind is collections.deque:
        return ["deque", inner(list(value)), value.maxlen]
    if kind.__bases__ == (tuple,) and hasattr(kind, "_fields") and _has_no_methods(kind):
        return ["namedtuple", kind.__name__, value._fields, inner(list(value))]
    if issubclass(kind, np.dtype) and value.kind in "biufcmMSUO":
        return ["dtype", value.str]
    if kind is np.ma.MaskedArray:
        return ["masked", inner(value.data), inner(np.ma.getmaskarray(value))]
    if kind is np.random.Generator:
        return ["Generator", inner(value.bit_generator.state)]
    if kind is np.random.RandomState:
        return ["RandomState", inner(value.get_state(legacy=False))]
    if kind is random.Random:
        return ["Random", inner(value.getstate())]
    if library == "scipy" and "scipy.sparse" in sys.modules and _sparse().issparse(value):
        entries = value.tocoo()
        return [
            "sparse",
            kind.__name__,
            inner([entries.data, entries.row, entries.col, value.shape]),
        ]
    if library == "pandas":
        return tables.write(value, inner)
    is_formula = any(str(base.__module__).startswith("sympy.") for base in kind.__mro__)
    return formulas.write(value, inner) if is_formula else NotImplemented


def _has_no_methods(kind: Any) -> bool:
    return (
        vars(kind).keys()
        - {
            *kind._fields,
            "__annotations__",
            "__orig_bases__",
            "__firstlineno__",
            "__static_attributes__",
        }
        <= vars(_record("Empty", ())).keys()
    )


def _sparse() -> Any:
    import scipy.sparse

    return scipy.sparse


@cache
def _record(name: str, fields: tuple[str, ...]) -> Any:
    return collections.namedtuple(name, fields, rename=True)


def read(form: Any, inner: Convert) -> Any:
    """Return the value that `write` wrote. The form is not trusted, so any error may be raised."""
    if type(form) is str:  # Python keeps one copy of each short word in code, so `x is "min"` works
        return sys.intern(form) if len(form) < 40 else form
    if form is None or type(form) in (bool, int, float):
        return form
    match form:
        case ["array" | "scalar" | "matrix" as tag, str(dtype), list(shape), str(content)]:
            return read_numbers(tag, dtype, shape, content)
        case [str(tag), list(items)] if tag in _SEQUENCES:
            return _SEQUENCES[tag](map(inner, items))
        case [str(tag), list(pairs)] if tag in _MAPPINGS:
            return _MAPPINGS[tag]({inner(key): inner(item) for key, item in pairs})
        case ["objects", list(shape), list(items)]:
            return np.fromiter(map(inner, items), object, len(items)).reshape(shape).copy()
        case ["int", str(digits)]:
            return int(digits, 16)
        case [str(tag), str(text)] if tag in _FROM_TEXT:
            return _FROM_TEXT[tag](text)
        case ["parts", name, list(parts)]:
            return next(k for k in _FROM_PARTS if k.__name__ == name)(*map(inner, parts))
        case ["bytes" | "bytearray" as tag, str(content)]:
            return (bytes if tag == "bytes" else bytearray)(a2b_base64(content))
        case ["class", str(name)]:
            return _CLASSES[name]
    return _read_rarer(form, inner)


def _read_rarer(form: Any, inner: Convert) -> Any:
    match form:
        case ["Ellipsis" | "NotImplemented" as name]:
            return getattr(builtins, name)
        case ["view", "keys" | "values" | "items" as part, mapping]:
            return getattr(dict(inner(mapping)), part)()
        case ["defaultdict", factory, mapping]:
            return collections.defaultdict(inner(factory), inner(mapping))
        case ["deque", items, most]:
            return collections.deque(inner(items), most)
        case ["namedtuple", str(name), list(fields), items]:
            return _record(name, tuple(fields))(*inner(items))
        case ["dtype", str(name)]:
            return np.dtype(name)
        case ["masked", data, mask]:
            return np.ma.MaskedArray(inner(data), inner(mask))
        case ["Generator" | "RandomState" as tag, written]:
            state = inner(written)
            bits = getattr(
                np.random, _BIT_GENERATORS[_BIT_GENERATORS.index(state["bit_generator"])]
            )(0)
            generator = getattr(np.random, tag)(bits)
            if tag == "Generator":
                bits.state = state
            else:
                generator.set_state(state)
            return generator
        case ["Random", state]:
            (plain := random.Random()).setstate(inner(state))
            return plain
        case ["sparse", str(name), parts] if name.endswith(("_matrix", "_array")):
            data, rows, columns, shape = inner(parts)
            entries = getattr(_sparse(), f"coo{name[3:]}")((data, (rows, columns)), shape=shape)
            return entries.asformat(name[:3])
        case ["pandas", *parts]:
            return tables.read(parts, inner)
        case ["sympy", *parts]:
            return formulas.read(parts, inner)
    raise ValueError("not a value")


def is_changeable(value: object) -> bool:
    """Say whether a value that crosses as a copy could be changed in place."""
    kind = type(value)
    if kind.__name__ in ("DataFrame", "Series"):
        return str(kind.__module__).startswith("pandas")
    return kind in _CHANGEABLE


_CHANGEABLE = {
    *(list, set, bytearray, collections.deque, collections.defaultdict, *_MAPPINGS.values()),
    *(np.ndarray, np.matrix, np.random.Generator, np.random.RandomState, random.Random),
}


def become(old: Any, new: Any) -> Any:
    """Change `old` in place to equal `new`, if it can be. Return whichever now holds the value."""
    if type(old) is not type(new) or not is_changeable(old) or old is new:
        return new
    if isinstance(old, np.ndarray):
        if (old.shape, old.dtype) != (new.shape, new.dtype):
            return new
        if old.flags.writeable:
            old[...] = new
    elif isinstance(old, dict):
        items = {key: _kept(old.get(key), item) for key, item in new.items()}
        old.clear()
        old.update(items)
    elif isinstance(old, list):
        old[:] = map(_kept, old, new) if len(old) == len(new) else new
    elif isinstance(old, set | bytearray | collections.deque):
        old.clear()
        (old.update if isinstance(old, set) else old.extend)(new)
    elif isinstance(old, np.random.Generator):
        old.bit_generator.state = new.bit_generator.state
    elif isinstance(old, np.random.RandomState):
        old.set_state(new.get_state(legacy=False))
    elif isinstance(old, random.Random):
        old.setstate(new.getstate())
    else:
        old.__init__(new)
    return old


def _kept(old: Any, new: Any) -> Any:
    """An array that is as it was stays the same array, since someone may hold it."""
    same = type(old) is type(new) is np.ndarray and old.dtype == new.dtype != object
    return old if same and np.array_equal(old, new) else new
