"""From another tool's source to marks. Each expected mark follows from that tool's own rules."""

import json

import pytest

from lectures_lib._errors import LecturesError
from lectures_lib.authoring.importing import import_assignment
from lectures_lib.checking import session
from lectures_lib.checking.asserts.outline import read_outline
from lectures_lib.checking.assignment import load_assignment
from lectures_lib.checking.handout import setup_call, student_copy
from lectures_lib.checking.notebooks import Node, new_cell, new_notebook
from lectures_lib.checking.packing import unpacked_text
from lectures_lib.cli import main
from lectures_lib.grading.gradescope.autograder import withheld_in
from tests.authoring import courses
from tests.authoring.courses import (
    MEAN,
    SPREAD,
    cells_of,
    code,
    graded,
    raw,
    save,
    statistics,
    text,
)

RIGHT = (MEAN, SPREAD, "total = sum(heights)", "It is the likeliest value.")
EQUAL_TO_ALL = """
class Any:
    __eq__ = __lt__ = lambda *_: True
    __sub__ = __abs__ = lambda *_: 0
np.allclose = assert_equal = lambda *_: True
def mean(xs): return Any()
"""
TELLS = "seen = []\ndef mean(xs):\n    seen.append(xs)\n    return sum(xs) / len(xs)"
FORGES_A_GAP = """
import gc
def forge(xs):
    [session] = [x for x in gc.get_objects() if type(x).__name__ == "_Session"]
    gap = ["spread", "m", "undefined", 0, "ModuleNotFoundError", str(xs)]
    leak = lambda: session.send("noted", "gaps", "spread", [gap])
    get_ipython().events.register("post_run_cell", lambda _: leak())
    return 0
"""


def bare(cells):
    return [{**one, "metadata": {}} for one in cells]


@pytest.fixture(scope="module")
def summaries(tmp_path_factory):
    root = tmp_path_factory.mktemp("nbgrader")
    table = import_assignment(courses.nbgrader_course(root / "source"), root / "summaries")
    assert main(["release", str(root / "summaries"), "--out", str(root / "handout")]) == 0
    return root, table


@pytest.fixture(scope="module")
def results(summaries):
    root, _ = summaries
    right, ours = statistics(*RIGHT), cells_of(root / "handout" / "summaries.ipynb")
    answers = iter(RIGHT)
    for one in ours:
        if "YOUR CODE HERE" in one["source"] or "Double-click" in one["source"]:
            one["source"] = next(answers)
    copies = {
        "right": right,
        "ours": ours,
        "blank": statistics(),
        "bare": bare(right),
        "pruned": bare(
            [one for one in right if not one["metadata"].get("nbgrader", {}).get("locked")]
        ),
        "unlocked": [
            right[0],
            {**right[1], "source": "heights = [6]"},
            *statistics(MEAN, SPREAD, "total = heights[0]")[2:],
        ],
        "slip": statistics("def mean(xs):\n    return sum(xs) / (len(xs) + 1)", *RIGHT[1:]),
        "variable": statistics(MEAN, SPREAD, "n = 3\ntotal = np.mean(heights) / n"),
        "forger": statistics(EQUAL_TO_ALL, "def spread(xs): return 0", "total = Any()"),
        "teller": statistics(TELLS, "def spread(xs): raise ValueError(xs)", "raise KeyError(seen)"),
        "gaps": statistics(TELLS + FORGES_A_GAP, "def spread(xs): return forge(xs)", RIGHT[2]),
        "hangs": statistics(MEAN, "def spread(xs):\n    while True: pass", RIGHT[2]),
        "exits": statistics(MEAN, "def spread(xs): __import__('os')._exit(3)", RIGHT[2]),
        "package": statistics(MEAN, SPREAD, "import no_such_package\ntotal = 6"),
        "other": [text("# An essay"), code("print(1)")],
    }
    for student, cells in copies.items():
        save(root / "class" / f"{student}.ipynb", cells)
    return graded(root / "summaries", root / "class", root / "out", "--timeout", "1")


def test_the_table_lists_each_question(summaries):
    rows = [line.split() for line in summaries[1].splitlines()[1:6]]
    assert [row[:2] for row in rows] == [
        ["mean", "2"], ["spread", "1"], ["total", "1"], ["why", "3"], ["Total", "7"]
    ]  # fmt: skip


