"""The student's process: run the cells, then the probes, reporting each step before it is taken."""

import gc
import marshal
import mmap
import os
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import IO, Any, NoReturn

from lectures_lib.checking.chance import repeatable
from lectures_lib.checking.probing import observe
from lectures_lib.checking.questions import read_questions
from lectures_lib.checking.session import silence
from lectures_lib.running import limits, lone_arrays, preloading, scratch, wire
from lectures_lib.running.examining.serving import in_this_process, over_the_wire
from lectures_lib.running.examining.tester import examine
from lectures_lib.running.jupyter import recorder, stand_ins
from lectures_lib.running.jupyter.kernel import Kernel, close_figures
from lectures_lib.running.jupyter.shell import Shell, start_shell
from lectures_lib.running.launching import ENVIRONMENT
from lectures_lib.running.outcomes import ARRAY_AS_NUMBER, Job, Position, errors_in
from lectures_lib.running.pristine import Pristine
from lectures_lib.running.searching import search_here


def main(*libraries: str) -> NoReturn:
    """Be a student's process that was started afresh, with its pipes as standard streams."""
    job, messages = os.dup(0), os.dup(1)
    os.dup2(2, 1)
    preloading.load(libraries)
    prepare(Path.cwd())
    work(job, messages, Path.cwd(), confine=lambda: None)


def prepare(folder: Path) -> None:
    """Do what is the same for every submission."""
    stand_ins.install()
    silence()
    home = dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), str(folder))
    windows = {name: os.environ[name] for name in ("SYSTEMROOT", "PATH") if os.name == "nt"}
    os.environ.clear()
    os.environ.update(ENVIRONMENT | home | windows)
    sys.argv[:] = [""]
    warnings.simplefilter("ignore")
    gc.set_threshold(20_000)  # one figure makes more objects than the usual 700
    start_shell()


def work(job_pipe: int, pipe: int, folder: Path, *, confine: Callable[[], object]) -> NoReturn:
    """Do the job that arrives on one pipe, and report on the other."""
    try:
        null = os.open(os.devnull, os.O_RDWR)
        for stream in (0, 1, 2):
            os.dup2(null, stream)
        os.close(null)
        confine()
        sys.dont_write_bytecode = True
        sys.path.append("")  # last, so that no student's file hides a library
        os.write(pipe, wire.encode("ready"))
        source = os.fdopen(job_pipe, "rb")
        fields = marshal.load(source)
        os.chdir(folder)  # code outside the sandbox may have replaced it since the fork
        for name, content in fields["data"].items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        if "script" in fields:
            examine(fields, source, os.fdopen(pipe, "wb"), folder)
        session = _Session(Job(**fields), pipe, folder)
        session.expect_tests(source)
    except Exception as error:
        os.write(pipe, wire.encode("broken", f"{type(error).__name__}: {error}"))
        os._exit(1)
    session.run()


class _Session:
    def __init__(self, job: Job, pipe: int, folder: Path) -> None:
        self.job, self.pipe, self.folder = job, os.fdopen(pipe, "wb", closefd=False), folder
        self.kernel = Kernel(Shell.instance(), job, self)
        self.questions, _ = read_questions(job.public_source)
        self.pid = os.getpid()
        self.errors = 0
        modules = [x.decode(errors="replace") for name, x in job.data.items() if name[-3:] == ".py"]
        self.pristine = Pristine([*job.cells, *modules])

    def expect_tests(self, source: IO[bytes]) -> None:
        """Say what happens at a test's place. Only the tester has more to send after the job."""
        shell, namespace = Shell.instance(), self.kernel.namespace
        if self.job.examined:
            shell.run_tests = over_the_wire(self.kernel, source, self.pipe, self.folder, self.send)
        else:
            source.close()
        if self.job.tests:
            shell.run_tests = in_this_process(self.kernel, self.send)
        if seeding := self.job.before_each_cell:
            shell.events.register("pre_run_cell", lambda _: exec(seeding, namespace))

    def run(self) -> NoReturn:
        with repeatable(0, {}, restore=False):
            variables = {name for name, one in self.questions.items() if one.is_variable}
            gaps = self.kernel.run(self.questions, variables)
        self.send("probing", gaps)
        for name, seed in self.job.probes:
            self.send("observed", self.probe(name, seed))
        self.send("done", preloading.imported())
        os._exit(0)

    def probe(self, name: str, seed: int) -> Any:
        if name == recorder.PROBE:
            return recorder.outputs()
        with self.step():
            try:
                observed = self.observe(name, seed)
                if any(error == "FileNotFoundError" for error, _ in errors_in(observed)):
                    with chdir(self.folder):  # the notebook may have left the data behind
                        observed = self.observe(name, seed)
                question = self.questions[name]
                lone = any(ARRAY_AS_NUMBER.search(x) for _, x in errors_in(observed))
                if lone and not question.is_variable:
                    function = self.kernel.namespace[name]
                    observed["lone_array"] = lone_arrays.to_blame(question, function, seed)
            except BaseException as error:
                self.pristine.restore_essentials()
                self.give_up("memory" if isinstance(error, MemoryError) else "crash")
        close_figures()
        return observed

    def observe(self, name: str, seed: int) -> Any:
        self.pristine.restore_everything()
        if name in self.job.searches:
            return search_here(self.job, self.questions[name], self.kernel.namespace)
        return observe(self.questions[name], self.kernel.namespace, seed, restore=False)

    def reached(self, position: Position) -> None:
        self.send("statement", *position)

    @contextmanager
    def step(self) -> Iterator[None]:
        """Run a student's code. If it leaves too little for later steps, it is the one at fault."""
        stand_ins.refill_input()
        yield
        self.pristine.restore_essentials()
        if threading.active_count() > limits.THREADS:
            self.give_up("threads")
        try:
            mmap.mmap(-1, 128 * limits.MB).close()
        except (OSError, MemoryError):
            self.give_up("memory")
        if scratch.overfull(self.folder, allowance=self.job.data_size):
            self.give_up("disk")

    def report(self, kind: str, text: str) -> None:
        self.pristine.restore_essentials()
        self.errors += 1
        if self.errors <= limits.CELL_ERRORS:
            self.send("error", kind, text[: limits.ERROR_LENGTH])

    def give_up(self, kind: str) -> NoReturn:
        self.send("fault", kind)
        os._exit(1)

    def send(self, *message: object) -> None:
        if os.getpid() != self.pid:  # without the sandbox, a student's fork ends up here too
            os._exit(0)
        self.pipe.write(wire.encode(*message))
        self.pipe.flush()
