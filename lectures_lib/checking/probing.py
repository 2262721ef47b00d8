"""Call an answer on seeded inputs and record what happens. Nothing here gives a verdict.

An outcome is plain data, in one of three forms:

- ``{"value": ..., "changed": [names of the inputs that the call altered]}``
- ``{"error": exception's name, "text": its message, "line": the student's line}``, and
  for a class the ``"step"`` of the probe that raised it
- ``{"unreadable": what was returned instead of plain data}``
"""

import io
import linecache
import traceback
import warnings
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, redirect_stderr, redirect_stdout
from typing import Any

import numpy as np
from numpy.random import PCG64, Generator

from lectures_lib.checking.borrowing import watching
from lectures_lib.checking.calls import called_by
from lectures_lib.checking.chance import repeatable
from lectures_lib.checking.plain import NotPlain, Plain, close, plain
from lectures_lib.checking.questions import Question
from lectures_lib.checking.wording import clip

Outcome = dict[str, Plain]

#: The seeds whose sheets a student's copy carries.
VISIBLE_SEEDS = (1, 2, 3)


class Answer:
    """What a probe calls in place of the student's function.

    Inputs are given by keyword, to name them in messages, but are passed on by position, so the
    student may name the parameters as they like. `case` counts a group's cases from 0.
    """

    def __init__(
        self, question: Question, function: Callable[..., object], case: int, watch: bool
    ) -> None:
        self.case = case
        self.name, self.function, self.step = question.name, function, 0
        # Watching slows every call, and an answer that borrows does so on its first case too.
        self._forbid: Sequence[str] = question.forbid if watch and case == 0 else ()
        self.rtol, self.atol = question.rtol, question.atol
        self.inputs: dict[str, Plain] = {}
        self.described: dict[str, str] = {}
        self.changed: list[str] = []
        self.borrowed: list[str] = []

    def allow(self, *, rtol: float | None = None, atol: float | None = None) -> None:
        """Set this case's tolerances, say from the condition number of its inputs."""
        self.rtol = self.rtol if rtol is None else float(rtol)
        self.atol = self.atol if atol is None else float(atol)

    def describe(self, **descriptions: str) -> None:
        """Say how messages should show inputs that are not small data, such as a function."""
        self.described.update(descriptions)

    def __call__(self, /, **inputs: object) -> Any:
        return self.call(self.function, inputs)

    def call(self, function: Callable[..., object], inputs: Mapping[str, object]) -> Any:
        """Call the answer, or a method of an object that it made."""
        before = {name: self._copy(name, value) for name, value in inputs.items()}
        self.inputs = self.inputs or (before if function is self.function else {})
        with watching(self._forbid, self.borrowed) if self._forbid else nullcontext():
            result = function(*inputs.values())
        for name, value in inputs.items():
            if isinstance(value, int | float | np.number):
                continue
            after = self._copy(name, value)
            if after != before[name] and not close(after, before[name], rtol=0, atol=0):
                self.changed.append(name)
        return result

    def _copy(self, name: str, value: object) -> Plain:
        try:
            return plain(value)
        except NotPlain:
            self.described.setdefault(name, f"a {type(value).__name__}")
            return None


class _Sink(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


@contextmanager
def quietly() -> Iterator[None]:
    """Silence the printing and warnings of an answer that is called dozens of times."""
    sink: Any = _Sink()
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):  # noqa: SIM117
        with redirect_stdout(sink), redirect_stderr(sink):
            yield


def _raised(error: BaseException, function: Callable[..., object]) -> Outcome:
    home = getattr(function, "__globals__", None)
    own_lines = [
        linecache.getline(frame.f_code.co_filename, number or 0).strip()
        for frame, number in list(traceback.walk_tb(error.__traceback__))[-200:]
        if frame.f_globals is home or frame.f_globals.get("__name__") == "__main__"
    ]
    line = own_lines[-1] if own_lines else ""
    return {"error": type(error).__name__, "text": clip(str(error)), "line": clip(line)}


def case_generator(question: Question, seed: int, index: int, case: int) -> Generator:
    """Each case has its own generator, so no answer can shift another's draw."""
    # NumPy would split a long seed into the same words, but takes twice as long over a list.
    words = [seed] if seed < 2**32 else [seed % 2**32, seed >> 32]
    entropy = np.array([*words, zlib.crc32(question.name.encode()), index, case], np.uint32)
    return Generator(PCG64(entropy))


def try_once(
    question: Question,
    index: int,
    case: int,
    function: Callable[..., object],
    seed: int,
    *,
    watch: bool = False,
) -> tuple[Answer, Outcome]:
    """Run one case of the group at `index`."""
    answer, probe = Answer(question, function, case, watch), question.groups[index].probe
    rng = case_generator(question, seed, index, case)
    try:
        return answer, {"value": plain(probe(answer, rng)), "changed": answer.changed}
    except NotPlain as what:
        return answer, {"unreadable": str(what)}
    except (Exception, SystemExit) as error:
        return answer, _raised(error, function) | ({"step": answer.step} if answer.step else {})


def try_group(
    question: Question, index: int, function: Callable[..., object], seed: int, *, watch: bool
) -> list[tuple[Answer, Outcome]]:
    """Run one group of cases."""
    cases = range(question.groups[index].cases)
    return [try_once(question, index, case, function, seed, watch=watch) for case in cases]


def answer_in(question: Question, namespace: Mapping[str, Any]) -> Any:
    """Return what a probe calls. For a variable, as in a key, that is a function that gives it."""
    found = namespace.get(question.name)
    return (lambda: found) if question.is_variable and question.name in namespace else found


def observe(
    question: Question, namespace: Mapping[str, Any], seed: int, *, restore: bool = True
) -> Plain:
    """Return, as plain data, how the answer named like `question` behaves on one seed."""
    if namespace.get(question.name) is Ellipsis:
        return {"missing": "blank"}
    return observe_call(question, answer_in(question, namespace), seed, namespace, restore=restore)


def observe_call(
    question: Question, function: object, seed: int, namespace: Mapping[str, Any], *, restore: bool
) -> Plain:
    if not callable(function):
        return {"missing": "undefined" if function is None else "not a function"}
    watch = seed not in VISIBLE_SEEDS[1:]
    with quietly(), repeatable(seed, namespace, restore=restore):
        groups = [
            try_group(question, index, function, seed, watch=watch)
            for index in range(len(question.groups))
        ]
    calls = called_by(question.name, namespace) if seed == VISIBLE_SEEDS[0] else []
    return {
        **({"calls": calls} if calls else {}),
        "groups": [[outcome for _, outcome in trials] for trials in groups],
        "borrowed": [rule for trials in groups for answer, _ in trials for rule in answer.borrowed],
    }