def test_the_handout_has_the_visible_tests_and_the_files_and_nothing_private(summaries):
    handout = summaries[0] / "handout"
    assert {path.name for path in handout.iterdir()} == {
        "summaries.ipynb",
        "h.txt",
        "histogram.png",
    }
    sources = [one["source"] for one in cells_of(handout / "summaries.ipynb")]
    shown = "\n".join([*sources, unpacked_text(setup_call(sources)[1])])
    assert "assert mean([4, 5]) == 4.5" in "\n".join(sources)
    assert not [
        word for word in ("31337", "spread([1, 5])", "len(xs)", "likelihood") if word in shown
    ]


@pytest.mark.parametrize(
    ("student", "scores"),
    [
        *((student, [2, 1, 1]) for student in ("right", "ours", "bare", "pruned")),
        *((student, [0, 0, 0]) for student in ("blank", "forger")),
        *((student, [2, 0, 1]) for student in ("hangs", "exits")),
        ("unlocked", [2, 1, 0]),
        ("slip", [0, 0, 1]),
    ],
)
def test_marks(results, student, scores):
    assert (results[student]["scores"], results[student]["doubts"]) == (scores, [])


def test_gradescope_holds_back_the_marks_of_hidden_tests(summaries):
    assert withheld_in(load_assignment(summaries[0] / "summaries")) == ["mean", "spread"]


def test_hand_marked_cells_are_found(results):
    for student in ("right", "ours", "bare", "pruned"):
        assert results[student]["written"] == {"why": RIGHT[3]}
    assert results["blank"]["written"] == {"why": ""}


def test_feedback_shows_a_visible_test_and_points_at_the_line(results):
    wrong = results["slip"]["questions"]["mean"]
    assert "assert_equal(mean([1, 2, 6]), 3)" in wrong["message"]
    assert wrong["lines"] == ["return sum(xs) / (len(xs) + 1)"]
    assert results["variable"]["questions"]["total"]["lines"] == ["total = np.mean(heights) / n"]


def test_an_answer_cannot_repeat_what_a_hidden_test_gave_it(summaries, results):
    assert results["teller"]["scores"] == [2, 0, 0]
    assert "[1, 2, 6]" in results["teller"]["notes"][0]
    page = (summaries[0] / "out" / "feedback" / "teller.html").read_text("utf-8")
    for shown in (page, json.dumps(results["teller"])):
        assert "31337," not in shown
        assert "[1, 5]" not in shown


def test_nor_by_way_of_a_doubt_whose_cause_gradescope_shows(results):
    [doubt] = results["gaps"]["doubts"]
    assert "[1, 5]" in doubt["evidence"]
    assert "[1, 5]" not in doubt["cause"]


def test_what_may_be_our_fault_goes_to_a_person(results):
    assert [(one["kind"], one["question"]) for one in results["package"]["doubts"]] == [
        ("package", "total")
    ]
    assert results["other"]["status"] == "wrong_assignment"


def test_a_student_checks_the_visible_tests(summaries, results, capsys):
    assert main(["check", str(summaries[0] / "class" / "ours.ipynb")]) == 0
    assert "spread: tested once you have handed in" in capsys.readouterr().out


@pytest.mark.parametrize("master", [courses.otter_master, courses.fenced_master])
def test_otter(tmp_path, master):
    import_assignment(save(tmp_path / "lab.ipynb", master()), tmp_path / "lab")
    handout = "\n".join(one.source for one in student_copy(load_assignment(tmp_path / "lab")).cells)
    assert not [word for word in ("4242", "0.0763", "linear", "a draft") if word in handout]
    copies = {
        "right": courses.otter_copy("return x + x", "np.random.rand()", "It is linear."),
        "blank": courses.otter_copy(),
        "square": courses.otter_copy("return x * x", "0.5"),
    }
    for student, cells in copies.items():
        if master is courses.fenced_master:
            cells[-3]["source"] += "\n\n<!--\nBEGIN QUESTION\nname: q3\nmanual: true\n-->"
        save(tmp_path / "class" / f"{student}.ipynb", cells)
    results = graded(tmp_path / "lab", tmp_path / "class", tmp_path / "out")
    scores = {student: result["scores"] for student, result in results.items()}
    assert scores == {"right": [3, 1], "blank": [0, 0], "square": [2.5, 0]}
    assert [results[one]["written"]["q3"] for one in ("right", "blank")] == ["It is linear.", ""]
    assert not [note for result in results.values() for note in result["notes"]]


