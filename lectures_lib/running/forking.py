"""The judge's handle on a fork server."""

import json
import os
import select
import socket
import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from io import FileIO
from pathlib import Path
from typing import Any

from lectures_lib._errors import LecturesError
from lectures_lib.running import preloading, scratch
from lectures_lib.running.launching import Child, Role, start_python
from lectures_lib.running.sandbox import Guards

#: On macOS, system libraries crash in a forked process. Windows cannot fork.
POSSIBLE = sys.platform == "linux"

#: Gives the server's reply to a request, waiting for it if need be.
Reply = Callable[[], Any]

#: Seconds from one child's start to the forking of the next. A new process is slow until it has
#: copied its pages, and slower beside a fork. A tester's server waits for the student's as well.
_PAUSES = {"probed": 0.006, "examined": 0.006, "tester": 0.018}
_PF_EXITING = 0x4
_nurseries: list[socket.socket] = []


@contextmanager
def head_start(notebook: Path) -> Iterator[None]:
    """Import the libraries that a notebook uses in another process, while this one gets ready.

    Fork servers that start in the block are forked from it, so they all share that work. Within
    another such block, that one's process serves.
    """
    if _nurseries or not (POSSIBLE and notebook.is_file()):
        yield
        return
    libraries = preloading.named_in([notebook.read_text("utf-8", "replace")])
    ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    with theirs:
        process = start_python("nursery", *libraries, stdin=theirs, stdout=subprocess.DEVNULL)
    _nurseries.append(ours)
    try:
        yield
    finally:
        _nurseries.pop().close()
        process.terminate()
        process.wait()


def _start_server(theirs: socket.socket) -> subprocess.Popen[bytes] | None:
    """Start a server on a socket, and return its process if it is a child of this one."""
    for nursery in _nurseries:
        with suppress(ConnectionError):
            socket.send_fds(nursery, [os.fsencode(tempfile.gettempdir())], [theirs.fileno()])
            return None
    return start_python("server", tempfile.gettempdir(), stdin=theirs, stdout=subprocess.DEVNULL)


def _is_exiting(pid: int) -> bool:
    """Say whether a process will run no more code, though the kernel is still freeing its pages."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
    except OSError:
        return False
    flags, threads = int(fields[6]), int(fields[17])
    return bool(flags & _PF_EXITING) and threads == 1


class ForkServer:
    """A Launcher whose processes start in milliseconds, with the libraries already imported.

    The server only hands each child its two pipes, so no submission ever enters its memory. It
    forks the next child while one is at work, and buries that one while the judge is marking.
    """

    def __init__(self, guards: Guards | None) -> None:
        self._socket, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        with theirs:
            self._process = _start_server(theirs)
        self._loaded: set[str] = set()
        self._has_no_children = bool(guards and guards.seccomp)
        self._awaited: deque[list[Any]] = deque()
        self._working: Child | None = None
        self._spare: tuple[Reply, Child] | None = None
        self._status: Reply = lambda: 0
        try:
            self.folder = Path(self._ask(guards and asdict(guards))())
        except BaseException:
            self._end()
            raise

    def alive(self) -> bool:
        poll = select.poll()
        poll.register(self._socket, select.POLLHUP)
        return not poll.poll(0)

    def start(self, libraries: list[str], role: Role) -> Child:
        if not (self._has_no_children and self._working and _is_exiting(self._working.pid)):
            self.exit_status()
        if self._spare and not self._loaded.issuperset(libraries):
            (lacking := self._take_spare()).close()
            self._ask(lacking.pid)
        if not self._spare:
            self._order(libraries, role, pause=0)
        self._working = self._take_spare()
        scratch.empty(self.folder)  # only now is the server sure to have finished with it
        self._order([], role, pause=_PAUSES[role])
        return self._working

    def stop(self) -> None:
        assert self._working
        self._status = self._ask(self._working.pid)

    def exit_status(self) -> int:
        return int(self._status())

    def close(self) -> None:
        self._end()
        if self._spare:
            self._spare[1].close()
        scratch.remove(self.folder)

    def _order(self, libraries: list[str], role: Role, *, pause: float) -> None:
        """Ask for a spare process. Its id comes in the reply."""
        (job_out, job_in), (messages_out, messages_in) = os.pipe(), os.pipe()
        os.set_blocking(job_in, False)
        os.set_blocking(messages_out, False)
        child = Child(0, FileIO(job_in, "w"), FileIO(messages_out, "r"))
        self._loaded.update(libraries)
        try:
            self._spare = self._ask([libraries, role, pause], job_out, messages_in), child
        finally:
            os.close(job_out)
            os.close(messages_in)

    def _take_spare(self) -> Child:
        assert self._spare
        pid, child = self._spare
        child, self._spare = replace(child, pid=pid()), None
        return child

    def _end(self) -> None:
        with self._socket, suppress(OSError):
            self._socket.shutdown(socket.SHUT_WR)
            while self._socket.recv(2**16):
                pass
        if self._process:
            self._process.wait()

    def _ask(self, request: object, *descriptors: int) -> Reply:
        """Send a request, without waiting. Replies come in the order of their requests."""
        with suppress(ConnectionError):  # reported when the reply fails to come
            socket.send_fds(self._socket, [json.dumps(request).encode()], descriptors)
        self._awaited.append(slot := list[Any]())

        def reply() -> Any:
            while not slot:
                answer = self._receive()
                self._awaited.popleft().append(answer)
            return slot[0]

        return reply

    def _receive(self) -> Any:
        try:
            reply = self._socket.recv(2**16)
        except ConnectionError:
            reply = b""
        if not reply:
            raise LecturesError("The process that starts students' code was killed. Run again.")
        answer = json.loads(reply)
        if isinstance(answer, dict):
            raise LecturesError(answer["error"])
        return answer
