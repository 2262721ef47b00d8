"""Run a notebook as a kernel would, going on past errors. Then salvage what its answers lack."""

import __future__

import ast
import builtins
import inspect
import re
import sys
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager
from itertools import groupby, islice
from typing import Protocol

from lectures_lib.running import limits
from lectures_lib.running.jupyter.salvage import Needs
from lectures_lib.running.jupyter.shadows import Shadows
from lectures_lib.running.jupyter.shell import Shell
from lectures_lib.running.jupyter.statements import PYTHON_BODIES, Statement, parts, split
from lectures_lib.running.outcomes import LIMIT, Gap, Job, Position

_COLAB_EXPORT = "# Commented out IPython magic to ensure Python compatibility.\n"
_COMMENTED_CELL = re.compile(rf"(?m)^# %%(?:{'|'.join(PYTHON_BODIES)})\b.*\n((?:#.*(?:\n|\Z))*)")
_AT_FAULT = (LIMIT, "")
# From Python 3.14, an annotation may name what is not defined.
_LENIENT = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT | __future__.annotations.compiler_flag


class Reporter(Protocol):
    """Whoever answers for the process that the cells run in."""

    def reached(self, position: Position) -> None:
        """Take note of the statement that is next, or with index -1 of the cell."""

    def step(self) -> AbstractContextManager[None]:
        """Return the block in which to run a statement."""

    def report(self, kind: str, text: str) -> None:
        """Take note of the current statement's error."""


class Kernel:
    """One notebook's run. Its answers end up in `namespace`."""

    def __init__(self, shell: Shell, job: Job, reporter: Reporter) -> None:
        self._shell, self.job, self._reporter = shell, job, reporter
        self.namespace = shell.user_ns
        self.statements: list[Statement] = []
        self._shadows = Shadows(self.namespace)
        self._failure: tuple[str, str] | None = None
        self._line: int | None = None
        self._at_fault: set[ast.stmt] = set()

    def run(self, answers: Collection[str], variables: Collection[str] = ()) -> list[Gap]:
        """Run every cell, and return the gaps in `answers`, of which some are `variables`."""
        self._shell.on_error = self._failed
        for number, source in enumerate(self.job.cells):
            if (number, -1) in self.job.skipped:
                continue
            if number in self.job.places:
                self._run_tests(number, source)
            else:
                self._run_cell(number, _uncommented(source.lstrip("\ufeff")))
        self._shadows.lift(answers, variables)
        needs = Needs(self.statements, self.namespace, answers, variables)
        lacking, chosen = needs.to_salvage()
        if chosen:
            self._salvage(chosen, lacking)
            self._shadows.lift(answers, variables)
        self._shell.on_error = None
        gaps = (gap for name in answers for gap in islice(needs.gaps(name), limits.GAPS))
        return [gap._replace(text=gap.text[: limits.GAP_LENGTH]) for gap in gaps]

    def _run_cell(self, number: int, source: str) -> None:
        found: list[Statement] = []

        def watch(nodes: list[ast.stmt], filename: str) -> Iterator[AbstractContextManager[None]]:
            groups = [parts(self._shell, node, filename) for node in nodes]
            found.extend(statement for group in groups for statement in group)
            for index, (node, group) in enumerate(zip(nodes, groups, strict=True)):
                if (number, index) in self.job.skipped or self._too_late((number, index)):
                    self._failure = _AT_FAULT
                    self._at_fault.update([node] if (number, index) in self.job.skipped else [])
                    return
                yield self._step((number, index), node, group)

        self._reporter.reached((number, -1))
        self._failure, self._line = _AT_FAULT, None
        if not self._too_late((number, -1)):
            self._failure, self._shell.watch = None, watch
            self._shell.run_cell(source, store_history=True)
            close_figures()
        if self._failure and not found:
            found = split(self._shell, source)
            if self._failure[0] == "SyntaxError":
                self._failure = ("SyntaxError", source)
        for statement in found:
            statement.cell = number
            if statement.node is None:
                statement.failure = ("SyntaxError", statement.text)
            elif not (statement.ran or statement.in_own_scope):
                statement.failure = statement.failure or self._failure
        self.statements += found

    def _run_tests(self, number: int, call: str) -> None:
        """Our own call needs no parsing. It still counts as a cell, since tests may read `In`."""
        if self._too_late((number, -1)):
            return
        self._failure = self._line = None
        self._reporter.reached((number, -1))
        with self._reporter.step():
            self._shell.run_test_cell(call, self.job.places[number])
        close_figures()

    def _too_late(self, position: Position) -> bool:
        return self.job.last_run is not None and position > self.job.last_run

    @contextmanager
    def _step(self, position: Position, node: ast.stmt, group: list[Statement]) -> Iterator[None]:
        self._failure, self._line = None, node.lineno
        self._shadows.note(node, (name for statement in group for name in statement.binds))
        self._reporter.reached(position)
        with self._reporter.step():
            yield
        for statement in group:
            statement.ran = not (self._failure or statement.in_own_scope)
            statement.failure = self._failure

    def _salvage(self, chosen: list[Statement], lacking: set[str]) -> None:
        """Run statements again, or for the first time, never replacing what the kernel holds."""
        held = {name: value for name, value in self.namespace.items() if name not in lacking}
        built_in = vars(builtins).keys() - held.keys() - lacking
        for cell, statements in groupby(chosen, key=lambda statement: statement.cell):
            for index, statement in enumerate(statements):
                position = (len(self.job.cells) + cell, index)
                if position in self.job.skipped:
                    statement.failure = _AT_FAULT
                elif statement.node and statement.node not in self._at_fault:
                    statement.in_own_scope = False
                    with self._step(position, statement.node, [statement]):
                        self._execute(statement.node, statement.filename)
                    self.namespace.update(held)
                    for name in built_in.intersection(self.namespace):
                        del self.namespace[name]
        close_figures()

    def _execute(self, node: ast.stmt, filename: str) -> None:
        try:
            with self._shell.compile.extra_flags(_LENIENT):
                code = self._shell.compile(ast.Module([node], []), filename, "exec")
            result = eval(code, self.namespace)
            if code.co_flags & inspect.CO_COROUTINE:
                self._shell.loop_runner(result)
        except BaseException:
            self._shell.showtraceback()

    def _failed(self, error: BaseException) -> None:
        if self._failure:
            return
        syntax = isinstance(error, SyntaxError)
        try:
            text = str(error.msg if isinstance(error, SyntaxError) else error)
        except Exception:
            text = ""
        self._failure = ("SyntaxError" if syntax else type(error).__name__, text)
        line = self._line or getattr(error, "lineno", None)
        where = f"line {line}" if line else ""
        self._reporter.report(type(error).__name__, ": ".join(filter(None, (where, text))))


def close_figures() -> None:
    """Close every figure, as the end of a cell does."""
    if helpers := sys.modules.get("matplotlib._pylab_helpers"):
        helpers.Gcf.destroy_all()


def _uncommented(source: str) -> str:
    """Bring back the code that Colab's .py export comments out along with its magic."""
    if _COLAB_EXPORT not in source:
        return source
    source = _COMMENTED_CELL.sub(lambda cell: "\n" + re.sub(r"(?m)^# ?", "", cell[1]), source)
    return re.sub(r"(?m)^# ( *)%time ", r"\1", source)
