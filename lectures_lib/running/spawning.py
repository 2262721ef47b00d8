"""Start each student's process as a new interpreter: slow, but it needs no fork."""

import socket
import subprocess
import tempfile
import threading
from contextlib import suppress
from io import RawIOBase
from pathlib import Path
from typing import Any, Literal

from lectures_lib._errors import LecturesError
from lectures_lib.running import janitor, scratch
from lectures_lib.running.launching import Child, Role, start_python

_PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}


class Spawner:
    """A Launcher for any system. It has no sandbox."""

    def __init__(self) -> None:
        self._janitor = start_python("janitor", tempfile.gettempdir(), **_PIPES)
        assert self._janitor.stdin and self._janitor.stdout
        self._to_janitor = self._janitor.stdin
        with self._janitor.stdout as reply:
            self.folder = Path(reply.readline().decode().rstrip("\r\n"))
        if not self.folder.name.startswith(scratch.PREFIX):
            self._to_janitor.close()
            self._janitor.wait()
            raise LecturesError(f"No scratch folder could be made in {tempfile.gettempdir()}.")

    def alive(self) -> bool:
        return self._janitor.poll() is None

    def start(self, libraries: list[str], role: Role) -> Child:
        scratch.empty(self.folder)
        self._process = start_python("worker", *libraries, cwd=self.folder, **_PIPES)
        assert self._process.stdin and self._process.stdout
        self._tell_janitor(self._process.pid)
        job, messages = _as_socket(self._process.stdin, "w"), _as_socket(self._process.stdout, "r")
        return Child(self._process.pid, job, messages)

    def stop(self) -> None:
        janitor.kill_family(self._process.pid)
        self._tell_janitor(0)
        self._process.wait()

    def exit_status(self) -> int:
        return self._process.returncode

    def close(self) -> None:
        self._to_janitor.close()
        self._janitor.wait()
        scratch.remove(self.folder)

    def _tell_janitor(self, pid: int) -> None:
        with suppress(OSError):
            self._to_janitor.write(b"%d\n" % pid)


def _as_socket(pipe: Any, mode: Literal["r", "w"]) -> RawIOBase:
    """Join a pipe to a socket by a thread, since Windows cannot wait on a pipe with a timeout."""
    near, far = socket.socketpair()

    def carry() -> None:
        with suppress(OSError), far, pipe:
            while chunk := pipe.read(2**16) if mode == "r" else far.recv(2**16):
                while chunk:
                    chunk = chunk[far.send(chunk) if mode == "r" else pipe.write(chunk) :]

    threading.Thread(target=carry, daemon=True).start()
    with near:
        near.setblocking(False)
        return near.makefile("rb" if mode == "r" else "wb", buffering=0)
