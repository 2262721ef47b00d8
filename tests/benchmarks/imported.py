"""`lectures grade` on an imported assignment, beside nbgrader and otter on the original.

    python -m tests.benchmarks.imported [--students 200] [--sample 4] [--rounds 3] [--otter PATH]

Five questions, each with visible and hidden tests, are written once for each tool, under each of
two first cells. A third of the class has one or two slips. Times are wall-clock times of whole
commands, with one job and the sandbox on, and each is the least of --rounds taken in turn. The
other tools mark the first --sample notebooks, and must agree on every total. Otter is not a
dependency: install it apart, with ipykernel and the libraries in SETUPS, and name its command.
"""

import argparse
import json
import os
import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_raw_cell

from tests.benchmarks.grading import table

BIN = Path(sys.executable).parent
SETUPS = {
    "NumPy alone": "import numpy as np",
    "NumPy, pandas and Matplotlib": "import numpy as np, pandas as pd, matplotlib.pyplot as plt",
}
#: A function's head, its right body, a slip, and the arguments of its tests.
QUESTIONS = [
    ("mean(x)", "np.sum(x) / len(x)", "np.sum(x) / (len(x) - 1)", "{x}"),
    ("variance(x)", "np.mean((x - np.mean(x)) ** 2)", "np.mean((x + np.mean(x)) ** 2)", "{x}"),
    ("slope(x, y)", "np.sum(x * y) / np.sum(x * x)", "np.sum(x * y) / np.sum(y * y)", "{x}, {y}"),
    ("error(x, y)", "np.mean(np.abs(x - y))", "np.mean(x - y)", "{x}, {y}"),
    ("logistic(x)", "1 / (1 + np.exp(-x))", "1 / (1 + np.exp(x))", "{x}"),
]


def assertions(head, body, arguments):
    rng, names, found = random.Random(head), {}, []
    exec(f"import numpy as np\ndef {head}: return {body}", names)
    for _ in range(5):
        x, y = (f"np.array({[round(rng.gauss(1, 2), 2) for _ in range(4)]})" for _ in "xy")
        call = f"{head.partition('(')[0]}({arguments.format(x=x, y=y)})"
        found.append(f"assert np.allclose({call}, {eval(call, names).tolist()})")
    return "\n".join(found[:3]), "\n".join(found[3:])


def notebook(setup, cells):
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return new_notebook(cells=[new_code_cell(setup), *cells], metadata={"kernelspec": kernel})


def nbgrader_source(setup):
    def marks(name, test):
        roles = {"grade": test, "locked": test, "solution": not test, "task": False}
        return {
            "nbgrader": {
                "schema_version": 3,
                "grade_id": name,
                **roles,
                **({"points": 2} if test else {}),
            }
        }

    cells = []
    for number, (head, body, _, arguments) in enumerate(QUESTIONS):
        visible, hidden = assertions(head, body, arguments)
        answer = f"def {head}:\n    ### BEGIN SOLUTION\n    return {body}\n    ### END SOLUTION"
        tests = f"{visible}\n### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS"
        cells += [
            new_markdown_cell(f"Write `{head}`."),
            new_code_cell(answer, metadata=marks(f"a{number}", False)),
            new_code_cell(tests, metadata=marks(f"q{number}", True)),
        ]
    return notebook(setup, cells)


def otter_master(setup):
    cells = []
    for number, (head, body, _, arguments) in enumerate(QUESTIONS):
        visible, hidden = assertions(head, body, arguments)
        cells += [
            new_raw_cell(f"# BEGIN QUESTION\nname: q{number}\npoints: 2"),
            new_markdown_cell(f"Write `{head}`."),
            new_raw_cell("# BEGIN SOLUTION"),
            new_code_cell(f"def {head}:\n    return {body} # SOLUTION"),
            *map(new_raw_cell, ("# END SOLUTION", "# BEGIN TESTS")),
            *map(new_code_cell, (visible, f"# HIDDEN\n{hidden}")),
            *map(new_raw_cell, ("# END TESTS", "# END QUESTION")),
        ]
    return notebook(setup, cells)


