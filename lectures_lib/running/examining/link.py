"""One end of the conversation between a test and a student's code.

Each end may ask while it is being asked, as when an answer calls a function that the test gave it.
"""

import builtins
import json
import operator
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import IO, Any

import numpy as np

from lectures_lib.running import limits
from lectures_lib.running.examining import handles, values
from lectures_lib.running.examining.handles import CallableHandle, Handle, is_handle
from lectures_lib.running.examining.surroundings import Surroundings

globals()["__builtins__"] = dict(vars(builtins))  # a test may patch the real ones

#: Every line for the other end starts so. The judge passes it on unread.
PEER = b'["peer",'
#: So many of the latest lists, arrays and the like are kept alike at both ends, if they are small.
_SHARED, _SMALL = 12, 100_000
_NEVER_SHARED = ("yours", "theirs", "scalar", "tuple")
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
#: Each NaN arrives as NumPy's own, since tests say `x is np.nan`, and lists compare so.
_CONSTANTS = {"NaN": np.nan, "Infinity": np.inf, "-Infinity": -np.inf}
_decode = json.JSONDecoder(parse_constant=_CONSTANTS.__getitem__).raw_decode
#: Stands for the folder of whichever end reads it, so that a test can pass the path of a file.
_FOLDER = r"\u0000folder\u0000"


class Broken(BaseException):
    """The other end's message made no sense."""


