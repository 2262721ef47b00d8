"""Search a student's copy for what is private.

This shares nothing with markers.py, so that a slip there shows here. It reads the solution by
bare words, and looks in all that the copy holds.
"""

import ast
import json
import re
from collections import Counter
from collections.abc import Iterator

from lectures_lib.checking.assignment import Assignment
from lectures_lib.checking.notebooks import Node

_TELLING_LENGTH = 24  # a shorter line, such as "return w", gives nothing away in another place
_PLUMBING = ("import ", "from ", "#", "def ", "for ", "if ")
_REGION = re.compile(r"\b(begin|end) ?(solution|hidden ?test|hidden$|mark ?scheme|ignore\b|tests$)")
_LINE = re.compile(r"# ?((solution( ?no ?prompt)?|seed|ignore)( #)?$|(hashed ?)?autotest)")
_REST = re.compile(r"^# ?(hidden( ?tests?)?|ignore)( #)?$|^\* ?solution ?\*|^hidden true$")
_OUR_LINES = {"", "#YOURCODEHERE", "raiseNotImplementedError"}


def leaks(assignment: Assignment, copy: Node, unpacked: str) -> Iterator[str]:
    """Yield a sentence for each leak. `unpacked` is the text of the copy's packed checks."""
    sources = [cell.source for cell in copy.cells]
    besides = [assignment.public_source, unpacked, json.dumps(copy.metadata)]
    besides += [json.dumps([cell.metadata, cell.get("outputs")]) for cell in copy.cells]
    besides += [data.decode(errors="replace") for data in assignment.data.values()]
    shown = _squeezed("".join(sources + besides))
    lines = list(_sorted_lines(assignment.solution))
    extra = Counter(_squeezed(line) for source in sources for line in source.splitlines())
    public = [_squeezed(line.replace("### PROMPT:", "")) for _, line, secret in lines if not secret]
    extra.subtract(public)
    # Beside test cells, what the author also wrote in the open is an example, and no slip of ours.
    public += [_squeezed(f'"{name}",') for name in assignment.data]
    examples = "".join(public) if assignment.outline else ""
    for number, line, secret in lines:
        kept = extra[_squeezed(line)] > 0 and _squeezed(line) not in _OUR_LINES
        if _squeezed(line) in examples and _telling(line) and not kept:
            continue
        if secret and kept or secret == "solution" and _telling(line) and _squeezed(line) in shown:
            yield f"Cell {number}: students would see this line of the solution: {line.strip()}"
    for line in _lines_of_functions(assignment.key_source):
        if _telling(line) and _squeezed(line) in shown:
            yield f"Students would see this line of key.py: {line.strip()}"
    for line in assignment.public_source.splitlines():
        if _REGION.search(_words(line)):
            yield f"Students get all of questions.py, so this hides nothing: {line.strip()}"
    yield from _left_solved(assignment, sources)


def _lines_of_functions(source: str) -> Iterator[str]:
    """`ast.get_source_segment` would split the whole source again for each statement."""
    lines = source.encode().splitlines()  # a node's columns count bytes
    for node in ast.parse(source).body:
        for statement in node.body if isinstance(node, ast.FunctionDef) else []:
            own = lines[statement.lineno - 1 : statement.end_lineno]
            own[-1] = own[-1][: statement.end_col_offset]
            own[0] = own[0][statement.col_offset :]
            yield from map(bytes.decode, own)


def _sorted_lines(solution: Node) -> Iterator[tuple[int, str, str | None]]:
    """Yield each line with its cell's number and, if it is private, what it is part of."""
    region = None
    for number, cell in enumerate(solution.cells, start=1):
        lines, code = cell.source.splitlines(), cell.cell_type == "code"
        labels = re.search(r'"solution": true|solution(_cell)?"[],]', json.dumps(cell.metadata))
        marked = re.search(r"(begin|#|\*) ?solution", _words(cell.source))
        rest = "solution" if labels and not marked else None
        if re.match(r"""### TEST [^"'\n]*\shidden\b""", cell.source):
            rest = "test"
        for line in lines:
            words = _words(line)
            if edge := _REGION.search(words):
                region = edge[2] if edge[1] == "begin" else None
                yield number, line, "marker"
                continue
            if _REST.search(words) and (code or "*" in words or line.isupper()):
                rest = "solution" if "solution" in words else "test"
            own = _LINE.search(words) if code else None
            yield number, line, region or rest or (own and own[0].strip("# "))


def _left_solved(assignment: Assignment, sources: list[str]) -> Iterator[str]:
    """Find an answer that is handed out whole, with no blank in it or in what it calls."""
    cells = [
        (n, c.source) for n, c in enumerate(assignment.solution.cells, 1) if c.cell_type == "code"
    ]
    blanked = "\n".join(source for _, source in cells if source not in sources)
    helpers = set(re.findall(r"(?m)^(?:def|class) (\w+)", blanked))
    for number, source in cells:
        names = set(re.findall(r"(?m)^(?:def|class) (\w+)", source)) & assignment.questions.keys()
        if source in sources and not helpers & set(re.findall(r"\w+", source)):
            for name in sorted(names):
                yield f"Cell {number}: {name} is handed out solved. Are its markers missing?"


def _words(line: str) -> str:
    """Reduce a line to its words, with one sign for any run of hashes and one for bold type."""
    line = re.sub(r"\*\*|__|</?(strong|b)>", " * ", re.sub("#+", " # ", line.lower()))
    return " ".join(re.findall(r"[a-z0-9]+|[#*]", line))


def _telling(line: str) -> bool:
    return len(_squeezed(line)) >= _TELLING_LENGTH and not line.lstrip().startswith(_PLUMBING)


def _squeezed(text: str) -> str:
    return "".join(text.split())
