"""What the two ways of starting a student's process share."""

import os
import site
import subprocess
import sys
import sysconfig
from dataclasses import dataclass
from io import RawIOBase
from pathlib import Path
from typing import Any, Literal, Protocol

PACKAGE = Path(__file__).resolve().parents[1]

#: What a process is for: a notebook that is probed, a notebook with test cells, or those tests.
Role = Literal["probed", "examined", "tester"]

#: All the environment that a student's code sees, beside a home in its scratch folder.
ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "JOBLIB_MULTIPROCESSING": "0",
    "MALLOC_ARENA_MAX": "1",
    "MPLBACKEND": "module://lectures_lib.running.jupyter.canvas",
    "MATPLOTLIBRC": os.devnull,
    "PYTHONHASHSEED": "0",
    "PYTHONBREAKPOINT": "0",
    "PYTHONUTF8": "1",
    "PATH": os.defpath,
}
#: What Python needs to start, and Matplotlib to find its list of fonts.
_NEEDED_TO_START = (
    *("HOME", "XDG_CACHE_HOME", "MPLCONFIGDIR", "LD_LIBRARY_PATH", "PYTHONHOME"),
    *(("SYSTEMROOT", "USERPROFILE", "LOCALAPPDATA", "PATH") if os.name == "nt" else ()),
)


@dataclass(frozen=True)
class Child:
    """A student's process, and the judge's ends of its two pipes, neither of which blocks."""

    pid: int
    job: RawIOBase
    messages: RawIOBase

    def close(self) -> None:
        self.job.close()
        self.messages.close()


class Launcher(Protocol):
    """Starts one process at a time, and cleans up even if the judge is killed."""

    folder: Path

    def alive(self) -> bool:
        """Say whether it can still start a process."""

    def start(self, libraries: list[str], role: Role) -> Child:
        """Empty `folder` and start a process in it, with these libraries imported."""

    def stop(self) -> None:
        """Kill that process."""

    def exit_status(self) -> int:
        """Wait until it has ended."""

    def close(self) -> None:
        """Leave no process and no folder."""


def library_folders() -> list[str]:
    """Return the entries of sys.path that hold Python's library or installed packages."""
    stdlib = Path(sysconfig.get_path("stdlib"))
    known = {*map(Path, site.getsitepackages()), stdlib, Path(sys.base_prefix, "DLLs")}
    return [
        str(path)
        for path in map(Path, sys.path)
        if path.is_absolute()
        and (path in known or path.name == "lib-dynload" or any(path.glob("*.dist-info")))
    ]


def start_python(module: str, *arguments: str, **options: Any) -> subprocess.Popen[bytes]:
    """Call `main` of a module of this folder, in a new interpreter with a clean environment.

    It has a session of its own, so that Ctrl-C reaches only the judge.
    """
    path = [*library_folders(), str(PACKAGE.parent)]
    if str(PACKAGE.parent) not in path[:-1]:  # a checkout comes before any installed copy
        path.insert(0, path.pop())
    code = (
        f"import gc, sys; gc.set_threshold(50_000); sys.path[:] = {path!a}; "
        f"from {__package__}.{module} import main; main(*sys.argv[1:])"
    )
    inherited = {name: os.environ[name] for name in _NEEDED_TO_START if name in os.environ}
    return subprocess.Popen(
        [sys.executable, "-s", "-P", "-c", code, *arguments],
        env=ENVIRONMENT | inherited,
        bufsize=0,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        **options,
    )
