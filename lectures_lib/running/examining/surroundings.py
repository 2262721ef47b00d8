"""What a test and an answer would share if they ran in one process, beside their values."""

import builtins
import ctypes
import io
import os
import random
import sys
import warnings
from collections.abc import Collection, Iterator
from contextlib import (
    AbstractContextManager,
    contextmanager,
    nullcontext,
    redirect_stdout,
    suppress,
)
from importlib import import_module
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np

from lectures_lib.running.examining.handles import known_class, title

globals()["__builtins__"] = dict(vars(builtins))  # a test may patch the real ones

_LONGEST_PRINT = 1_000_000
_LARGEST_FILE = 16 * 2**20
_GONE = ("gone",)


class Surroundings:
    """Keeps the global random generators in step and, if asked to, the files in the folder.

    `given` are the assignment's own files, whose changes are not taken from the other end.
    """

    def __init__(self, folder: Path, given: Collection[str]) -> None:
        self.folder, self._given = folder, {name.casefold() for name in given}
        self._states: dict[str, tuple] = {}
        self._glance: object = None
        self._files = self._listing()
        self.shares_files = False

    def noticing(self) -> AbstractContextManager[object]:
        """Return the block in which to do what the other end asks."""
        return nullcontext()

    def news(self) -> dict[str, Any]:
        """Return what has changed here since the last message."""
        news: dict[str, Any] = {}
        if (glance := (_NUMPY.raw, _PYTHON.raw)) != self._glance:
            states = _generators()
            news = {name: new for name, new in states.items() if new != self._states.get(name)}
            self._states = states
            # A normal draw that is held back gets used with no change to that memory.
            holding = states["numpy"][2] or states["random"][1] is not None
            self._glance = None if holding else glance
        if self.shares_files and (now := self._listing()) != self._files:
            changed = [name for name in now if now[name] != self._files.get(name)]
            news["files"] = dict.fromkeys(sorted(self._files.keys() - now.keys(), reverse=True))
            news["files"] |= {
                name: b"" if name[-1] == "/" else (self.folder / name).read_bytes()
                for name in changed
            }
            self._files = now
        return news

    def learn(self, news: dict[str, Any]) -> None:
        """Make the other end's changes here."""
        if "numpy" in news:
            keys, at, has_normal, normal = news["numpy"]
            if not 0 <= at <= 624:
                raise ValueError("not a generator's state")
            _SET_NUMPY(("MT19937", np.frombuffer(keys, np.uint32), at, has_normal, normal))
        if "random" in news:
            keys, *rest = news["random"]
            _SET_PYTHON((3, tuple(np.frombuffer(keys, np.uint32).tolist()), *rest))
        if states := {name: news[name] for name in ("numpy", "random") if name in news}:
            self._states, self._glance = self._states | states, None
        if "files" in news:
            for name, content in news["files"].items():
                self._put(name, content)
            self._files = self._listing()

    def _put(self, name: str, content: bytes | None) -> None:
        relative = PurePosixPath(name)
        outside = relative.is_absolute() or ".." in relative.parts or set(name) & set("\\:")
        if (
            outside
            or relative.as_posix().casefold() in self._given
            or relative.suffix.lower() in (".py", ".pyc", ".so", ".pyd", ".pkl", ".pickle")
        ):
            return
        with suppress(OSError):
            path = self.folder / relative
            if content is None:
                path.rmdir() if name[-1] == "/" else path.unlink()
            elif name[-1] == "/":
                path.mkdir(parents=True, exist_ok=True)
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)

    def _listing(self) -> dict[str, tuple[int, int]]:
        """Return each file's size and time. A folder's name ends in a slash."""
        found = {}
        for folder, inner, names in os.walk(self.folder):
            for name in inner:
                found[f"{Path(folder, name).relative_to(self.folder).as_posix()}/"] = 0, 0
            for path in (Path(folder, name) for name in names):
                with suppress(OSError):
                    if (status := path.stat()).st_size <= _LARGEST_FILE:
                        found[path.relative_to(self.folder).as_posix()] = (
                            status.st_size,
                            status.st_mtime_ns,
                        )
        return found