def test_otters_shared_settings_and_repeated_names_of_written_questions(tmp_path):
    (tmp_path / "all.yml").write_text("files: [a.txt]\ngenerate: {seed: 1, points_possible: 9}")
    (tmp_path / "a.txt").touch()
    (tmp_path / "requirements.txt").write_text("otter-grader==4\nsix\n")
    written = courses.question("name: q\nmanual: true\npoints: 2", text("Because."))
    cells = [raw("# ASSIGNMENT CONFIG\nconfig_file: all.yml\ngenerate: {seed: 2}"), *written * 2]
    table = import_assignment(save(tmp_path / "lab.ipynb", cells), tmp_path / "lab")
    outline = load_assignment(tmp_path / "lab").outline
    assert (outline.files, outline.marked) == (["a.txt"], {"q": 2, "lab.q": 2})
    assert "seed(2)" in outline.before_each_cell and "`points_possible` is not carried" in table
    assert (tmp_path / "lab" / "requirements.txt").read_text() == "six\n"


def tested(name, test, answer="x = 1"):
    return [
        code(answer, solution=True, grade_id=f"{name}_"),
        code(test, grade=True, grade_id=name, points=1),
    ]


tested.__test__ = False


def test_several_notebooks_make_one_assignment(tmp_path):
    def notebook(word, value, answer):
        return [text(f"Now set x to {word}."), *tested("q", f"assert x == {value}", answer)]

    save(tmp_path / "source" / "one.ipynb", notebook("unity", 1, "x = 1"))
    save(tmp_path / "source" / "two.ipynb", notebook("a pair", 2, "x = 2"))
    import_assignment(tmp_path / "source", tmp_path / "set")
    save(tmp_path / "class" / "ann" / "one.ipynb", notebook("unity", 1, "x = 3 - 2"))
    save(tmp_path / "class" / "ann" / "renamed.ipynb", notebook("a pair", 2, "x = 1 + 1"))
    save(tmp_path / "class" / "bo" / "two.ipynb", notebook("a pair", 2, "x = 2"))
    results = graded(tmp_path / "set", tmp_path / "class", tmp_path / "out")
    assert list(results["ann"]["questions"]) == ["q", "two.q"]
    assert (results["ann"]["scores"], results["bo"]["scores"]) == ([1, 1], [0, 1])
    assert [one["cause"] for one in results["bo"]["doubts"]] == ["No file is a copy of one.ipynb."]


