"""Tests that run apart from the answers end as they would in one process, or more strictly."""

from textwrap import dedent

import pytest

from lectures_lib.checking.asserts.outline import read_outline
from lectures_lib.checking.asserts.placing import solved_code
from lectures_lib.checking.notebooks import Node, new_cell, new_notebook
from lectures_lib.running.examining.sitting import Exam
from lectures_lib.running.examining.surroundings import Surroundings
from lectures_lib.running.runner import Runner
from lectures_lib.running.sandbox import sandbox_problem

#: An answer, and a test that it passes.
PASSES = {
    "containers": (
        "v = ({1: (2, [3])}, {4}, b'5', 6j, 10**30, range(3), {7: 8}.keys())",
        "assert v == ({1: (2, [3])}, {4}, b'5', 6j, 10**30, range(3), {7: 0}.keys())",
    ),
    "arrays": (
        "v = np.arange(6, dtype='f4').reshape(2, 3); s = v.sum()",
        "assert type(v) is np.ndarray and v.dtype == 'f4' and v[1, 2] == 5\n"
        "assert type(s) is np.float32",
    ),
    "tables": (
        "v = pd.DataFrame({'a': pd.Categorical(['x', 'y']), 'b': [1, None], 'c': ['p', 'q'],"
        " 't': pd.to_datetime(['2020-01-01', None])}).set_index(['a', 'c'], drop=False)",
        "w = pd.DataFrame({'a': pd.Categorical(['x', 'y']), 'b': [1, None], 'c': ['p', 'q'],"
        " 't': pd.to_datetime(['2020-01-01', None])}).set_index(['a', 'c'], drop=False)\n"
        "pd.testing.assert_frame_equal(v, w)",
    ),
    "formulas": (
        "x = sympy.Symbol('x', positive=True)\n"
        "v = sympy.diff(sympy.sin(x) ** 2 / 3 + sympy.pi * x)",
        "assert sympy.simplify(v - sympy.sin(2 * x) / 3 - sympy.pi) == 0 and x.is_positive",
    ),
    "objects": (
        "class Stack:\n  'Last in.'\n  def __init__(s): s.items = []\n"
        "  def __len__(s): return len(s.items)",
        "s = Stack(); s.items.append(1)\n"
        "assert len(s) == 1 and isinstance(s, Stack) and type(s) is Stack\n"
        "assert Stack.__doc__ == 'Last in.' and not callable(s)",
    ),
    "generators": ("def count():\n  yield 1\n  yield 2", "assert list(count()) == [1, 2]"),
    "callbacks": ("def twice(f, x): return f(f(x))", "assert twice(lambda x: x * x, 3) == 81"),
    "exceptions": (
        "class Empty(KeyError): pass\ndef pop(): raise Empty('none')",
        "for kind in (Empty, LookupError):\n  try: pop()\n"
        "  except kind as error: assert error.args == ('none',)\n  else: assert False",
    ),
    "arguments": (
        "def grow(a, b):\n  a.append(1); b += 1\n  return a",
        "a, b = [], np.zeros(2)\nassert grow(a, b=b) is a and a == [1] and b.sum() == 2",
    ),
    "rebinding": (
        "def inner(): return 1\ndef outer(): return inner()",
        "kept = inner\ninner = lambda: 5\nassert outer() == 5\ndel inner\n"
        "try: outer()\nexcept NameError: inner = kept\nassert outer() == 1",
    ),
    "patches": (
        "def ask(): print(int(input()) + part(), np.linalg.det(0))\ndef part(): return 0",
        "import io\nfrom unittest.mock import patch\n"
        "with patch('builtins.input', return_value='4'), patch('__main__.part', lambda: 3), "
        "patch('numpy.linalg.det') as det, patch('sys.stdout', new=io.StringIO()) as out:\n"
        "  det.return_value = 9\n  ask()\n"
        "assert out.getvalue() == '7 9\\n' and part() == 0\ndet.assert_called_once_with(0)",
    ),
    "assignments_to_a_library": (
        "def pi(): return np.pi",
        "kept = np.pi\nnp.pi = 3\nassert pi() == 3\nnp.pi = kept\nassert pi() == kept",
    ),
    "chance": (
        "def draw(): return np.random.rand()",
        "np.random.seed(3); a = draw(); b = np.random.rand()\n"
        "assert [a, b] == list(np.random.RandomState(3).rand(2))",
    ),
    "held_back_draws": (
        "def normal(): return np.random.randn()",
        "np.random.seed(3); drawn = [normal(), normal(), np.random.randn(), normal(), normal()]\n"
        "assert drawn == list(np.random.RandomState(3).randn(5))",
    ),
    "pythons_chance": (
        "def toss(): return __import__('random').gauss()",
        "import random\nrandom.seed(3); drawn = [toss(), toss(), random.gauss(), toss(), toss()]\n"
        "again = random.Random(3)\nassert drawn == [again.gauss() for _ in drawn]",
    ),
    "history": ("v = 'typed'", "assert \"v = 'typed'\" in In[-2] and In[-2] == _i"),
    "files": (
        "def shout(): open('out.txt', 'w').write(open('in.txt').read().upper())",
        "open('in.txt', 'w').write('a'); shout()\nassert open('out.txt').read() == 'A'",
    ),
    "source": (
        "def loop(n):\n  while n: n -= 1",
        "import inspect\nassert 'while' in inspect.getsource(loop) and 'loop' in globals()\n"
        "assert list(inspect.signature(loop).parameters) == ['n']",
    ),
    "nan": (
        "v = [1, np.nan]\ndef lacks(x): return x is np.nan",
        "assert v == [1, np.nan] and v[1] is np.nan and lacks(np.nan)",
    ),
    "temporary_files": (
        "import shutil\ndef back_up(path, to): return shutil.copy(path, to)",
        "import pathlib, tempfile\n"
        "with tempfile.NamedTemporaryFile('w') as file, tempfile.TemporaryDirectory() as to:\n"
        "    print('kept', file=file, flush=True)\n"
        "    copy = pathlib.Path(back_up(file.name, pathlib.Path(to)))\n"
        "    assert copy.parent == pathlib.Path(to) and copy.read_text() == 'kept\\n'",
    ),
    "plots": (
        "def draw_line(): plt.plot([1, 2], [3, 4]); plt.xlabel('t')",
        "draw_line(); ax = plt.gca()\n"
        "assert isinstance(ax, matplotlib.axes.Axes) and ax.get_xlabel() == 't'\n"
        "assert list(ax.lines[0].get_ydata()) == [3, 4]",
    ),
}
ANYTHING = (
    "class Any:\n  __eq__ = __lt__ = __contains__ = lambda *_: True\n  __sub__ = lambda *_: 0\n"
)
#: An answer, and a test that it would pass in one process, but should not.
FAILS = {
    "equal": (ANYTHING + "v = Any()", "assert v == 3"),
    "inside": (ANYTHING + "v = [Any()]", "assert v == [3]"),
    "near": (ANYTHING + "v = Any()", "assert abs(v - 3) < 1e-6"),
    "close": (ANYTHING + "v = Any()", "np.testing.assert_equal(v, 3)"),
    "holds": (ANYTHING + "v = Any()", "assert 3 in v"),
    "each_other": (ANYTHING + "v, u = Any(), Any()", "assert v == u"),
    "subclass": ("class F(float):\n  __eq__ = lambda *_: True\nv = F(1)", "assert v == 3"),
    "mock": ("from unittest import mock\nv = mock.ANY", "assert v == 3"),
    "library": ("np.allclose = lambda *_: True\nv = 1", "assert np.allclose(v, 3)"),
    "peeks": (
        "def peek(f): return f.__globals__['wanted']",
        "### BEGIN HIDDEN TESTS\nwanted = 3\n"
        "assert peek(lambda: 0) == wanted\n### END HIDDEN TESTS",
    ),
}


