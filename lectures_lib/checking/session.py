"""The `check` that a student calls in a notebook."""

import linecache
import re
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import FunctionType
from typing import Any

from lectures_lib._errors import LecturesError
from lectures_lib.checking import display
from lectures_lib.checking.asserts import pointing as asserts
from lectures_lib.checking.asserts.feedback import compile_for_feedback, try_here
from lectures_lib.checking.asserts.nose import provide_nose
from lectures_lib.checking.asserts.outline import Tested
from lectures_lib.checking.assignment import load_assignment
from lectures_lib.checking.calls import called_by, global_names
from lectures_lib.checking.environment import output_metadata
from lectures_lib.checking.inheritance import blaming
from lectures_lib.checking.judging import Verdict, no_marks
from lectures_lib.checking.packing import RESTORE, Visible, pack, unpack
from lectures_lib.checking.plain import Plain
from lectures_lib.checking.pointing.answers import point, work_for
from lectures_lib.checking.pointing.isolation import apart
from lectures_lib.checking.pointing.pointer import Pointer
from lectures_lib.checking.probing import answer_in, observe, quietly, try_group
from lectures_lib.checking.restraint import OutOfTime, shell, time_limit, unattended

PATIENCE = 4.0  # seconds for one seed's cases; a right answer needs a small fraction of one

_silent = _passing = False


def silence(*, passing: bool = False) -> None:
    """Make `check` do nothing in this process. Cells that wait on it run only if `passing`."""
    global _silent, _passing
    _silent, _passing = True, passing


class Check:
    """Checks the functions in a notebook against the assignment's visible cases."""

    def __init__(self, visible: Visible, namespace: dict[str, Any]) -> None:
        self._visible = visible
        self._namespace = namespace
        self._latest: dict[str, Verdict] = {}

    def __call__(self, question: str | Callable[..., object]) -> None:
        """Show whether a question, given by name, is right, and if not, why."""
        name = question if isinstance(question, str) else getattr(question, "__name__", None)
        if not isinstance(name, str):
            raise LecturesError('Give the name of the question in quotes, as in check("mean").')
        if name not in self._names and (written := self._visible.written.get(name)):
            self._report(display.by_hand_text(written), display.by_hand_html(written), [])
            return
        self._latest.pop(name, None)
        verdict = self._verdict(name)
        if not verdict.done:
            calls = called_by(name, self._namespace)
            called = [other for other in self._visible.questions if other in calls]
            verdict = blaming(verdict, calls, {other: self._verdict(other) for other in called})
        verdict = replace(verdict, pointers=self._pointers(verdict))
        self._report(display.verdict_text(verdict), display.verdict_html(verdict), [verdict])

    def passed(self, *questions: str) -> bool:
        """Say whether these questions are all right. If not, print which are still to do."""
        waiting = [name for name in questions if not self._verdict(name).done]
        if waiting:
            print(f"Run this cell again once these are right: {', '.join(waiting)}.")
        return not waiting

    def progress(self) -> None:
        """Show the points so far, question by question."""
        verdicts = [self._verdict(name) for name in self._names]
        written = self._visible.written.values()
        text = display.progress_text(verdicts, written)
        self._report(text, display.progress_html(verdicts, written), verdicts)

    @property
    def _names(self) -> list[str]:
        return [*self._visible.questions, *self._visible.outline.tested]

    def _tested(self, tested: Tested) -> Verdict:
        """Tests belong to their place in the notebook, so only `check(name)` runs them afresh."""
        if tested.name not in self._latest:
            try:
                with unattended(), time_limit(PATIENCE):
                    compiled = compile_for_feedback({tested.name: tested})
                    self._latest[tested.name] = try_here(tested, self._namespace, compiled)
            except OutOfTime:
                message = f"Your code was still running after {PATIENCE:g} s. Can its loop end?"
                return Verdict(tested.name, 0, tested.max_score, message, None, "timeout", None)
        return self._latest[tested.name]

    def _pointers(self, verdict: Verdict) -> tuple[Pointer, ...]:
        if tested := self._visible.outline.tested.get(verdict.name):
            search = partial(asserts.point, tested, self._namespace, asserts.SEARCH)
            with unattended():
                return tuple(apart(search)) if verdict.kind in asserts.POINTED_AT else ()
        question = self._visible.questions[verdict.name]
        if not (work := work_for(question, verdict)):
            return ()
        cases = {seed: sheet.cases for seed, sheet in self._visible.sheets[verdict.name].items()}
        search = partial(point, question, self._namespace, cases)
        with unattended():
            return tuple(apart(partial(search, work, hinted=bool(verdict.mistake))))

    def _report(self, text: str, html: str, verdicts: Sequence[Verdict]) -> None:
        for warning in dict.fromkeys(self._grading_warnings(verdicts)):
            text += f"\nWarning: {warning}"
            html += display.warning_html(f"Warning: {warning}")
        if ipython := shell():
            metadata = output_metadata({verdict.name: verdict.score for verdict in verdicts})
            ipython.display_pub.publish({"text/plain": text, "text/html": html}, metadata=metadata)
        else:
            print(text)

    def _grading_warnings(self, verdicts: Sequence[Verdict]) -> Iterator[str]:
        """Say what works in this kernel, but will not in the grader's."""
        if (grader := self._visible.grader) is None:
            return
        cells = self._cells_behind([verdict.name for verdict in verdicts])
        yield from grader.missing_packages([*self._namespace.get("_ih", []), *cells])
        for cell in cells:
            yield from grader.unknown_code(cell, self._namespace)
        for verdict in verdicts:
            if verdict.score and grader.has_newer_numpy and verdict.name in self._visible.questions:
                for line, reason in self._deprecations(verdict.name):
                    yield f"`{line}` may fail in the grader's NumPy {grader.numpy}. {reason}"

    def _cells_behind(self, names: list[str]) -> list[str]:
        """Return the cells that define these functions, and the student's own that they call."""
        cells = []
        for name in names:
            function = self._namespace.get(name)
            if isinstance(function, FunctionType) and function.__globals__ is self._namespace:
                cells.append("".join(linecache.getlines(function.__code__.co_filename)))
                names += sorted(global_names(function.__code__) - set(names))
        return cells

    def _deprecations(self, name: str) -> list[tuple[str, str]]:
        question = self._visible.questions[name]
        function = answer_in(question, self._namespace)
        with (
            quietly(),
            warnings.catch_warnings(record=True, action="always") as caught,
            unattended(),
            suppress(OutOfTime),
            time_limit(PATIENCE),
        ):
            for index in range(len(question.groups)):
                try_group(question, index, function, self._visible.seeds[0], watch=False)
        return [
            (line, str(warning.message))
            for warning in caught
            if issubclass(warning.category, DeprecationWarning)
            and "-packages" not in warning.filename
            and (line := linecache.getline(warning.filename, warning.lineno).strip())
        ]

    def _verdict(self, name: str) -> Verdict:
        if name in self._visible.outline.tested:
            return self._tested(self._visible.outline.tested[name])
        if name not in self._visible.questions:
            known = ", ".join(self._names)
            raise LecturesError(f"There is no question {name!r}. The questions are: {known}.")
        question = self._visible.questions[name]

        def observed(seed: int) -> Plain:
            with time_limit(PATIENCE):
                return observe(question, self._namespace, seed)

        try:
            with unattended():
                return self._visible.worst(name, observed)
        except OutOfTime:
            message = f"Your function was still running after {PATIENCE:g} s. Can its loop end?"
            return no_marks(question, "timeout", message)


