"""Search for the likeliest few edits that make a program pass every trial.

Single edits come first. Those that help become leads, and the search goes on from each lead in
order of promise, until it has a repair or has done its share of work.
"""

import ast
import heapq
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count, pairwise
from math import inf
from statistics import fmean

from lectures_lib.checking.pointing.bench import Bench, Variant
from lectures_lib.checking.pointing.edits import far_edits, near_edits
from lectures_lib.checking.pointing.pairing import complementary, one_step_short, repeated
from lectures_lib.checking.pointing.trees import Edit, Tree, applied
from lectures_lib.checking.pointing.trials import PASSED, RAISED, Reading, Trial
from lectures_lib.checking.pointing.variants import compiled, switched

#: The work that one search may do: about a third of a second's.
WORK = 3_000_000

#: A repair that costs so little more than another is about as likely.
CLOSE = 0.75

_FIRST = -1000.0  # the priority of single edits
_BATCH = 100
_WORK_PER_EDIT = 400  # to make and compile one
_WORK_PER_NODE = 40  # to copy and compile a whole tree
_MOST_EDITS = 3
_MOST_GROUPS = 40
_DEAREST = 4.6  # of the single edits that may be a lead, or displace a pair
_SAMPLE = 8
_REWARD = 14  # the cost that a lead would be forgiven for going from the worst score to the best


@dataclass(frozen=True)
class Lead:
    """Some edits, and how the program does after them on a sample of the trials."""

    edits: tuple[Edit, ...]
    readings: tuple[Reading, ...]
    base: Tree = field(repr=False)  # the tree before the last edit

    @property
    def cost(self) -> float:
        return cost(self.edits)

    @property
    def score(self) -> float:
        return fmean(reading.score for reading in self.readings)