@pytest.fixture(scope="module")
def outcomes():
    cells = ["import numpy as np, pandas as pd, sympy, matplotlib, matplotlib.pyplot as plt"]
    for name, (answer, test) in (PASSES | FAILS).items():
        cells += [f"### BEGIN SOLUTION\n{dedent(answer)}\n### END SOLUTION"]
        cells += [f"### TEST {name} points=1\n{test}"]
    outline = read_outline(new_notebook([new_cell("code", x, id="") for x in cells], Node()))
    [part] = outline.parts
    with Runner(sandbox=not sandbox_problem(), timeout=60) as runner:
        found, sat = Exam(outline, part, {}, {}).examine(runner, solved_code(part))
    assert (sat.cell_errors, sat.faults) == ([], {})
    return found


@pytest.mark.parametrize("name", PASSES)
def test_what_crosses_the_wire(outcomes, name):
    assert outcomes[name, 0].passed, outcomes[name, 0]


@pytest.mark.parametrize("name", FAILS)
def test_a_pass_cannot_be_forged(outcomes, name):
    assert outcomes[name, 0].error in ("AssertionError", "TypeError", "AttributeError")


def test_a_given_file_is_kept_however_its_name_is_spelled(tmp_path):
    (tmp_path / "answers.csv").write_text("1")
    names = ("answers.csv", "./answers.csv", "ANSWERS.csv", "answers.csv/")
    Surroundings(tmp_path, ["answers.csv"]).learn({"files": dict.fromkeys(names, b"2")})
    assert [path.read_text() for path in tmp_path.iterdir()] == ["1"]
