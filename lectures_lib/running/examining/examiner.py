"""The judge's part: start a tester for each attempt, and carry lines between the two processes."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

import msgspec

from lectures_lib.checking.asserts.trying import compile_all
from lectures_lib.running import limits, preloading, wire
from lectures_lib.running.channel import Channel, Stopped
from lectures_lib.running.examining.link import PEER
from lectures_lib.running.examining.tester import USES_FILES, Outcome, Script, for_handles
from lectures_lib.running.launching import Launcher
from lectures_lib.running.meter import Meter


class Brief:
    """What every tester of one notebook is given. It gets the files only if it may need them."""

    def __init__(self, script: Script, files: Mapping[str, bytes]) -> None:
        settings = script.settings.values()
        sources = [case.source for one in script.tested.values() for case in one.cases]
        sources += {text for one in settings for text in (*one.trusted.values(), *one.stars)}
        needed = any(map(USES_FILES.search, sources)) or any(n[-3:] == ".py" for n in files)
        data = dict(files) if needed else {}
        compiled = compile_all(script.tested, for_handles)
        self.job = {"script": msgspec.json.encode(script), "compiled": compiled, "data": data}
        self.data_size = sum(map(len, data.values()))
        self.libraries = preloading.named_in(sources)


@dataclass
class Examiner:
    """One submission's examination. A case's first outcome stands, however many attempts follow."""

    brief: Brief
    outcomes: dict[tuple[str, int], Outcome] = field(default_factory=dict)

    @contextmanager
    def sitting(
        self, launcher: Launcher, cells: Sequence[str], timeout: float
    ) -> Iterator["_Sitting"]:
        """Start a tester, and end it afterwards."""
        child, allowance = launcher.start(self.brief.libraries, "tester"), self.brief.data_size
        with Channel(child, limits.PEER_MESSAGE_SIZE) as tester:
            try:
                mentions = set(re.findall(r"\w+", " ".join(cells)))
                tester.give(self.brief.job | {"mentions": mentions})
                meter = Meter(child.pid, launcher.folder, timeout=timeout, allowance=allowance)
                yield _Sitting(self.outcomes, tester.lines(meter), tester, meter)
            finally:
                launcher.stop()


@dataclass(frozen=True)
class _Sitting:
    outcomes: dict[tuple[str, int], Outcome]
    lines: Iterator[bytes]
    tester: Channel
    meter: Meter

    def relay(self, lines: Iterator[bytes], student: Channel) -> Iterator[bytes]:
        """Yield the student's lines that are for the judge, and have the others answered."""
        for line in lines:
            if not line.startswith(PEER):
                yield line
                continue
            self.tester.say(line + b"\n")
            student.say(self._reply() + b"\n")

    def _reply(self) -> bytes:
        for line in self.lines:
            if line.startswith(PEER):
                return line
            match wire.decode(line):
                case ["tried", name, index, outcome]:
                    self.outcomes.setdefault((name, index), Outcome(**outcome))
                    self.meter.start_step()
        raise Stopped("crash")
