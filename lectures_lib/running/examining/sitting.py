"""Examine one notebook: run it beside the tester, or with tests of its own for their feedback."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import msgspec

from lectures_lib.checking.asserts.feedback import compile_for_feedback
from lectures_lib.checking.asserts.names import settings
from lectures_lib.checking.asserts.outline import Outline, Part, Tested
from lectures_lib.checking.asserts.placing import TEST_CALL
from lectures_lib.checking.judging import Verdict
from lectures_lib.running.examining.examiner import Brief, Examiner
from lectures_lib.running.examining.tester import Outcome, Script
from lectures_lib.running.outcomes import CellError, Gap, Job, Run
from lectures_lib.running.runner import Runner, job_for
from lectures_lib.running.searching import checked_pointers

#: For each of a student's code cells, the code that runs in its place.
Placed = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Sat:
    """A run, with its cells numbered as the student's are. `faults` are those at a test's place."""

    run: Run
    cell_errors: list[CellError]
    faults: dict[str, CellError]
    numbers: list[int]

    def gaps(self, name: str) -> list[Gap]:
        try:
            found = msgspec.convert(self.run.noted.get(("gaps", name), []), list[Gap])
            return [gap._replace(cell=self.numbers[gap.cell]) for gap in found]
        except (msgspec.ValidationError, IndexError):
            return []

    def verdict(self, name: str) -> Verdict | None:
        """Return what the student's process says of a question. It is only ever feedback."""
        match self.run.noted.get(("verdict", name)):
            case [float(score), float(most), str(kind), str(message), pointers]:
                found = checked_pointers(pointers, self.run.job.cells)
                return Verdict(
                    name, score, most, message[:3000], None, kind[:20], None, pointers=found
                )
        if fault := self.faults.get(name):
            return Verdict(name, 0, 0, fault.message, None, fault.kind, None)
        return None


class Exam:
    """The tests of one of an assignment's notebooks. Only the tester gets the `private` files."""

    def __init__(
        self, outline: Outline, part: Part, data: Mapping[str, bytes], private: Mapping[str, bytes]
    ) -> None:
        self.tested = {name: outline.tested[name] for name in part.names("test")}
        self._brief = Brief(Script(self.tested, settings(part)), {**data, **private})
        self._data, self._seeding = data, outline.before_each_cell

    def examine(
        self, runner: Runner, placed: Placed, modules: Mapping[str, bytes] | None = None
    ) -> tuple[dict[tuple[str, int], Outcome], Sat]:
        """Return the outcome of each case that came to an end, by question and position."""
        examiner = Examiner(self._brief)
        answers = {name: tested.answers for name, tested in self.tested.items()}
        job = replace(self._job(placed, modules), examined=answers)
        return examiner.outcomes, self._sat(runner.do(job, examiner), placed)

    def rehearse(
        self,
        runner: Runner,
        placed: Placed,
        tested: Mapping[str, Tested],
        modules: Mapping[str, bytes] | None = None,
        *,
        searches: dict[str, int] | None = None,
        again: Job | None = None,
    ) -> Sat:
        """Run `tested` in the notebook's own process, or do an earlier run's job `again` with them.

        `searches` gives the work to spend on finding the line at fault in each wrong answer.
        """
        job = again or self._job(placed, modules)
        tests, compiled = msgspec.json.encode(tested), compile_for_feedback(tested)
        job = replace(job, examined={}, tests=tests, compiled=compiled, searches=searches or {})
        return self._sat(runner.do(job), placed)

    def _job(self, placed: Placed, modules: Mapping[str, bytes] | None) -> Job:
        cells = [source for sources in placed for source in sources]
        calls = {TEST_CALL.format(name): name for name in self.tested}
        places = {number: calls[cell] for number, cell in enumerate(cells) if cell in calls}
        job = job_for(cells, "", self._data, [], modules)
        return replace(job, places=places, before_each_cell=self._seeding)

    def _sat(self, run: Run, placed: Placed) -> Sat:
        numbers = [number for number, sources in enumerate(placed) for _ in sources]
        errors, faults = [], {}
        for error in run.cell_errors:
            if name := run.job.places.get(error.cell):
                faults[name] = error
            else:
                errors.append(replace(error, cell=numbers[error.cell]))
        return Sat(run, errors, faults, numbers)