def write(made, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(made, path)


def hand_in(handout, folder, count):
    """Fill in a tool's own handout. No two students' answers have the same text."""
    copy = nbformat.read(handout, 4)
    for student in range(count):
        slips = random.Random(student).sample(range(5), 1 + student % 2) if student % 3 == 1 else []
        for number, (head, right, wrong, _) in enumerate(QUESTIONS):
            cell = next(cell for cell in copy.cells if cell.source.startswith(f"def {head}"))
            body = wrong if number in slips else right
            cell.source = f"def {head}:\n    result_{student} = {body}\n    return result_{student}"
        write(copy, folder / f"s{student:04}" / "week" / "week.ipynb")


def timed(folder, *command):
    path = f"{Path(command[0]).parent}{os.pathsep}{os.environ['PATH']}"
    start = time.perf_counter()
    done = subprocess.run(
        command, cwd=folder, env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stderr[-2000:]}")
    return time.perf_counter() - start


def by_nbgrader(folder, setup, args):
    """Return the source, the handout, and a function that gives a class's seconds and totals."""
    write(nbgrader_source(setup), source := folder / "source" / "week" / "week.ipynb")
    timed(folder, BIN / "nbgrader", "generate_assignment", "week")
    handout = folder / "release" / "week" / "week.ipynb"
    hand_in(handout, folder / "submitted", args.sample)

    def mark():
        command = BIN / "nbgrader", "autograde", "week", "--force"
        several, one = timed(folder, *command), timed(folder, *command, "--student=s0000")
        with closing(sqlite3.connect(folder / "gradebook.db")) as gradebook:
            totals = gradebook.execute(
                "select sum(auto_score) from grade g "
                "join submitted_notebook n on g.notebook_id = n.id "
                "join submitted_assignment a on n.assignment_id = a.id "
                "group by student_id order by student_id"
            ).fetchall()
        each = (several - one) / (args.sample - 1)
        return one + each * (args.students - 1), [total for [total] in totals]

    return source, handout, mark


def by_otter(folder, setup, args):
    otter = args.otter.absolute()
    write(otter_master(setup), source := folder / "week.ipynb")
    timed(folder, otter, "assign", "week.ipynb", "dist", "--no-run-tests")
    handout = folder / "dist" / "student" / "week.ipynb"
    hand_in(handout, folder / "submitted", args.sample)
    [autograder] = (folder / "dist" / "autograder").glob("*.zip")

    def mark():
        seconds, totals = 0, []
        for path in sorted(folder.glob("submitted/*/*/*.ipynb")):
            seconds += timed(folder, otter, "run", "-a", autograder, path)
            tests = json.loads((folder / "results.json").read_text())["tests"]
            totals.append(sum(test.get("score", 0) for test in tests))
        return seconds / args.sample * args.students, totals

    return source, handout, mark


def compare(tool, setup, args):
    """Return the cells of a row: the tool's time for a submission, ours, and their ratio."""
    with TemporaryDirectory() as scratch:
        source, handout, mark = tool(folder := Path(scratch), setup, args)
        timed(folder, BIN / "lectures", "import", source, "--out", "imported")
        hand_in(handout, folder / "class", args.students)
        ours = theirs = float("inf")
        for out in map("out_{}".format, range(args.rounds)):
            seconds, totals = mark()
            grade = "grade", "imported", "class", "--out", out, "--jobs", "1"
            ours, theirs = min(ours, timed(folder, BIN / "lectures", *grade)), min(theirs, seconds)
            results = sorted((folder / out / "results").glob("*.json"))[: len(totals)]
            if (scores := [json.loads(path.read_text())["score"] for path in results]) != totals:
                sys.exit(f"We give {scores}, and the other tool gives {totals}.")
    each = [f"{1000 * seconds / args.students:,.0f}" for seconds in (theirs, ours)]
    return [*each, f"{theirs / ours:.0f}×"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--sample", type=int, default=4)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--otter", type=Path)
    args = parser.parse_args()
    tools = {"nbgrader": by_nbgrader} | ({"otter": by_otter} if args.otter else {})
    table(
        f"An imported assignment, {args.students} students",
        ["Written for", "It imports", "That tool, ms each", "Ours, ms each", "Speed-up"],
        (
            [name, imports, *compare(tool, setup, args)]
            for name, tool in tools.items()
            for imports, setup in SETUPS.items()
        ),
    )


if __name__ == "__main__":
    main()
