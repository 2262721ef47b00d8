"""Mark on this machine, in a process for each job, while this one reads and saves files.

Judging is Python and NumPy on small arrays, so threads would queue for the interpreter's lock.
"""

import multiprocessing
import os
import signal
import threading
from collections.abc import Generator, Iterable
from contextlib import suppress
from itertools import islice
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from queue import SimpleQueue
from typing import Any

from lectures_lib._errors import LecturesError
from lectures_lib.grading.marker import Marker, Marks, Paper, Task
from lectures_lib.grading.searcher import Found
from lectures_lib.running import forking

_GRACE = 10  # seconds for a worker to stop its sandbox and remove its scratch folder


def mark_here(paper: Paper, tasks: Iterable[Task], jobs: int) -> Generator[Marks]:
    """Yield each task's marks as they arrive, taking tasks only as fast as they are marked."""
    if jobs == 1 and not forking.POSSIBLE:
        with Marker(paper) as marker:
            yield from map(marker.mark, tasks)
        return
    # A forked worker need not import NumPy again.
    context: Any = multiprocessing.get_context("fork" if forking.POSSIBLE else "spawn")
    workers: list[tuple[BaseProcess, Connection]] = []
    busy: list[tuple[Connection, str]] = []
    # A lone worker has its next task to hand. Among several, it might wait behind a slow one.
    room = max(jobs, 2)
    untold: dict[Connection, Found] = {}  # what other workers' searches have found
    try:
        for task in tasks:
            marks = None
            if len(workers) < jobs:
                pipe, theirs = context.Pipe()
                worker = context.Process(target=_serve, args=(paper, theirs))
                worker.start()
                theirs.close()
                workers.append((worker, pipe))
            elif len(busy) == room:
                pipe, marks = _next_marks(busy, untold)
            busy.append((pipe, task.student))
            with suppress(ConnectionError):  # reported when its marks fail to come
                pipe.send((task, untold.get(pipe, {})))
            untold[pipe] = {}
            if marks is not None:
                yield marks
        while busy:
            yield _next_marks(busy, untold)[1]
    finally:
        for worker, _ in workers:
            worker.terminate()
        for worker, pipe in workers:
            worker.join(_GRACE)
            worker.kill()
            worker.join()
            pipe.close()


def _next_marks(
    busy: list[tuple[Connection, str]], untold: dict[Connection, Found]
) -> tuple[Connection, Marks]:
    ready = wait({pipe for pipe, _ in busy})
    pipe, student = busy.pop(next(at for at, (pipe, _) in enumerate(busy) if pipe in ready))
    try:
        reply, found = pipe.recv()
    except (EOFError, ConnectionError):
        raise LecturesError(
            f"The process marking {student!r} was killed, perhaps for lack of memory. "
            "Run the same command again to carry on, with fewer --jobs if it recurs."
        ) from None
    if isinstance(reply, Exception):
        raise reply
    for other in untold.keys() - {pipe}:
        untold[other] |= found
    return pipe, reply


def _serve(paper: Paper, pipe: Connection) -> None:
    # Ctrl-C is for the parent to act on. SIG_IGN would be inherited by the students' processes.
    signal.signal(signal.SIGINT, lambda *_: None)
    signal.signal(signal.SIGTERM, _stop)
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    tasks: SimpleQueue[tuple[Task, Found]] = SimpleQueue()
    threading.Thread(target=_receive, args=(pipe, tasks), daemon=True).start()
    with suppress(ConnectionError), Marker(paper) as marker:
        while True:
            task, found = tasks.get()
            marker.found |= found
            known = len(marker.found)
            reply: Marks | Exception
            try:
                reply = marker.mark(task)
            except (LecturesError, OSError) as error:
                reply = error
            pipe.send((reply, dict(islice(marker.found.items(), known, None))))


def _receive(pipe: Connection, tasks: SimpleQueue) -> None:
    """Keep reading, so that a long task and long marks never wait for each other."""
    try:
        with suppress(EOFError, ConnectionError):
            while True:
                tasks.put(pipe.recv())
    finally:
        os.kill(os.getpid(), signal.SIGTERM)


def _stop(*_: object) -> None:
    signal.signal(signal.SIGTERM, lambda *_: None)  # a second signal must not cut the tidying short
    raise SystemExit


def _stop_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os.kill(os.getpid(), signal.SIGTERM)
