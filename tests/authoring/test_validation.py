import pytest

from lectures_lib.authoring.validation import validate
from lectures_lib.cli import main
from tests.checking.toy import CELLS, KEY, QUESTIONS, write_toy


def test_a_new_assignment_validates_and_is_never_overwritten(tmp_path, capsys):
    folder = str(tmp_path / "week 1")
    assert main(["new", folder]) == 0
    assert main(["validate", folder, "--seeds", "3"]) == 0
    assert capsys.readouterr().out.count("\nok ") == 6
    assert main(["new", folder]) == 2


def test_each_fault_fails_its_own_claim(tmp_path):
    cells = list(CELLS)
    cells[0] = ("markdown", "# Scaling\nHint: `return [value * by for value in list(x)]`")
    cells[2] = ("code", cells[2][1].replace("    return", "    by += 1\n    return"))
    cells[4] = ("code", "def shuffled(n, rng): return rng.permutation(n)")
    key = KEY + (
        "\n@scale.mistake('again', 'Hint.')\ndef _(x, by): return x / by"
        "\n@scale.mistake('harmless', 'Hint.')\ndef _(x, by): return by * x"
        "\n@scale.also_right\ndef _(x, by): return x + by"
    )
    questions = QUESTIONS.replace("soft_threshold", "soft_treshold")
    findings = validate(write_toy(tmp_path, cells=cells, key=key, questions=questions), seeds=1)
    solution, blank, right, mistakes, leaks, complete = (f.text for f in findings)
    assert "scale, seed 1" in solution
    assert "shuffled earns marks unanswered" in blank
    assert "key.py line" in right
    assert "'again' is taken for 'divides'" in mistakes
    assert "'harmless' gets full marks" in mistakes
    assert "line of the solution: return [value * by" in leaks
    assert "soft_treshold, which cannot be found" in complete


def test_faults_that_only_a_later_seed_shows_are_found(tmp_path):
    """The visible seeds are 1 to 3. On seed 9 alone, every case has the factor 1."""
    questions = QUESTIONS.replace(
        "by=int(rng.integers(3, 9))", "by=1 if rng.bit_generator.seed_seq.entropy[0] == 9 else 5"
    )
    key = KEY + (
        "\n@scale.mistake('adds', 'Hint.')\ndef _(x, by): return x + by"
        "\n@scale.mistake('one_more', 'Hint.')\ndef _(x, by): return x + 1"
        "\n@scale.mistake('adds', 'Hint.')\ndef _(x, by): return x + by - 1"
    )
    assignment = write_toy(tmp_path, key=key, questions=questions)
    assert validate(assignment, seeds=8)[3].problems == []
    assert [problem.partition(".")[0] for problem in validate(assignment, seeds=9)[3].problems] == [
        "scale, seed 9: 'divides' gets full marks",
        "scale, seed 9: 'one_more' is taken for 'adds'",
        "scale, seed 9: 'adds' gets full marks",
    ]


@pytest.mark.parametrize("name", ["06_conjugate", "."])
def test_an_unknown_assignment_is_named(name, capsys):
    assert main(["validate", name]) == 2
    assert "assignment" in capsys.readouterr().err


@pytest.mark.parametrize("rule", ["math.sqrt", "numpy.add", "math"])
def test_a_rule_that_matches_no_call_is_rejected(rule, tmp_path):
    questions = QUESTIONS.replace("lectures_lib.soft_threshold", rule)
    findings = validate(write_toy(tmp_path, questions=questions), seeds=1)
    assert f"forbids {rule}" in findings[-1].text