class Search:
    """One search. Afterwards `leads` holds the edits that helped, but were not enough.

    Edits are tried likeliest first, so the first repair ends it, unless its `rivals` are wanted.
    """

    def __init__(
        self,
        bench: Bench,
        tree: Tree,
        trials: Sequence[Trial],
        readings: Sequence[Reading],
        *,
        rivals: bool,
    ) -> None:
        self._bench, self._rivals = bench, rivals
        self._nodes = sum(1 for _ in ast.walk(tree))
        failing = [at for at, reading in enumerate(readings) if reading.score < PASSED]
        passing = [at for at, reading in enumerate(readings) if reading.score == PASSED]
        chosen = _spread(failing, _SAMPLE - min(len(passing), 3)) + _spread(passing, 3)
        self._sample = [trials[at] for at in chosen]
        self._trials = self._sample + [t for at, t in enumerate(trials) if at not in chosen]
        self.start = Lead((), tuple(readings[at] for at in chosen), tree)
        self.leads: list[Lead] = []
        self._behaviours: set[object] = set()
        self._queue: list[tuple[float, int, Iterator[float]]] = []
        self._grouped: dict[tuple[int, ...], tuple[Edit, ...]] = {}
        self._ticket = count()
        self._repairs: list[tuple[Edit, ...]] = []

    def repairs(self, work: float) -> list[tuple[Edit, ...]]:
        """Return the repairs that were found, likeliest first."""
        self._follow(self.start, _FIRST)
        while self._queue and self._bench.work < work:
            priority, ticket, steps = heapq.heappop(self._queue)
            if self._repairs and priority > _FIRST / 2:
                break
            with suppress(StopIteration):
                heapq.heappush(self._queue, (next(steps), ticket, steps))
        return sorted(self._repairs, key=cost)

    def _follow(self, lead: Lead, handicap: float) -> None:
        steps = self._explore(lead, handicap)
        heapq.heappush(self._queue, (handicap + 2, next(self._ticket), steps))

    def _explore(self, lead: Lead, handicap: float) -> Iterator[float]:
        """Try the edits that could follow a lead. After each batch, yield the next's priority."""
        tree = applied(lead.base, lead.edits[-1:])
        trial = self._first_failure(lead, tree)
        if trial is None:
            return
        ((before, seen),) = self._bench.watch(tree, [trial])
        tried: list[tuple[Edit, Reading]] = []
        for listing in (near_edits, far_edits):
            edits = listing(tree, seen)
            self._bench.work += 2 * _WORK_PER_NODE * self._nodes + 30 * len(edits)
            # Most slips are among the likeliest few edits, so those are compiled by themselves.
            first = [0] if lead.edits or listing is far_edits else [0, _BATCH // 5, _BATCH // 2]
            starts = [*first, *range(_BATCH, len(edits), _BATCH), len(edits)]
            for batch in filter(None, (edits[start:end] for start, end in pairwise(starts))):
                yield handicap + batch[0].cost
                if self._repairs and batch[0].cost > self._rivalry:
                    return
                tried += self._try(lead, tree, batch, trial, before)
            if any(len(repair) == len(lead.edits) + 1 for repair in self._repairs):
                return
            if not lead.edits or listing is near_edits:
                self._pair_up(lead, tree, before, trial, tried)
            yield handicap + 4
        if not lead.edits:
            self._follow_blindly(lead, tree, trial, _distinct(tried, before))

    @property
    def _rivalry(self) -> float:
        """An edit that costs no more than this is as good an explanation as the first repair."""
        first = self._repairs[0]
        if len(first) > 1:
            return _DEAREST
        return first[0].cost + CLOSE if self._rivals else -inf

    def _try(
        self, lead: Lead, tree: Tree, edits: list[Edit], trial: Trial, before: Reading
    ) -> Iterator[tuple[Edit, Reading]]:
        self._bench.work += _WORK_PER_NODE * self._nodes + _WORK_PER_EDIT * len(edits)
        for edit, variant in zip(edits, switched(tree, edits), strict=True):
            if variant is None or (self._repairs and lead.cost + edit.cost > self._rivalry):
                continue
            reading = self._bench.run(variant, trial)
            if reading.score == PASSED and self._passes(variant):
                self._repairs.append((*lead.edits, edit))
            elif reading.score > before.score or _got_further(reading, before, edit):
                self._consider(lead, tree, edit, variant)
            yield edit, reading._replace(error=None)

    def _first_failure(self, lead: Lead, tree: Tree) -> Trial | None:
        """Prefer a trial that expects many digits, which an edit will not match by luck."""
        pairs = zip(self._sample, lead.readings, strict=True)
        failing = [trial for trial, reading in pairs if reading.score < PASSED]
        if failing:
            return next((t for t in failing if any(x % 1 for x in t.expected)), failing[0])
        variant = (compiled(tree), -1, -1)
        return next((t for t in self._trials if self._bench.run(variant, t).score < PASSED), None)

    def _passes(self, variant: Variant) -> bool:
        for at, trial in enumerate(self._trials):
            if self._bench.run(variant, trial).score < PASSED:
                self._trials.insert(0, self._trials.pop(at))  # it may well stop the next one too
                return False
        return True

    def _consider(self, lead: Lead, tree: Tree, edit: Edit, variant: Variant) -> None:
        """Make a lead of an edit that helped on one trial, if it helps on the whole."""
        if len(lead.edits) + 1 >= _MOST_EDITS or edit.cost > _DEAREST or self._repairs:
            return
        readings = tuple(self._bench.run(variant, trial) for trial in self._sample)
        new = Lead((*lead.edits, edit), readings, tree)
        behaviour = repr([(r.score, r.numbers, repr(r.error)) for r in readings])
        if new.score < lead.score or behaviour in self._behaviours:
            return
        self._behaviours.add(behaviour)
        self.leads.append(new)
        self._follow(new, new.cost - _REWARD * (new.score - self.start.score))

    def _pair_up(
        self,
        lead: Lead,
        tree: Tree,
        before: Reading,
        trial: Trial,
        tried: list[tuple[Edit, Reading]],
    ) -> None:
        """Try the pairs whose effects would add up, and each likely edit wherever it fits."""
        distinct = _distinct(tried, before)
        edits, results = list(distinct.values()), list(distinct)
        groups = list(repeated([edit for edit, _ in tried]))
        if before.numbers and results:
            found = sorted(set(complementary(results, before.numbers, trial.expected)))
            groups += [(edits[first], edits[second]) for first, second in found]
        untried = [g for g in groups if tuple(map(id, g)) not in self._grouped]
        for group in sorted(untried, key=cost)[:_MOST_GROUPS]:
            self._grouped[tuple(map(id, group))] = group
            self._bench.work += 2 * _WORK_PER_NODE * self._nodes
            with suppress(SyntaxError):
                variant = (compiled(applied(tree, group)), -1, -1)
                if self._bench.run(variant, trial).score == PASSED and self._passes(variant):
                    self._repairs.append((*lead.edits, *group))
                    return

    def _follow_blindly(
        self, start: Lead, tree: Tree, trial: Trial, distinct: dict[tuple[float, ...], Edit]
    ) -> None:
        """A slip can hide the gain from mending another, so follow the likely edits regardless."""
        promising = one_step_short(list(distinct), trial.expected) if distinct else []
        for at, edit in enumerate(distinct.values()):
            self._follow(Lead((edit,), start.readings, tree), edit.cost - 5 * (at in promising))


def _distinct(tried: list[tuple[Edit, Reading]], before: Reading) -> dict[tuple[float, ...], Edit]:
    """Return the first edit to give each new result of the right shape."""
    distinct: dict[tuple[float, ...], Edit] = {}
    for edit, reading in tried:
        if reading.numbers and reading.numbers != before.numbers:
            distinct.setdefault(reading.numbers, edit)
    return distinct


def cost(edits: Sequence[Edit]) -> float:
    return round(sum(edit.cost for edit in edits), 6)


def _got_further(after: Reading, before: Reading, edit: Edit) -> bool:
    """Say whether a likely edit has cured one exception, only to meet another."""
    both = after.score == before.score == RAISED
    return (
        both
        and edit.cost <= 2.1
        and type(after.error) is not type(before.error)
        and not isinstance(after.error, NameError)
    )


def _spread(items: list[int], most: int) -> list[int]:
    """Return no more than `most` items, evenly spaced, from the first to the last."""
    if len(items) <= most:
        return items
    return [items[at * (len(items) - 1) // (most - 1)] for at in range(most)]
