"""Whatever a real kernel's answers return, ours return too. Salvage may only add to them."""

import json
import random

import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from tests.running.helpers import DOUBLE, DOUBLED, SQUARE, answers, needs_sandbox, run

pytestmark = [needs_sandbox, pytest.mark.filterwarnings("ignore")]

OLD = "def double(x):\n    return x + 100\n"
USES_K = "def double(x):\n    return k * x"
PLOT = "import numpy as np, matplotlib.pyplot as plt\n"

#: In each, the kernel's `double` is right.
WRITTEN = [
    [DOUBLE, "raise SystemExit\n" + OLD],
    [DOUBLE, "import sys; sys.exit()\n" + OLD],
    [DOUBLE, "This was my first try\n" + OLD],
    [DOUBLE, "assert False\n" + OLD],
    [DOUBLE, "%unknown\n" + OLD],
    [DOUBLE, "%%script false --no-raise-error\n" + OLD],
    [DOUBLE, "%%bash\n: <<END\n" + OLD + "END"],
    [DOUBLE, "%%markdown\n" + OLD],
    [DOUBLE, "%%timeit -n1 -r1\n" + OLD],
    [DOUBLE, "%%time\n1 / 0\n" + OLD],
    [DOUBLE, "%%capture\n1 / 0\n" + OLD],
    [DOUBLE, PLOT + "plt.plot([1, 2], [1])\n" + OLD],
    [OLD, "%reset -f", DOUBLE],
    [OLD, "!echo hello\n%env A=1\n%pwd\n%who\n" + DOUBLE],
    ["k = 2", USES_K, "%%timeit -n2 -r1\nfor k in range(5): pass"],
    ["In [3]: def double(x):\n   ...:     return 2 * x\n   ...: "],
    [">>> k = 2\n>>> def double(x):\n...     return k * x"],
    ["%%writefile h.py\nk = 2", "%run h", USES_K],
    ["%%writefile i.py\nk = j + 1", "j = 1\n%run -i i.py", USES_K],
    ["%%capture out\nprint(2)", "k = int(out.stdout)", USES_K],
    ["%%capture out\ndisplay(1); display(2)", "k = len(out.outputs)", USES_K],
    [
        "import os; os.mkdir('in')\n%cd in",
        "%%writefile k\n2",
        "double = lambda x: int(open('k').read()) * x",
    ],
    ["%env K=2", "import os\ndouble = lambda x: int(os.environ['K']) * x"],
    ["%prun -q k = 2", USES_K],
    ["%%prun -q\nk = 2", USES_K],
    ["1 + 1", "k = _", USES_K],
    ["1 + 1", "3;", "4", "k = __", USES_K],
    ["1 + 1", "k = Out[max(Out)]", USES_K],
    ["t = %timeit -o -q -n2 -r1 pass", "k = t.loops", USES_K],
    ["k = 2\n%store k\nk = 3\n%store -r k", USES_K],
    ["k = 2 if get_ipython().user_ns is globals() and __IPYTHON__ else 0", USES_K],
    ["from IPython import get_ipython\nget_ipython().run_cell('k = 2')", USES_K],
    ["import asyncio\nk = await asyncio.sleep(0, 2)", USES_K],
    ["from __future__ import annotations", "def double(x: Unknown):\n    return 2 * x"],
    [
        "%load_ext autoreload\n%autoreload 2",
        "%%writefile again.py\nk = 1",
        "import again",
        "import time; time.sleep(0.02)",
        "%%writefile again.py\nk = 1 + 1",
        "k = again.k\n%autoreload 0",
        USES_K,
    ],
    ["%pylab inline", "double = lambda x: sqrt(4) * x"],
    [PLOT + "fig, ax = plt.subplots()\nk = 1 + (plt.gca() is ax)", USES_K],
    [PLOT + "plt.plot([1])", "plt.plot([1]); plt.plot([1]); k = len(plt.gca().lines)", USES_K],
    [PLOT + "plt.plot([1]); plt.show(); k = 2 + len(plt.get_fignums())", USES_K],
    [PLOT + "k = plt.hist([1, 1, 5], bins=2)[0][0]", USES_K],
    [
        PLOT + "plt.figure(figsize=(2, 1)).savefig('a.png', dpi=10)",
        "k = plt.imread('a.png').shape[1] / 10",
        USES_K,
    ],
    ["import pandas as pd\nk = len(pd.DataFrame({'a': [1], 'b': [2]}).plot().lines)", USES_K],
    [
        PLOT + "from matplotlib.animation import FuncAnimation\nseen = set()",
        "film = FuncAnimation(plt.figure(figsize=(1, 1)), seen.add, 2).to_jshtml()\nk = len(seen)",
        USES_K,
    ],
]

