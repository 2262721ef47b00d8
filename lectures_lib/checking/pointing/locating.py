"""Weigh the evidence, and choose at most two places to point at."""

import ast
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from lectures_lib.checking.pointing import evidence
from lectures_lib.checking.pointing.bench import Bench
from lectures_lib.checking.pointing.evidence import Finding
from lectures_lib.checking.pointing.metering import Refused, Spent
from lectures_lib.checking.pointing.pointer import Pointer
from lectures_lib.checking.pointing.program import Program, read_program
from lectures_lib.checking.pointing.search import CLOSE, WORK, Lead, Search, cost
from lectures_lib.checking.pointing.trees import Edit, Tree
from lectures_lib.checking.pointing.trials import PASSED, Reading, Trial
from lectures_lib.checking.pointing.variants import compiled

_FAR_FETCHED = 6


def locate(
    names: list[str],
    namespace: Mapping[str, Any],
    trials: Sequence[Trial],
    work: int,
    *,
    hinted: bool = False,
) -> list[Pointer]:
    """Return where the definitions of `names` go wrong. This runs edited code: see `isolation`.

    A doubtful line would only blur the hint of a mistake that is `hinted` already, so is not given.
    """
    program = read_program(names, namespace)
    if program is None or _returns_a_constant(program.tree):
        return []
    first_on_line: dict[int, Finding] = {}
    for finding in _findings(program, trials, work, hinted):
        first_on_line.setdefault(finding.node.lineno, finding)
    pointers = (_pointer(program, finding) for finding in first_on_line.values())
    return list(filter(None, pointers))[:2]


def _returns_a_constant(tree: Tree) -> bool:
    """A placeholder such as `return 0` holds no slip to find."""
    match tree.body:
        case [ast.FunctionDef(args=ast.arguments(args=[_, *_]) | ast.arguments(vararg=ast.arg()))]:
            return not any(isinstance(node, ast.Name) for node in ast.walk(tree))
    return False


def _findings(
    program: Program, trials: Sequence[Trial], work: int, hinted: bool
) -> Iterable[Finding]:
    tree, bench, code = program.tree, Bench(program), compiled(program.tree)
    readings = [bench.calibrate(code, trial) for trial in trials if bench.work < WORK / 2]
    if any(isinstance(reading.error, Refused) for reading in readings):
        return []
    if all(reading.score == PASSED for reading in readings):
        return list(evidence.lasting_state(program))[:1] if len(readings) == len(trials) else []
    bench.weigh_libraries(code, trials[0])
    stoppage = next(_stoppages(tree, bench, trials, readings), None)
    search = Search(bench, tree, trials, readings, rivals=hinted or bool(stoppage))
    repairs = search.repairs(bench.work + work)
    first = next(reading for reading in readings if reading.score < PASSED)
    if stoppage and (first.error or not repairs):
        return _with_cause(stoppage, repairs, tree)
    if repairs:
        edits = [edit for edit in repairs[0] if not _could_be_anywhere(edit)] or repairs[0]
        return [] if hinted and _in_doubt(repairs, tree) else [_blame(e, tree) for e in edits]
    if not hinted and (partial := _partial_repair(search)):
        return [_blame(partial, tree)]
    return islice(evidence.from_runs(tree, bench.watch(tree, list(trials[: len(readings)]))), 1)


def _could_be_anywhere(edit: Edit) -> bool:
    """A factor can be made good on most lines, so it is shown only when nothing surer is."""
    return edit.adds and edit.kind == "factor"


def _in_doubt(repairs: list[tuple[Edit, ...]], tree: Tree) -> bool:
    """Say whether a repair is far-fetched, or could as well be made on other lines."""
    rivals = [edits for edits in repairs if cost(edits) <= cost(repairs[0]) + CLOSE]
    places = {frozenset(edit.spot.lineno for edit in edits) for edits in rivals}
    places |= {frozenset(_blame(edit, tree).node.lineno for edit in edits) for edits in rivals}
    return len(places) > 1 or cost(repairs[0]) > _FAR_FETCHED