class Link:
    """`requests` are what this end will do for the other. Its `side` marks what it shares."""

    def __init__(self, side: str, source: IO[bytes], sink: IO[bytes], around: Surroundings) -> None:
        self._side, self._source, self._sink, self.around = side, source, sink, around
        self.requests: dict[str, Callable[..., Any]] = {
            **handles.OPERATIONS,
            **handles.OPERATORS,
        }
        self.requests.update(call=operator.call, call_with_names=_call, array=_as_array)
        self._folder = _encode(str(around.folder))[1:-1]
        self.broken = False
        self.last_size = 0
        self._lent: dict[int, object] = {}
        self._handles: dict[int, Handle] = {}
        self._exceptions: dict[str, type] = {}
        self._shared: dict[str, tuple[object, bytes | str]] = {}
        self._in_use: list[Any] = []
        self._count = 0
        self._open: set[int] = set()

    def ask(self, request: str, *arguments: Any) -> Any:
        """Have the other end do something, and do what it asks meanwhile."""
        self._in_use.append(arguments)
        try:
            self.send("ask", request, arguments)
            while True:
                kind, name, items = self._receive()
                if kind == "ask":
                    self._answer(name, items)
                elif kind == "raised":
                    raise items[0]
                else:
                    return items[0]
        finally:
            self._in_use.pop()

    def serve(self) -> None:
        """Do the next thing that the other end asks."""
        _, name, items = self._receive()
        self._answer(name, items)

    def operate(self, name: str, left: Any, right: Any) -> Any:
        return self.ask(name, left, right)

    def _answer(self, name: str, arguments: list[Any]) -> None:
        self._in_use.append(arguments)
        try:
            try:
                with self.around.noticing():
                    result = self.requests[name](*arguments)
                self.send("value", "", [result])
            except Broken:
                raise
            except BaseException as error:
                self.send("raised", "", [error.with_traceback(None)])
        finally:
            self._in_use.pop()

    def send(self, kind: str, name: str, items: Any) -> None:
        """Write one message: an "ask", a "value" or what was "raised"."""
        changes = self._changes()
        forms = [self._share(item) for item in items]
        news = self.write(news) if (news := self.around.news()) else None
        line = _encode(["peer", kind, name, forms, changes, news])
        if self.around.shares_files:
            line = line.replace(self._folder, _FOLDER)
        if len(line) > limits.PEER_MESSAGE_SIZE:
            raise MemoryError("the value is too large to pass to the tests")
        self._sink.write(line.encode() + b"\n")
        self._sink.flush()
        self._forget()

    def _receive(self) -> tuple[str, str, list[Any]]:
        line = self._source.readline()
        if not line:
            sys.modules["os"]._exit(0)
        self.last_size = len(line)
        try:
            text = line.decode()
            if self.around.shares_files:
                text = text.replace(_FOLDER, self._folder)
            _, kind, name, forms, changes, news = _decode(text)[0]
            for key, form in changes:
                if key in self._shared:
                    self._take(key, form)
            items = [
                self._take(*form[1:]) if _is_shared(form) else self.read(form) for form in forms
            ]
            if news:
                self.around.learn(self.read(news))
            if kind != "ask" and not (kind == "value" or issubclass(type(items[0]), BaseException)):
                raise ValueError("not a reply")
            return kind, name, items if kind == "ask" else [items[0]]
        except Exception as error:
            self.broken = True
            raise Broken(f"{type(error).__name__}: {error}") from None

    def _share(self, value: Any) -> Any:
        form = self.write(value)
        if type(form) is not list or form[0] in _NEVER_SHARED or not values.is_changeable(value):
            return form
        known = [key for key, (held, _) in self._shared.items() if held is value]
        self._count += 1
        key = known[0] if known else f"{self._side}{self._count}"
        self._shared.pop(key, None)
        self._shared[key] = value, self._state(value, form)
        return ["shared", key, form]

    def _take(self, key: str, form: Any) -> Any:
        value = self.read(form)
        if held := self._shared.pop(key, None):
            value = values.become(held[0], value)
        self._shared[key] = value, self._state(value, None if _unordered(form) else form)
        return value

    def _changes(self) -> list[Any]:
        """Return the shared values that have been changed at this end."""
        changes = []
        for key, (value, before) in list(self._shared.items()):
            if len(before) > _SMALL and not self._is_in_use(value):
                del self._shared[key]
            elif (now := self._state(value)) != before:
                self._shared[key] = value, now
                changes.append([key, self.write(value)])
        return changes

    def _state(self, value: Any, form: Any = None) -> bytes | str:
        """Return what changes whenever a value does. An array's bytes are quickest to compare."""
        if type(value) is np.ndarray and not value.dtype.hasobject:
            return _layout(value.dtype, value.shape) + value.tobytes()
        return json.dumps(form or self.write(value))

    def _is_in_use(self, value: object) -> bool:
        return any(value is item for arguments in self._in_use for item in arguments)

    def _forget(self) -> None:
        for key in list(self._shared)[:-_SHARED]:
            if not self._is_in_use(self._shared[key][0]):
                del self._shared[key]

    def stop_sharing(self) -> None:
        self._shared.clear()

    def write(self, value: Any) -> Any:
        """Return a value as JSON: whole if it is plain data, or else as a handle."""
        kind = type(value)
        if kind is float or kind is str or value is None:
            return value
        if is_handle(value):
            return ["yours", value._number]
        if kind in values.NUMPY and (form := values.write_numbers(value)):  # the commonest by far
            return form
        if id(value) not in self._open:  # a list that holds itself ends in a handle
            self._open.add(id(value))
            try:
                if (form := self._write_whole(value, kind)) is not NotImplemented:
                    return form
            finally:
                self._open.discard(id(value))
        self._lent[id(value)] = value
        title = handles.title(value) if issubclass(kind, type) else ""
        return ["theirs", id(value), callable(value), list(handles.lineage(kind)), title]

    def _write_whole(self, value: Any, kind: type) -> Any:
        if issubclass(kind, BaseException):
            text = ""
            with suppress(Exception):
                text = str(value)
            fields = {k: v for k, v in vars(value).items() if not k.startswith("_")}
            return ["exception", self.write(kind), self.write(value.args), self.write(fields), text]
        if issubclass(kind, type) and issubclass(value, BaseException):
            self._exceptions.setdefault(handles.title(value), value)
            return ["exception class", list(handles.lineage(value))]
        return values.write(value, self.write)

    def read(self, form: Any) -> Any:
        if type(form) is not list:
            return values.read(form, self.read)
        match form:
            case ["array" | "scalar" as tag, str(dtype), list(shape), str(content)]:
                return values.read_numbers(tag, dtype, shape, content)
            case ["yours", int(number)]:
                return self._lent[number]
            case ["theirs", int(number), bool(calls), list(lineage), str(title)]:
                if number not in self._handles:
                    made = CallableHandle if calls else Handle
                    self._handles[number] = made(self, number, list(map(str, lineage)), title)
                return self._handles[number]
            case ["exception class", list(lineage)]:
                return self._exception_class(lineage)
            case ["exception", ["exception class", list(lineage)], arguments, fields, str(text)]:
                return _exception(
                    self._exception_class(lineage), self.read(arguments), self.read(fields), text
                )
        return values.read(form, self.read)

    def _exception_class(self, lineage: list[str]) -> type:
        """Return the class of that name, or make one that descends from the same known classes."""
        name = lineage[0]
        known = self._exceptions.get(name) or handles.known_class(name)
        if known and issubclass(known, BaseException):
            return known
        parent = self._exception_class(lineage[1:]) if lineage[1:] else Exception
        module, _, own = name.partition(":")
        members = {"__module__": module, "__qualname__": own, "__str__": _its_text}
        self._exceptions[name] = type(own.rpartition(".")[2], (parent,), members)
        return self._exceptions[name]


@lru_cache(maxsize=64)
def _layout(dtype: np.dtype, shape: tuple[int, ...]) -> bytes:
    return f"{dtype.str}{shape}".encode()


def _its_text(error: BaseException) -> str:
    return vars(error).get("_text") or BaseException.__str__(error)


def _exception(kind: Any, arguments: tuple, fields: dict[str, Any], text: str) -> BaseException:
    try:
        error = kind(*arguments) if kind.__module__ == "builtins" else kind.__new__(kind)
    except TypeError:
        error = Exception()
    error.args = arguments
    vars(error).update({k: v for k, v in fields.items() if not k.startswith("_")}, _text=text)
    return error


def _is_shared(form: Any) -> bool:
    return type(form) is list and form[0] == "shared"


def _unordered(form: Any) -> bool:
    """A set, or a handle, is not written alike at both ends."""
    return form[0] not in ("array", "pandas")


def _call(function: Callable[..., Any], names: tuple[str, ...], *arguments: Any) -> Any:
    count = len(arguments) - len(names)
    return function(*arguments[:count], **dict(zip(names, arguments[count:], strict=True)))


def _as_array(value: Any) -> np.ndarray | None:
    array = np.asarray(value)
    return None if array.dtype == object and array.ndim == 0 else array
