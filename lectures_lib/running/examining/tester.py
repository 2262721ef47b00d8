"""The test process: it holds the tests, gives the verdicts, and never runs a student's code."""

import ast
import functools
import inspect
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import IO, Any, NoReturn

import msgspec

from lectures_lib.checking.asserts.names import Setting, statements
from lectures_lib.checking.asserts.outline import Case, Tested
from lectures_lib.checking.asserts.trying import Step, try_case
from lectures_lib.running import wire
from lectures_lib.running.examining import handles
from lectures_lib.running.examining.handles import OPERATORS, is_handle
from lectures_lib.running.examining.link import Broken, Link
from lectures_lib.running.examining.namespace import TYPE_OF, Main, Namespace
from lectures_lib.running.examining.surroundings import AroundTests

#: Words by which code is seen to use files.
USES_FILES = re.compile(r"open|Path|\bos\b|glob\b|read|load|save|write|\.to_|fromtxt|connect|file")
_PATCHES = re.compile("patch|setattr|delattr")
_INSPECTIONS = (
    "getsource getsourcelines getdoc signature getfullargspec isfunction ismethod isclass "
    "isgenerator isgeneratorfunction ismodule isbuiltin isroutine isabstract getmembers"
)


@dataclass(frozen=True)
class Script:
    """One notebook's tests, and the setting of each."""

    tested: dict[str, Tested]
    settings: dict[str, Setting]


@dataclass(frozen=True)
class Outcome:
    """What a case earned. If it failed, `line` is the visible statement at fault, if one is.

    `error` and `text` may be the student's words, and may hold a hidden test's inputs. `refused`
    is the class of an object whose own operators were not trusted.
    """

    earned: float
    passed: bool
    line: str = ""
    error: str = ""
    text: str = ""
    refused: str = ""


_SCRIPTS = msgspec.json.Decoder(Script)


class _Wary(Link):
    """Shows an expected value to no object of the student's, and believes no easy yes."""

    around: AroundTests
    operators = False
    refused = ""

    def ask(self, request: str, *arguments: Any) -> Any:
        result = super().ask(request, *arguments)
        self.around.pass_on_warnings()
        return result

    def operate(self, name: str, left: Any, right: Any) -> Any:
        if name in ("eq", "ne") and type(right) is not handles.CallableHandle and left._title:
            same = isinstance(right, type) and handles.title(right) == left._title
            return same == (name == "eq")
        if not (self.operators or (is_handle(left) and is_handle(right))):
            return self._on_values(name, left, right)
        if name in ("eq", "ne") and left is not right and self.ask("agrees with anything", left):
            return name == "ne"
        return self.ask(name, left, right)

    def _on_values(self, name: str, left: Any, right: Any) -> Any:
        """Do it here, on the plain value that the student's object stands for, if it has one."""
        handle = left if is_handle(left) else right
        plain = self.ask("plain", handle, name == "contains")
        if not is_handle(plain):
            return OPERATORS[name](*(plain if side is handle else side for side in (left, right)))
        if name not in ("eq", "ne") or right is not None:
            self.refused = handle._lineage[0]
        if name in ("eq", "ne"):
            return name == "ne"
        raise TypeError(f"a test cannot use `{name}` on a {handle._lineage[0].partition(':')[2]}")

    def _write_whole(self, value: Any, kind: type) -> Any:
        form = super()._write_whole(value, kind)
        if form is NotImplemented and (name := _public_name(value)):
            return ["library", *name]
        return form


def _public_name(value: Any) -> tuple[str, str] | None:
    """Return where a library's module, class or function can be imported from."""
    if type(value) is ModuleType:
        return value.__name__, ""
    if inspect.isroutine(value) or inspect.isclass(value) or type(value).__module__ == "numpy":
        module, name = getattr(value, "__module__", "numpy"), getattr(value, "__name__", "")
        if module != "__main__" and getattr(sys.modules.get(module), name, None) is value:
            return module, name
    return None


def examine(job: dict[str, Any], source: IO[bytes], sink: IO[bytes], folder: Path) -> NoReturn:
    """Run each question's tests when the student's process reaches their place."""
    tester = _Tester(_SCRIPTS.decode(job["script"]), job, source, sink, folder)
    with suppress(Broken):
        while True:
            tester.link.serve()
    os._exit(1)