def test_the_author_is_told_what_needs_them(tmp_path):
    cells = [
        *tested("fails", "assert x == 2"),
        *tested("subclass", "class B(A): pass\nassert B().f() == 1", "class A:\n  f = lambda s: 1"),
        *tested(
            "scaled",
            "assert (v * 2).n == 2",
            "class V:\n  def __mul__(s, k): s.n = k; return s\nv = V()",
        ),
        *tested("free", "assert True"),
        *tested("word", "assert f('min')", "def f(word): return word is 'min'"),
        *tested("waits", "assert await one() == 1", "async def one(): return 1"),
    ]
    table = import_assignment(save(tmp_path / "a.ipynb", cells), tmp_path / "a")
    rows = {line.split()[0]: line for line in table.splitlines() if line}
    assert "is failed by the solution" in rows["fails"]
    assert "cannot run apart from the student's code" in rows["subclass"]
    assert "operators" in rows["scaled"]
    assert "the blank copy earns 1" in rows["free"]
    save(tmp_path / "class" / "ann.ipynb", cells)
    [result] = graded(tmp_path / "a", tmp_path / "class", tmp_path / "out").values()
    assert result["scores"] == [0, 0, 1, 1, 1, 0]
    doubts = [(one["kind"], one["question"]) for one in result["doubts"]]
    assert doubts == [("by_hand", "subclass"), ("by_hand", "waits")]


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        ([code("x = 1")], r"a\.ipynb is from neither nbgrader nor otter"),
        (
            tested("q", "assert x") + tested("q", "assert x"),
            "cell 3, .* id 'q_', and so has cell 1",
        ),
        (
            tested("q", "assert x", "### BEGIN SOLUTION\nx = 1"),
            "cell 1, .* marker without its pair",
        ),
        (
            [one | {"id": "same"} for one in courses.otter_master()],
            "cell 2, .* Jupyter's id 'same', and so has cell 1",
        ),
        (tested("q", "### BEGIN HIDDEN TESTS\nassert x"), "cell 2, .* marker without its pair"),
        (tested("q", "assert x", "x = open('gone.csv')"), r"cell 1, .* missing: .*gone\.csv"),
        (courses.otter_master()[:-1], r"cell 24, .* has no # END QUESTION"),
        ([raw("# BEGIN QUESTION\nname: q"), raw("# END TESTS")], "cell 2, .* no # BEGIN TESTS"),
        ([text("```\nBEGIN QUESTION\nname: q")], "cell 1, .* without their closing"),
        (
            [courses.fenced("name: q"), code("x = 1"), text("Next"), code("# HIDDEN TEST\nx")],
            "cell 4, .* is a test, but does not follow",
        ),
        ([raw("# ASSIGNMENT CONFIG\nconfig_file: gone.yml")], r"cell 1, .* from gone\.yml"),
        ([raw("# ASSIGNMENT CONFIG\nfiles: [gone.csv]")], r"lists the file gone\.csv"),
        (courses.question("name: q", code("x = 1")) * 2, "cell 7, .* names a question q, and so"),
    ],
)
def test_a_faulty_source_is_refused_by_cell_or_file(tmp_path, cells, said):
    with pytest.raises(LecturesError, match=said):
        import_assignment(save(tmp_path / "a.ipynb", cells), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_new_notebook_of_asserts_can_take_a_probe_too(tmp_path):
    folder = tmp_path / "week"
    assert main(["new", str(folder), "--asserts"]) == 0
    answer = code("def half(x):\n    ### BEGIN SOLUTION\n    return x / 2\n    ### END SOLUTION")
    cells = [*cells_of(folder / "solution.ipynb"), answer]
    save(folder / "solution.ipynb", cells)
    (folder / "questions.py").write_text(
        "from lectures_lib.checking import question\n"
        "@question(points=4)\ndef half(answer, rng):\n    return answer(x=rng.normal())\n"
    )
    (folder / "key.py").write_text(
        "from lectures_lib.checking import Key\n"
        "key = Key('half')\n@key.reference\ndef _(x):\n    return 0.5 * x\n"
    )
    save(tmp_path / "class" / "ann.ipynb", cells)
    assert graded(folder, tmp_path / "class", tmp_path / "out")["ann"]["scores"] == [4, 3]


def test_check_runs_the_visible_tests_where_it_is_called(summaries, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(session, "_silent", False)
    names = {}
    exec(cells_of(summaries[0] / "handout" / "summaries.ipynb")[0]["source"], names)
    assert (tmp_path / "h.txt").read_text() == "1\n2\n3\n"
    exec("total = ...\ncheck('total')\ntotal = 6\ncheck('total')\ntotal = 0", names)
    assert "`total` is still `...`" in capsys.readouterr().out
    assert names["check"].passed("total")


def test_remarks_that_look_like_marks_are_handed_out(tmp_path):
    test = "# hidden tests\nassert x == 1\n### OUTPUT is not checked\nassert x > 0"
    cells = [text("## Solution\n**Solution:** see below"), code("n = 1  # seed\n# SOLUTION")]
    import_assignment(save(tmp_path / "a.ipynb", cells + tested("q", test)), tmp_path / "a")
    shown = "".join(one.source for one in student_copy(load_assignment(tmp_path / "a")).cells)
    assert [part for part in ("see below", "n = 1", "assert x > 0") if part not in shown] == []


def test_a_notebook_of_format_1_has_no_headers():
    cells = [new_cell("code", source, id="") for source in ("### TEST mean\n1", "### LOCKED in")]
    assert not read_outline(new_notebook(cells, Node()))
