"""Once marks are fixed, run a notebook again to find the lines at fault in its wrong answers.

The search has a process of its own, so whatever becomes of it, no mark changes.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, replace
from typing import Any

import msgspec

from lectures_lib.checking.judging import Verdict
from lectures_lib.checking.pointing.answers import point, work_for
from lectures_lib.checking.pointing.isolation import contained
from lectures_lib.checking.pointing.pointer import SLIPS, Pointer
from lectures_lib.checking.probing import VISIBLE_SEEDS
from lectures_lib.checking.questions import Question
from lectures_lib.checking.sheets import Case, Sheet
from lectures_lib.running.outcomes import Job, Run
from lectures_lib.running.runner import Runner


def find_pointers(
    runner: Runner,
    run: Run,
    verdicts: Iterable[tuple[Question, Verdict]],
    sheet: Callable[[str, int], Sheet],
) -> dict[str, tuple[Pointer, ...]]:
    """Search a run's wrong answers. Their process is given only what a student's copy holds."""

    def cases(name: str) -> dict[int, list[list[dict[str, Any]]]]:
        groups = {seed: sheet(name, seed).cases for seed in VISIBLE_SEEDS}
        return {seed: [list(map(vars, group)) for group in groups[seed]] for seed in groups}

    searches = {
        question.name: (work, bool(verdict.mistake), cases(question.name))
        for question, verdict in verdicts
        if (work := work_for(question, verdict))
    }
    job = replace(run.job, probes=[(name, 0) for name in searches], searches=searches)
    replies = runner.do(job).observations if searches else []
    return {
        name: checked_pointers(reply, job.cells)
        for name, reply in zip(searches, replies, strict=True)
    }


def search_here(job: Job, question: Question, namespace: dict[str, Any]) -> list[dict[str, Any]]:
    """Do one of a job's searches, in the student's process."""
    work, hinted, recorded = job.searches[question.name]
    cases = {
        seed: [[Case(**case) for case in group] for group in groups]
        for seed, groups in recorded.items()
    }
    found = contained(lambda: point(question, namespace, cases, work, hinted=hinted))
    return list(map(asdict, found))


def checked_pointers(reply: object, cells: Sequence[str]) -> tuple[Pointer, ...]:
    """Return those pointers of a reply that are at the student's own lines. It is not trusted."""
    try:
        pointers = msgspec.convert(reply, list[Pointer])[:2]
    except msgspec.ValidationError:
        return ()
    lines = {line.strip() for cell in cells for line in cell.splitlines()}
    return tuple(
        pointer
        for pointer in pointers
        if pointer.line in lines
        and pointer.kind in SLIPS
        and 0 <= pointer.start < pointer.end <= len(pointer.line) <= 2000
        and 0 < pointer.number < 10**6
        and len(pointer.values) <= 400
        and pointer.values.isprintable()
    )
