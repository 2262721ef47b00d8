"""Run submissions one after another, each attempt in a process of its own."""

import re
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Self

from lectures_lib._errors import LecturesError
from lectures_lib.running import forking, limits, preloading
from lectures_lib.running.channel import Channel
from lectures_lib.running.examining.examiner import Examiner
from lectures_lib.running.launching import Launcher
from lectures_lib.running.meter import Meter
from lectures_lib.running.outcomes import Job, Run
from lectures_lib.running.resuming import resume
from lectures_lib.running.sandbox import Guards, choose_guards
from lectures_lib.running.spawning import Spawner
from lectures_lib.running.supervising import Attempt, supervise

#: `check` is silent in grading, and its packed cases are most of a notebook's text.
_PACKED_CHECKS = re.compile(r"""(load_checks\("[^"\n]*", ")[A-Za-z0-9+/=]+""")
_TESTERS_USER = "daemon"


class Runner:
    """Runs one submission at a time. Use it in a `with` block, and one to a thread.

    `timeout` is the seconds for one cell or one question. No code in the sandbox can read
    the `hidden` paths. With `user`, root runs the code as that Unix user, under every other guard
    that the kernel offers, less Landlock if `sandbox` is false.
    """

    def __init__(
        self,
        *,
        sandbox: bool,
        timeout: float,
        hidden: Sequence[Path] = (),
        user: str | None = None,
    ) -> None:
        if not 0 < timeout < float("inf"):
            raise LecturesError(f"The timeout must be a positive number of seconds, not {timeout}.")
        self._timeout = timeout
        self._guards = choose_guards(sandbox=sandbox, hidden=hidden, user=user)
        self._launcher: Launcher | None = None
        self._testers: Launcher | None = None
        self._last_imported: list[str] = []

    @property
    def protections(self) -> list[str]:
        """The protections that are on."""
        return ["separate process", "limits", *(self._guards.names if self._guards else [])]

    def __enter__(self) -> Self:
        self._started()
        return self

    def __exit__(self, *exception: object) -> None:
        launchers, self._launcher, self._testers = (self._launcher, self._testers), None, None
        for launcher in filter(None, launchers):
            launcher.close()

    def run(
        self,
        cells: Sequence[str],
        public_source: str,
        data: Mapping[str, bytes],
        probes: Sequence[tuple[str, int]],
        modules: Mapping[str, bytes] | None = None,
    ) -> Run:
        """Run the cells, then observe each (question, seed) of `probes`.

        `modules` are the student's own .py files, by their paths from the notebook's folder.
        """
        return self.do(job_for(cells, public_source, data, probes, modules))

    def do(self, job: Job, examiner: Examiner | None = None) -> Run:
        """Run a job, in as many attempts as its faults call for."""
        return resume(job, partial(self._attempt, examiner=examiner), timeout=self._timeout)

    def _started(self) -> Launcher:
        if not all(launcher.alive() for launcher in filter(None, (self._launcher, self._testers))):
            self.__exit__()
        if self._launcher is None:
            self._launcher = _launcher(self._guards)
        return self._launcher

    def _started_for_tests(self) -> Launcher:
        """Tests have a folder of their own and, where students' code has a user, another user."""
        if self._testers is None:
            guards = self._guards
            if guards and guards.user:
                guards = replace(guards, user=_TESTERS_USER)
            self._testers = _launcher(guards)
        return self._testers

    def _attempt(self, job: Job, attempt: Attempt, examiner: Examiner | None = None) -> None:
        launcher = self._started()
        libraries = [*preloading.named_in([*job.cells, job.public_source]), *self._last_imported]
        longest = limits.PEER_MESSAGE_SIZE if examiner else limits.MESSAGE_SIZE
        child = launcher.start(libraries, "examined" if job.places else "probed")
        timeout = self._timeout
        with Channel(child, longest) as student, ExitStack() as stack:
            stack.callback(launcher.stop)
            if examiner:
                sitting = examiner.sitting(self._started_for_tests(), job.cells, timeout)
                relay = stack.enter_context(sitting).relay
            student.give(vars(job))
            meter = Meter(child.pid, launcher.folder, timeout=timeout, allowance=job.data_size)
            lines = student.lines(meter)
            supervise(relay(lines, student) if examiner else lines, meter, job, attempt)
        if attempt.fault:
            attempt.exit_status = launcher.exit_status()
        if forking.POSSIBLE:  # only a fork server can import something once for all
            self._last_imported = [x for x in preloading.LIBRARIES if x in attempt.imported]


def _launcher(guards: Guards | None) -> Launcher:
    return forking.ForkServer(guards) if forking.POSSIBLE else Spawner()


def job_for(
    cells: Sequence[str],
    public_source: str,
    data: Mapping[str, bytes],
    probes: Sequence[tuple[str, int]],
    modules: Mapping[str, bytes] | None,
) -> Job:
    sources = [_PACKED_CHECKS.sub(r"\1", str(cell)) for cell in cells]
    asked = [(str(question), int(seed)) for question, seed in probes]
    beside = {name: text for name, text in (modules or {}).items() if _is_module(name, data)}
    return Job(sources, str(public_source), {**beside, **data}, asked, set(), None)


def _is_module(name: str, data: Mapping[str, bytes]) -> bool:
    """Say whether a file can be imported, and so lies inside the folder, clear of the data."""
    parts = name.removesuffix(".py").split("/")
    plain = all(re.fullmatch(r"\w[\w -]{0,59}", part) for part in parts)
    return name.endswith(".py") and plain and parts[0] not in data
