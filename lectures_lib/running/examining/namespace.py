"""The globals of a test that runs apart from the student's code."""

import builtins
from collections.abc import Collection, Iterator
from contextlib import suppress
from types import ModuleType
from typing import Any

from lectures_lib.checking.asserts.names import Setting
from lectures_lib.checking.asserts.trying import FILENAME
from lectures_lib.running.examining.handles import is_handle, type_of
from lectures_lib.running.examining.link import Link
from lectures_lib.running.examining.surroundings import AroundTests

TYPE_OF = "__type_of__"
_LARGE = 100_000
_MISSING = object()


class Namespace(dict[str, Any]):
    """Holds what the tests have set. Any other name is the author's if it can be, or the student's.

    What a hidden test sets stays here, unless the answers' functions are meant to read it. What a
    visible one sets is passed on if the student's code `mentions` it, as later cells may use it.
    """

    def __init__(self, link: Link, around: AroundTests, mentions: Collection[str]) -> None:
        super().__init__({"__name__": "__main__", "__builtins__": builtins, TYPE_OF: type_of})
        super().__setitem__("__lazy_modules__", ())  # from Python 3.15, every import reads this
        self._link, self._around, self._mentions = link, around, mentions
        self._setting = Setting()
        self._fetched: dict[str, Any] = {}
        self._made: dict[tuple[str, str], Any] = {}
        self.hidden = self.alone = False

    def move_to(self, setting: Setting, offered: dict[str, Any]) -> None:
        """Go on to the next question. The cells in between may have set any name again.

        `offered` are functions that the student's process gave unasked.
        """
        self._setting = setting
        self._fetched.clear()
        ours = {*setting.trusted, *setting.imported, *setting.assigned}
        self._fetched |= {x: one for x, one in offered.items() if x not in ours and is_handle(one)}
        for name in setting.fresh:
            super().pop(name, None)

    def apart(self) -> "Namespace":
        """Return a namespace for a test whose names nobody else sees."""
        other = Namespace(self._link, self._around, ())
        other.update(self.items())
        other._setting, other._fetched = self._setting, self._fetched
        other.alone = True
        return other

    def __missing__(self, name: str) -> Any:
        setting = self._setting
        if name in self._fetched:
            return self._fetched[name]
        if name in setting.trusted:
            return self._make(name, setting.trusted[name])
        if name not in setting.theirs:
            for statement in setting.stars:
                if (value := self._make(name, statement)) is not _MISSING:
                    return value
            if hasattr(builtins, name):
                raise KeyError(name)
        value = self.fetch(name)
        if name in setting.imported:
            with suppress(ImportError):
                ours = self._make(name, setting.imported[name])
                if isinstance(ours, ModuleType) or _called(ours) == _called(value):
                    return ours
        return value

    def fetch(self, name: str) -> Any:
        """Return the value that the student gives a name."""
        value = self._link.ask("get", name)
        if self._link.last_size > _LARGE or (
            is_handle(value) and name not in self._setting.assigned
        ):
            self._fetched[name] = value
        return value

    def _make(self, name: str, statement: str) -> Any:
        if (name, statement) not in self._made:
            made: dict[str, Any] = {}
            exec(compile(statement, FILENAME, "exec"), self, _Over(made, self))
            self._made[name, statement] = self._placed(made.get(name, _MISSING))
        return self._made[name, statement]

    def _placed(self, value: Any) -> Any:
        """Figures are drawn in the student's process, so that is where pyplot must look."""
        if type(value) is ModuleType and value.__name__ == "matplotlib.pyplot":
            return self._link.ask("import", value.__name__)
        return value

    def __setitem__(self, name: str, value: Any) -> None:
        value = self._placed(value)
        self._fetched.pop(name, None)
        shown = not self.hidden and name in self._mentions
        if not self.alone and (shown or self._setting.affects_answers(name)):
            self._around.names[name] = value
            if name in self._setting.assigned:
                super().pop(name, None)
                return
        super().__setitem__(name, value)

    def __delitem__(self, name: str) -> None:
        ours = super().pop(name, _MISSING) is not _MISSING
        if not self.alone and (not ours or self._setting.affects_answers(name)):
            self._fetched.pop(name, None)
            if not self._link.ask("delete", name) and not ours:
                raise KeyError(name)

    def __contains__(self, name: object) -> bool:
        return super().__contains__(name) or name in self._link.ask("names")

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys([*super().keys(), *self._link.ask("names")]))

    def keys(self) -> Any:
        return dict.fromkeys(iter(self)).keys()

    def get(self, name: str, default: Any = None) -> Any:
        with suppress(KeyError, NameError):
            return self[name]
        return default


def _called(value: Any) -> object:
    return getattr(value, "__name__", None)


class _Over(dict[str, Any]):
    """Local names that are kept in `made`, and otherwise looked up in `outer`."""

    def __init__(self, made: dict[str, Any], outer: Namespace) -> None:
        self._made, self._outer = made, outer

    def __setitem__(self, name: str, value: Any) -> None:
        self._made[name] = value

    def __missing__(self, name: str) -> Any:
        return self._made[name] if name in self._made else self._outer[name]


class Main(ModuleType):
    """The module `__main__`, as `mock.patch("__main__.f")` finds it: the student's own names."""

    def __init__(self, namespace: Namespace, link: Link) -> None:
        super().__init__("__main__")
        vars(self).update(_names=namespace, _link=link)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or name not in self._names:
            raise AttributeError(name)
        return self._names[name]

    def __setattr__(self, name: str, value: Any) -> None:
        dict.__setitem__(self._names, name, value)
        self._link.ask("set", name, value)

    def __delattr__(self, name: str) -> None:
        dict.pop(self._names, name, None)
        self._names._fetched.pop(name, None)
        self._link.ask("delete", name)
