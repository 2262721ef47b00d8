"""Do ahead of a job the work that Python, its libraries and Linux do only on first use."""

import io
import os
import sys
from functools import cache
from pathlib import Path

import numpy as np

from lectures_lib.checking.asserts.feedback import compile_for_feedback, try_here
from lectures_lib.checking.asserts.outline import Case, Tested
from lectures_lib.checking.asserts.pointing import SEARCH, point
from lectures_lib.checking.chance import repeatable
from lectures_lib.checking.probing import quietly
from lectures_lib.running.examining.link import Link
from lectures_lib.running.examining.surroundings import AroundAnswers
from lectures_lib.running.jupyter.kernel import close_figures
from lectures_lib.running.jupyter.shell import Shell
from lectures_lib.running.launching import Role

#: Python specialises a function's code once it has run about this often.
_OFTEN = 10
_CELLS = (
    "import numpy as np\nx = np.random.default_rng(0).random(9)",
    "def f(x):\n    return np.sum(x) % 2\nprint(f(x))\nf(x)",
    "%matplotlib inline\n!ls",
    "raise NotImplementedError",
)
_WRONG = "import numpy as np\ndef f(x, n):\n  y = np.abs(x - n) ** 2\n  return np.sum(y) / n + 1"
_FAILED = Tested(
    "f", (Case("assert np.isclose(f(np.array([1.5, 2]), 2), 0.125)", 1),), answers=("f",)
)
_TRACELESS = "import numpy as np\ndef f(x):\n    return np.mean(x)\nf([1])\ndel np, f"
_FIGURE = """
import matplotlib.pyplot as plt
for ax in plt.subplots(1, 2, layout="constrained")[1]:
    ax.plot([1, 2], [1, 2], "o-", label="a"); ax.scatter([1], [1]); ax.hist([1, 2]); ax.axvline(0)
    ax.set(xlabel="x", title="t"); ax.legend()
plt.show()
"""


def warm(role: Role) -> None:
    """In a fork server, try what its children will do, with a figure once pyplot is loaded."""
    if role != "probed":
        _pass_many_values()
    if role != "tester":
        _run_cells(*_CELLS, *_CELLS)
        if role == "examined":
            _search()
        if "matplotlib.pyplot" in sys.modules:
            _run_cells(_FIGURE)


def limber_up(role: Role) -> None:
    """In a child that is waiting for its job, copy the pages that its first steps will write to."""
    if role != "probed":
        _pass_values(1)
    if role != "tester":
        with repeatable(0, {}, restore=False):
            Shell.instance().run_cell(_TRACELESS)


def _pass_values(times: int) -> None:
    pipe = io.BytesIO()
    nowhere = Path(os.devnull)  # the scratch folder may hold another student's files
    link = Link("", pipe, pipe, AroundAnswers(nowhere, {}))
    link.requests["close"] = np.allclose
    for _ in range(times):
        at = pipe.tell()
        link.send("ask", "close", (np.ones(2), [1, np.float64(1)]))
        pipe.seek(at)
        link.serve()


@cache
def _pass_many_values() -> None:
    _pass_values(_OFTEN)


@cache
def _run_cells(*cells: str) -> None:
    shell = Shell.instance()
    # For good: IPython would change the built-ins round each cell, which undoes the specialising.
    shell.builtin_trap.__enter__()
    for cell in cells:
        shell.run_cell(cell, store_history=True)
    close_figures()
    shell.reset()


@cache
def _search() -> None:
    """Fail a test, and look for the slip."""
    shell = Shell.instance()
    shell.run_cell(_WRONG, store_history=True)
    with quietly():
        try_here(_FAILED, shell.user_ns, compile_for_feedback({"f": _FAILED}))
        point(_FAILED, shell.user_ns, SEARCH)
    shell.reset()
