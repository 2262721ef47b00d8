"""The fork server: it imports the libraries once, then forks and kills processes on request.

When the judge's end of the socket closes, for whatever reason, it cleans up and exits.
"""

import json
import os
import select
import signal
import socket
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from lectures_lib._errors import LecturesError
from lectures_lib.running import janitor, preloading, scratch, warming, worker
from lectures_lib.running.launching import Role
from lectures_lib.running.sandbox import Guards
from lectures_lib.running.sandbox.confining import Sandbox


def main(temporary: str) -> NoReturn:
    """Serve the judge on the socket that is standard input."""
    judge = socket.socket(fileno=os.dup(0))
    for stop in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, signal.default_int_handler)
    with suppress(ConnectionError, EOFError, KeyboardInterrupt):
        try:
            guards = (asked := _receive(judge)[0]) and Guards(**asked)
            folder = Path(tempfile.mkdtemp(prefix=scratch.PREFIX, dir=temporary)).resolve()
            try:
                _serve(judge, folder, guards)
            finally:
                scratch.remove(folder)
        except (LecturesError, OSError) as error:
            judge.send(json.dumps({"error": f"Students' code cannot be run: {error}"}).encode())
    os._exit(0)  # tearing the libraries down would keep the judge waiting


def _serve(judge: socket.socket, folder: Path, guards: Guards | None) -> NoReturn:
    os.chdir(folder)
    confine = Sandbox(guards, folder).enter if guards else os.setsid
    judge.send(json.dumps(str(folder)).encode())
    preloading.load(preloading.USUAL)
    worker.prepare(folder)
    children: set[int] = set()

    def kill(pid: int) -> int:
        children.remove(pid)
        if not (guards and guards.seccomp):  # it may have started others
            janitor.kill_family(pid)
        os.kill(pid, signal.SIGKILL)
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])

    try:
        while True:
            match _receive(judge):
                case int(pid), []:
                    reply = kill(pid)
                case [modules, role, pause], [job, messages]:
                    preloading.load(modules)
                    warming.warm(role)
                    select.select([judge], [], [], pause)
                    children.add(reply := _fork(judge, job, messages, folder, confine, role))
            judge.send(json.dumps(reply).encode())
    finally:
        for pid in list(children):
            kill(pid)


def _fork(
    judge: socket.socket,
    job: int,
    messages: int,
    folder: Path,
    confine: Callable[[], object],
    role: Role,
) -> int:
    if (pid := os.fork()) == 0:
        try:
            judge.close()
            for stop in (signal.SIGTERM, signal.SIGHUP):
                signal.signal(stop, signal.SIG_DFL)
            warming.limber_up(role)
            worker.work(job, messages, folder, confine=confine)
        finally:
            os._exit(1)
    os.close(job)
    os.close(messages)
    return pid


def _receive(judge: socket.socket) -> tuple:
    request, descriptors, _, _ = socket.recv_fds(judge, 2**20, 2)
    if not request:
        raise EOFError
    return json.loads(request), descriptors
