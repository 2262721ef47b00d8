"""The student's process at a test's place: it answers the tester, or tries visible tests itself."""

import copy
import inspect
from collections.abc import Callable
from dataclasses import asdict
from importlib import import_module
from itertools import islice
from pathlib import Path
from types import FunctionType
from typing import IO, Any

import msgspec
import numpy as np

from lectures_lib.checking.asserts.feedback import try_here
from lectures_lib.checking.asserts.outline import Tested
from lectures_lib.checking.asserts.pointing import POINTED_AT, point
from lectures_lib.checking.pointing.isolation import contained
from lectures_lib.running import limits
from lectures_lib.running.examining.link import Link
from lectures_lib.running.examining.surroundings import AroundAnswers
from lectures_lib.running.jupyter.kernel import Kernel
from lectures_lib.running.jupyter.salvage import Needs

_MOST_ITEMS = 1_000_000
_TESTS = msgspec.json.Decoder(dict[str, Tested])


class _Serving(Link):
    def read(self, form: Any) -> Any:
        if type(form) is list and form[0] == "library":
            module = import_module(form[1])
            return getattr(module, form[2]) if form[2] else module
        return super().read(form)


def over_the_wire(
    kernel: Kernel, source: IO[bytes], sink: IO[bytes], folder: Path, send: Callable[..., None]
) -> Callable[[str], None]:
    """Return what a notebook calls, at a question's place, to have the tester examine it."""
    namespace = kernel.namespace
    link = _Serving("s", source, sink, AroundAnswers(folder, namespace))
    asked: list[str] = []

    def get(name: str) -> Any:
        asked.append(name)
        if name not in namespace:
            return eval(name, {}) if name.isidentifier() else None  # a built-in, or a NameError
        return namespace[name]

    link.requests |= {
        "get": get,
        "set": namespace.__setitem__,
        "delete": lambda name: namespace.pop(name, link) is not link,
        "names": lambda: tuple(namespace),
        "import": import_module,
        "inspect": lambda function, value: getattr(inspect, function)(value),
        "plain": _plain,
        "agrees with anything": _agrees_with_anything,
        **{f.__name__: f for f in (getattr, setattr, delattr, type, copy.copy, copy.deepcopy)},
    }

    def run_tests(name: str) -> None:
        # The tester is sure to want these, and asking takes longer than being told.
        answers = kernel.job.examined[name]
        asked[:] = [x for x in answers if type(namespace.get(x)) is FunctionType]
        link.ask("examine", name, tuple((x, namespace[x]) for x in asked))
        link.stop_sharing()
        if gaps := _gaps(kernel, name, asked):
            send("noted", "gaps", name, gaps)

    return run_tests


def _gaps(kernel: Kernel, question: str, names: list[str]) -> list[Any]:
    if not any(statement.failure or statement.asks_a_program for statement in kernel.statements):
        return []
    needs = Needs(kernel.statements, kernel.namespace, ())
    found = (gap for name in dict.fromkeys(names) for gap in needs.gaps(name))
    return [
        gap._replace(question=question, text=gap.text[: limits.GAP_LENGTH])
        for gap in islice(found, limits.GAPS)
    ]


def _plain(value: Any, to_search: bool) -> Any:
    """Return the plain value that an object stands for, or else the object."""
    kinds: tuple[Any, ...] = (float, int, str, list, tuple, dict, set)
    for kind in kinds:
        if isinstance(value, kind):
            return kind(value)
    if to_search and hasattr(value, "__iter__"):
        return list(islice(value, _MOST_ITEMS))
    if hasattr(value, "__array__"):
        return np.asarray(value)
    return value


def _agrees_with_anything(value: Any) -> bool:
    try:
        return bool(value == object())
    except Exception:
        return False


def in_this_process(kernel: Kernel, send: Callable[..., None]) -> Callable[[str], None]:
    """Return what a notebook calls to try the tests that it was given. They earn no marks."""
    job = kernel.job
    questions, searches = _TESTS.decode(job.tests), job.searches

    def run_tests(name: str) -> None:
        if name not in questions:
            return
        told = try_here(questions[name], kernel.namespace, job.compiled)
        reply = [float(told.score), float(told.max_score), told.kind, told.message]
        send("noted", "verdict", name, [*reply, []])
        if told.kind in POINTED_AT and name in searches:
            found = contained(lambda: point(questions[name], kernel.namespace, searches[name]))
            send("noted", "verdict", name, [*reply, list(map(asdict, found))])

    return run_tests