LINES = [
    *("k = {n}", "k += {n}", "k, j = j, {n}", "j = k + {n}", "del k", "k = _", "{n}", "{n};"),
    *("table = [{n}]", "table.append({n})", "table[0] = k", "for k in range({n}): pass"),
    *("def helper(x):\n    return x + j", "helper = lambda x: {n} * x", "from math import e as j"),
    *("def double(x):\n    return k * x + {n}", "def double(x, k=k):\n    return helper(x) * k"),
    *("def square(x):\n    return x * sum(table)", "def square(x):\n    return helper(x) + {n}"),
    *("square = lambda x: x + {n}", "def square(x):\n    raise NotImplementedError"),
    *("%time k = {n}", "%timeit -n1 -r1 k = {n}", "%env N={n}", "print(k)", "sum = {n}"),
]
TROUBLE = ["1 / 0", "raise SystemExit", "Some prose here", "import absent", "%absent", "x = ("]
HEADS = ["%%time", "%%capture", "%%timeit -n1 -r1", "%%html", "%%prun -q", "# Next", ""]

# Colouring tracebacks, and collecting the libraries' objects at each reset, are both slow.
FRESH = """__import__("gc").freeze()
get_ipython().run_line_magic("xmode", "Minimal")
get_ipython().run_line_magic("reset", "-f")
get_ipython().compile.reset_compiler_flags()
__import__("os").chdir({!r})"""
ASK = """import json, numpy
def asked(name, inputs):
    try:
        return [numpy.asarray(globals()[name](x), float).tolist() for x in inputs]
    except Exception:
        return None
print(json.dumps([asked("double", numpy.array([[1., 2], [2, 3]])), asked("square", [3, 4])]))"""


def generated(seed):
    rng = random.Random(seed)

    def line():
        return rng.choice(TROUBLE if rng.random() < 0.12 else LINES).format(n=rng.randrange(2, 9))

    def cell():
        head = [rng.choice(HEADS)] if rng.random() < 0.3 else []
        return "\n".join(head + [line() for _ in range(rng.randint(1, 4))])

    return ["k = j = 1\ntable = [1]\nhelper = abs\n0", *(cell() for _ in range(8))]


@pytest.fixture(scope="module")
def in_a_kernel(tmp_path_factory):
    """Return a function that runs cells in one real kernel, reset each time."""
    client = NotebookClient(new_notebook(), allow_errors=True, timeout=300)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("IPYTHONDIR", str(tmp_path_factory.mktemp("ipython")))
        patch.delenv("MPLBACKEND", raising=False)

        def answers_of(cells):
            sources = [FRESH.format(str(tmp_path_factory.mktemp("kernel"))), *cells, ASK]
            client.nb.cells = [new_code_cell(source) for source in sources]
            for index, cell in enumerate(client.nb.cells):
                client.execute_cell(cell, index)
            return json.loads("".join(output.text for output in cell.outputs))

        with client.setup_kernel():
            yield answers_of


@pytest.mark.parametrize("cells", WRITTEN, ids=lambda cells: " | ".join(cells)[:70])
def test_written_notebooks(runner, in_a_kernel, cells):
    assert in_a_kernel(cells)[0] == DOUBLED
    assert answers(run(runner, *cells, SQUARE))[0] == DOUBLED


def test_generated_notebooks(runner, in_a_kernel, seeds=range(40)):
    compared = 0
    for cells in map(generated, seeds):
        for theirs, ours in zip(in_a_kernel(cells), answers(run(runner, *cells)), strict=True):
            assert theirs in (None, ours), cells
            compared += theirs is not None
    assert compared > len(seeds) / 2