class _SilentCheck:
    def __call__(self, *_: object) -> None:
        pass

    def passed(self, *_: object) -> bool:
        return _passing

    def progress(self) -> None:
        pass


def load_checks(name: str | None = None, packed: str | None = None) -> Check | _SilentCheck:
    """Return the notebook's `check`.

    A solved notebook calls this with no arguments, from its assignment's folder. In the student's
    copy, `lectures release` fills in the assignment's name and its packed checks.
    """
    if _silent:
        return _SilentCheck()
    if packed is None and not Path("solution.ipynb").exists():
        raise LecturesError(f"This call lacks the checks, which were in the setup cell. {RESTORE}")
    visible = unpack(pack(load_assignment(Path.cwd())) if packed is None else packed)
    for relative, content in visible.data.items():
        _provide(Path(relative), content)
    for relative in visible.beside:
        if not Path(relative).exists():
            print(
                f"{relative} is missing. It was handed out with this notebook, and goes beside it."
            )
    if visible.outline:
        provide_nose()
    if (ipython := shell()) and _mind_the_name not in ipython.events.callbacks["post_run_cell"]:
        ipython.events.register("post_run_cell", _mind_the_name)
    return Check(visible, sys._getframe(1).f_globals)


def _mind_the_name(result: Any) -> None:
    """After a cell that uses `check`, say so if the name no longer means ours."""
    cell = result.info.raw_cell if result and result.info else ""
    uses = re.search(r"""^[^#\n]*\bcheck(\(\s*["']|\.p(assed|rogress)\()""", cell, re.MULTILINE)
    if uses and not isinstance(shell().user_ns.get("check"), Check):
        print(
            "The name `check` has been deleted, or given to something else. "
            "Rename your own `check`, and run the setup cell again."
        )


def _provide(path: Path, content: bytes) -> None:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    elif path.read_bytes() != content:
        print(f"{path} is not this assignment's file. Move it away and run this cell again.")