def _stoppages(
    tree: Tree, bench: Bench, trials: Sequence[Trial], readings: list[Reading]
) -> Iterator[Finding]:
    """Yield the places where the student's own code raised an exception, or never ended."""
    for trial, reading in zip(trials, readings, strict=False):
        if isinstance(reading.error, Spent):
            yield from evidence.endless_loop(tree, bench.watch(tree, [trial])[0][1])
        elif reading.error and (found := evidence.raised_at(tree, reading.error)):
            yield found


def _blame(edit: Edit, tree: Tree) -> Finding:
    """What is missing from a variable that is read only once is missing from where it is set."""
    spot, name = edit.spot, getattr(edit.spot, "id", None)
    if not (edit.adds and name):
        return Finding(spot, edit.kind)
    (home,) = (part for part in tree.body if part.lineno <= spot.lineno <= part.end_lineno)
    if sum(getattr(node, "id", None) == name for node in ast.walk(home)) == 2:
        for node in ast.walk(home):
            if isinstance(node, ast.Assign) and getattr(node.targets[0], "id", None) == name:
                return Finding(node.value, edit.kind)
    return Finding(spot, edit.kind)


def _with_cause(stoppage: Finding, repairs: list[tuple[Edit, ...]], tree: Tree) -> list[Finding]:
    """The line that stopped the code is always shown. A repair adds what is wrong, or where."""
    line = stoppage.node.lineno
    repairs = sorted(repairs, key=lambda edits: edits[0].spot.lineno != line)
    edits = list(repairs[0]) if repairs else []
    if edits and edits[0].cost > 2:  # it may only silence the error, and the rest make up for it
        edits[1:] = [edit for edit in edits[1:] if not edit.adds]
    found = [
        Finding(e.spot, e.kind) if e.spot.lineno == line else _blame(e, tree) for e in edits[:2]
    ]
    if any(finding.node.lineno == line for finding in found):
        return [f._replace(values=stoppage.values) if f.node.lineno == line else f for f in found]
    return [*found[:1], stoppage]


def _partial_repair(search: Search) -> Edit | None:
    """Return a likely edit that spoils nothing, and puts right whole cases or parts of all."""

    def gain(lead: Lead) -> float:
        pairs = list(zip(search.start.readings, lead.readings, strict=True))
        if any(after.score < before.score for before, after in pairs):
            return 0
        failed = [(before, after) for before, after in pairs if before.score < PASSED]
        mended = sum(after.score == PASSED for _, after in failed)
        improved = all(sum(after.right) > sum(before.right) for before, after in failed)
        enough = mended >= (2 if lead.cost <= 3.6 else 4) or improved and lead.cost <= 4.4
        return lead.score - search.start.score if enough else 0

    singles = (lead for lead in search.leads if len(lead.edits) == 1)
    # A new factor or term mends some cases by chance, as where it happens to be 0 or 1.
    leads = [x for x in singles if not (x.edits[0].adds and x.edits[0].kind in ("factor", "term"))]
    best = max(leads, key=lambda lead: (round(gain(lead), 6), -lead.cost), default=None)
    return best.edits[0] if best and gain(best) else None


def _pointer(program: Program, finding: Finding) -> Pointer | None:
    node = finding.node
    if node.lineno not in program.lines:
        return None
    number, text = program.lines[node.lineno]
    data = text.encode()  # a node's columns count bytes
    start = len(data[: node.col_offset].decode(errors="ignore"))
    end = len(data[: node.end_col_offset].decode(errors="ignore"))
    indent, line = len(text) - len(text.lstrip()), text.strip()
    end = end - indent if node.end_lineno == node.lineno else len(line)
    return Pointer(number, line, max(start - indent, 0), end, finding.kind, finding.values)