_GET_NUMPY, _SET_NUMPY = np.random.get_state, np.random.set_state
_GET_PYTHON, _SET_PYTHON = random.getstate, random.setstate
#: The memory of each global generator: a place in its key, and the key's 624 words. Both libraries
#: are slow to give a state, so it is asked for only when this has changed.
_TWISTER = ctypes.c_char * (4 * 625)
_BITS = np.random.get_bit_generator()  # type: ignore[attr-defined]
_NUMPY = _TWISTER.from_address(_BITS.ctypes.state_address)
_PYTHON = _TWISTER.from_address(id(vars(random)["_inst"]) + object.__basicsize__)


def _generators() -> dict[str, tuple]:
    legacy: Any = _GET_NUMPY()
    (_, keys, *place), (_, words, normal) = legacy, _GET_PYTHON()
    return {
        "numpy": (keys.tobytes(), *place),
        "random": (np.array(words, np.uint32).tobytes(), normal),
    }


class AroundAnswers(Surroundings):
    """The student's end. It reports what is printed, and takes on the test's names and patches."""

    def __init__(self, folder: Path, namespace: dict[str, Any]) -> None:
        super().__init__(folder, ())
        self._namespace = namespace
        self._printed = _Page()
        self._warned: list[tuple[str, str]] = []
        self._originals: dict[tuple[str, str], object] = {}

    @contextmanager
    def noticing(self) -> Iterator[None]:
        with (
            redirect_stdout(self._printed),
            warnings.catch_warnings(record=True, action="default") as caught,
        ):
            try:
                yield
            finally:
                self._warned += [(title(one.category), str(one.message)) for one in caught[:20]]

    def news(self) -> dict[str, Any]:
        news = super().news()
        if text := self._printed.getvalue():
            news["printed"] = text
            self._printed.seek(0)
            self._printed.truncate()
        if self._warned:
            news["warned"], self._warned = self._warned, []
        return news

    def learn(self, news: dict[str, Any]) -> None:
        super().learn(news)
        self.shares_files = news.get("shares files", self.shares_files)
        for (module, name), change in news.get("patches", {}).items():
            owner = import_module(module)
            original = self._originals.setdefault((module, name), vars(owner).get(name, _GONE))
            value = change[0] if change else _GONE if change is None else original
            if value is _GONE:
                vars(owner).pop(name, None)
            else:
                setattr(owner, name, value)
        self._namespace.update(news.get("names", {}))


class _Page(io.StringIO):
    def write(self, text: str) -> int:
        return super().write(text) if self.tell() < _LONGEST_PRINT else len(text)


class AroundTests(Surroundings):
    """The tester's end. `names` are waiting to be set in the student's namespace."""

    def __init__(self, folder: Path, given: Collection[str]) -> None:
        super().__init__(folder, given)
        self.names: dict[str, Any] = {}
        self.warned: Any = ()
        self._told_of_files = False
        self._watched: dict[tuple[str, str], tuple[object, object]] = {}

    def watch(self, module: str, name: str) -> None:
        """From now on, whatever is done to this attribute is done to the student's too."""
        value = vars(sys.modules[module]).get(name, _GONE)
        self._watched.setdefault((module, name), (value, value))

    def news(self) -> dict[str, Any]:
        news = super().news()
        if self.names:
            news["names"], self.names = self.names, {}
        if self.shares_files != self._told_of_files:
            news["shares files"] = self._told_of_files = self.shares_files
        for (module, name), (original, last) in self._watched.items():
            if (now := vars(sys.modules[module]).get(name, _GONE)) is not last:
                self._watched[module, name] = original, now
                change = () if now is original else None if now is _GONE else (now,)
                news.setdefault("patches", {})[module, name] = change
        return news

    def learn(self, news: dict[str, Any]) -> None:
        super().learn(news)
        if "printed" in news:
            sys.stdout.write(news["printed"])
        self.warned = news.get("warned", ())

    def pass_on_warnings(self) -> None:
        warned, self.warned = self.warned, ()
        for name, text in warned:
            kind = known_class(name)
            warnings.warn(text, kind if kind and issubclass(kind, Warning) else UserWarning, 2)
