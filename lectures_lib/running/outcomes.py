"""What goes to the student's process, and what comes of it."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

#: A cell's index, and a statement's index within it. Statement −1 is the parsing of the cell.
#: Salvage goes through the cells again, numbering them on from the last.
Position = tuple[int, int]
FaultKind = Literal["timeout", "crash", "memory", "disk", "threads", "too_large", "rubbish"]
#: NumPy's words for an array where a number should be.
ARRAY_AS_NUMBER = re.compile(r"only 0-dimensional arrays can|array element with a sequence\.$")


@dataclass(frozen=True)
class Job:
    """The work for one process. It holds nothing that the student may not see.

    `data` is the files for its folder. A cell ends at a `skipped` statement, and what comes after
    `last_run` is left to salvage. A question in `searches` is searched, and not probed.
    `places` are the cells that stand for a question's tests. There it tries `tests` of its own,
    which come `compiled`, or is `examined` by the tester: that holds each question's answers.
    """

    cells: list[str]
    public_source: str
    data: dict[str, bytes]
    probes: list[tuple[str, int]]
    skipped: set[Position]
    last_run: Position | None
    searches: dict[str, Any] = field(default_factory=dict)
    places: dict[int, str] = field(default_factory=dict)
    examined: dict[str, tuple[str, ...]] = field(default_factory=dict)
    tests: bytes = b""
    compiled: dict[str, Any] = field(default_factory=dict)
    before_each_cell: str = ""

    @property
    def data_size(self) -> int:
        return sum(map(len, self.data.values()))

    def up_to(self, questions: Collection[str]) -> "Job":
        """Return the job without the cells after the last place of these questions."""
        last = max(number for number, name in self.places.items() if name in questions)
        return replace(self, cells=self.cells[: last + 1])


@dataclass(frozen=True)
class Fault:
    """Why a probe has no observation. The message is a sentence for the student."""

    kind: FaultKind
    message: str


@dataclass(frozen=True)
class CellError:
    """A statement that failed. `kind` is an exception's name, or a Fault's kind."""

    cell: int
    kind: str
    message: str

    def __str__(self) -> str:
        return f"Code cell {self.cell + 1} failed ({self.kind}): {self.message}"


class Gap(NamedTuple):
    """A name that an answer relies on, and that may not hold what it held for the student.

    - "undefined": the statement that would have set it did not run, for the error `kind`, `text`;
    - "stale": likewise, but it has a value from before;
    - "replaced": the notebook defines it, but then takes it from the library `text`.

    For a syntax error, `text` is the code. Two kinds are no exception's name: LIMIT and PROGRAM.
    """

    question: str
    name: str
    state: str
    cell: int
    kind: str
    text: str


#: A Gap's kind where the statement passed a limit, and where it needs another program to run.
LIMIT, PROGRAM = "limit", "program"


@dataclass(frozen=True)
class Run:
    """One observation, or Fault, for each probe; and what failed in the cells.

    `job` is as it was last tried, so a second run need not wait for the same faults.
    """

    observations: list[object | Fault]
    cell_errors: list[CellError]
    gaps: list[Gap]
    job: Job
    noted: dict[tuple[str, str], object] = field(default_factory=dict)


def errors_in(observed: object) -> Iterator[tuple[str, str]]:
    """Yield the name and text of each exception in an observation, which may be of any form."""
    groups = observed.get("groups") if isinstance(observed, dict) else None
    for group in groups if isinstance(groups, list) else []:
        for outcome in group if isinstance(group, list) else []:
            match outcome:
                case {"error": str(kind), "text": str(text)}:
                    yield kind, text