class _Tester:
    def __init__(
        self, script: Script, job: dict[str, Any], source: IO[bytes], sink: IO[bytes], folder: Path
    ) -> None:
        self._waiting, self._settings, self._sink = dict(script.tested), script.settings, sink
        self._around = AroundTests(folder, set(job["data"]))
        self.link = _Wary("t", source, sink, self._around)
        self.link.requests |= {"examine": self._examine, "getattr": handles.attribute}
        self.link.requests |= {"setattr": _set_attribute, "copy": _same, "deepcopy": _same}
        self._namespace = Namespace(self.link, self._around, job["mentions"])
        self._compiled, self._busy = job["compiled"], False
        for name in _INSPECTIONS.split():
            setattr(inspect, name, self._remote(getattr(inspect, name)))

    def _remote(self, function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function)
        def inspection(value: Any, *arguments: Any, **options: Any) -> Any:
            if is_handle(value) and not (arguments or options):
                return self.link.ask("inspect", function.__name__, value)
            return function(value, *arguments, **options)

        return inspection

    def _examine(self, name: str, offered: tuple[tuple[str, Any], ...]) -> None:
        if self._busy or name not in self._waiting:
            return
        self._busy, tested, setting = True, self._waiting.pop(name), self._settings[name]
        self._namespace.move_to(setting, {x: one for x, one in offered if x in tested.answers})
        for index, (case, steps) in enumerate(zip(tested.cases, self._compiled[name], strict=True)):
            self._tell("tried", name, index, vars(self._try(case, steps, setting)))
            if self.link.broken:
                raise Broken
        self._around.shares_files = self._busy = False
        self.link.stop_sharing()

    def _try(self, case: Case, steps: list[tuple], setting: Setting) -> Outcome:
        if case.by_hand:
            return Outcome(0, False)
        namespace = self._namespace.apart() if case.alone else self._namespace
        sys.modules["__main__"] = Main(namespace, self.link)
        self.link.operators, self.link.refused = case.operators, ""
        sources = [case.source, *(text for text in setting.trusted.values() if text[:4] == "def ")]
        if USES_FILES.search("\n".join(sources)) and not self._around.shares_files:
            self._around.shares_files = True
            self.link.ask("names")  # the reply brings the files

        def before(step: Step) -> None:
            namespace.hidden = step.hidden
            may_patch = given or names_a_patch or step.sets_attribute
            for module, attribute in _patched([step.node, *given] if may_patch else [], namespace):
                self._around.watch(module, attribute)

        given = [node for text in sources[1:] if "patch" in text for node in statements(text)]
        names_a_patch = _PATCHES.search(case.source)
        tried = try_case(case, namespace, compiled=steps, before=before, catching=(BaseException,))
        if self.link.broken:
            return Outcome(0, False, error="Broken", text=str(tried.error)[:500])
        if tried.passed:
            return Outcome(tried.earned, True)
        shown = tried.step and not tried.step.hidden
        line = ast.unparse(tried.step.node) if tried.step and shown else ""
        error = type(tried.error).__name__ if tried.error else ""
        text = tried.output
        with suppress(Exception):
            text = str(tried.error or tried.output)
        return Outcome(
            tried.earned, False, line[:500], error[:80], text[:500], self.link.refused[:200]
        )

    def _tell(self, *message: object) -> None:
        self._sink.write(wire.encode(*message))
        self._sink.flush()


def _same(value: object) -> object:
    return value


def _set_attribute(owner: Any, name: str, value: Any) -> None:
    if name.startswith("_") or inspect.isclass(owner) or inspect.ismodule(owner):
        raise AttributeError(name)
    setattr(owner, name, value)


class _TypesOfHandles(ast.NodeTransformer):
    """`type(x)` and `x.__class__` should give the class of the object, and not of its handle."""

    def visit_Call(self, node: ast.Call) -> ast.AST:
        match self.generic_visit(node):
            case ast.Call(ast.Name("type") as called, [_], []):
                called.id = TYPE_OF
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        if node.attr == "__class__" and isinstance(node.ctx, ast.Load):
            return ast.copy_location(
                ast.Call(ast.Name(TYPE_OF, ast.Load()), [node.value], []), node
            )
        return node


def for_handles(node: ast.stmt) -> ast.stmt:
    """Rewrite a test's statement, so that it treats a handle as it would the object."""
    return ast.fix_missing_locations(_TypesOfHandles().visit(node))


def _patched(nodes: list[ast.stmt], namespace: Namespace) -> Iterator[tuple[str, str]]:
    """Yield each attribute of a library's module that these statements may replace."""
    for node in (inner for outer in nodes for inner in ast.walk(outer)):
        owner: Any = None
        match node:
            case ast.Call(called, [ast.Constant(str(target)), *_]) if "patch" in ast.unparse(
                called
            ):
                module, _, name = target.rpartition(".")
                with suppress(ImportError, ValueError):
                    owner = import_module(module)
            case ast.Call(called, [held, ast.Constant(str(name)), *_]):
                if re.search(r"patch\.object$|^(set|del)attr$", ast.unparse(called)):
                    owner = _module(held, namespace)
            case ast.Attribute(held, name, ast.Store() | ast.Del()):
                owner = _module(held, namespace)
        if type(owner) is ModuleType and name not in ("stdout", "stderr"):
            yield owner.__name__, name


def _module(node: ast.expr, namespace: Namespace) -> Any:
    with suppress(Exception):
        match node:
            case ast.Name(name):
                return namespace[name]
            case ast.Attribute(held, name) if type(owner := _module(held, namespace)) is ModuleType:
                return getattr(owner, name)
    return None
