"""The autograder's zip, and its own scripts run in Gradescope's layout."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from msgspec.structs import replace

from lectures_lib.cli import main
from lectures_lib.grading.gradescope.autograder import gradescope_report
from lectures_lib.grading.results import Doubt, Result
from lectures_lib.grading.store import read_record, result_path
from tests.grading.small_class import (
    KEY,
    USUAL,
    graded,
    notebook,
    saved,
    write_assignment,
    write_files,
)
from tests.grading.stored_class import store

PYTHON = f"python{sys.version_info.major}.{sys.version_info.minor}"


def unpack(parent, root, *options):
    """Build the zip, and lay it out under `root` as Gradescope does."""
    folder, out = write_assignment(parent), parent / "autograder.zip"
    (folder / "requirements.txt").write_text("six\n")
    assert main(["gradescope", str(folder), "--out", str(out), *options]) == 0
    with zipfile.ZipFile(out) as archive:
        archive.extractall(root / "source")
        modes = {entry.filename: entry.external_attr >> 16 for entry in archive.infolist()}
    shutil.copy(root / "source/run_autograder", root)
    (root / "run_autograder").chmod(0o755)
    return modes


def run(script, root, path):
    # pip would spend half a minute on compiling modules, most of which nothing here imports.
    environment = os.environ | {"AUTOGRADER_ROOT": str(root), "PATH": path, "PIP_COMPILE": "0"}
    return subprocess.run(script, env=environment, cwd=root, capture_output=True, text=True)


def test_the_zip_holds_the_scripts_the_package_and_one_key(tmp_path):
    modes = unpack(tmp_path, tmp_path)
    assert modes["setup.sh"] & modes["run_autograder"] & 0o111 == 0o111
    assert "package/lectures_lib/grading/gradescope/autograder.py" in modes
    private = [name for name in modes if re.search(r"/key\.py|\.ipynb|\.pyc", name)]
    assert sorted(private) == ["assignment/ps1/key.py", "assignment/ps1/solution.ipynb"]
    assert (tmp_path / "source/assignment/ps1/key.py").read_text() == KEY
    requirements = (tmp_path / "source/requirements.txt").read_text().split()
    assert {f"numpy=={version('numpy')}", "six"} <= set(requirements)
    assert not [line for line in requirements if re.match("jupyter|sphinx|distributed", line)]


def test_what_the_assignment_imports_is_pinned_and_an_old_pin_gives_way(tmp_path):
    folder, out = write_assignment(tmp_path), tmp_path / "autograder.zip"
    (folder / "key.py").write_text(f"{KEY}\n\ndef unused():\n    from sympy.abc import x\n")
    (folder / "requirements.txt").write_text("NumPy==1.19.5\nsix<2", "utf-8-sig")
    assert main(["gradescope", str(folder), "--out", str(out)]) == 0
    lines = zipfile.Path(out, "requirements.txt").read_text("utf-8").splitlines()
    assert lines[-3:] == [f"sympy=={version('sympy')}", "NumPy", "six<2"]


def test_the_course_that_a_wheel_carries_stays_behind(tmp_path, monkeypatch):
    names = ["__init__.py", "_bundled/exercises/a/key.py", "_bundled/book/a.md"]
    package = write_files(tmp_path / "site/lectures_lib", dict.fromkeys(names, b""))
    monkeypatch.setattr("lectures_lib.__file__", str(package / "__init__.py"))
    carried = [name for name in unpack(tmp_path, tmp_path) if "/lectures_lib/" in name]
    assert carried == ["package/lectures_lib/__init__.py"]


def test_a_doubt_is_shown_at_once_and_never_as_a_plain_zero(tmp_path):
    doubt = Doubt("package", "coin_map", "It imports seaborn, which grading lacks.", "Install it.")
    store(tmp_path, "a", "wrong")
    result = read_record(result_path(tmp_path, "a"), Result)
    assert "person" not in gradescope_report(result, "hidden")["output"]
    report = gradescope_report(replace(result, doubts=(doubt,)), "hidden")
    assert report["visibility"] == "visible" and report["output"].startswith("For a person")
    assert f"coin_map: {doubt.cause}" in report["output"]
    assert report["extra_data"]["for_a_person"] == [f"coin_map: {doubt.cause}"]
    assert ["Not final" in test["output"] for test in report["tests"]] == [False, True]


def test_points_add_up_without_noise(tmp_path):
    folder = write_assignment(tmp_path)
    questions = (folder / "questions.py").read_text()
    for old, new in [("1", "1.1"), ("2", "2.2"), ("4", "3.3")]:
        questions = questions.replace(f"(points={old})", f"(points={new})")
    (folder / "questions.py").write_text(questions)
    write_files(tmp_path / "class", {"a.ipynb": saved(notebook(square="blank"))})
    graded(tmp_path)
    result = read_record(result_path(tmp_path / "out", "a"), Result)
    assert (gradescope_report(result, "visible")["score"], result.max_score) == (3.3, 6.6)


def test_the_output_must_be_a_zip(tmp_path, capsys):
    assert main(["gradescope", "06_conjugacy", "--out", str(tmp_path / "grades.csv")]) == 2
    assert "must name a .zip" in capsys.readouterr().err


@pytest.mark.parametrize("ubuntu", [True, False])
def test_setup_installs_python_where_the_image_lacks_it(tmp_path, ubuntu):
    unpack(tmp_path, tmp_path)
    logs = f'echo "${{0##*/}} $*" >> {tmp_path}/log'
    fakes = {"apt-get": logs, "add-apt-repository": logs, "grep": f"exit {int(not ubuntu)}"}
    fakes[PYTHON] = "exit 127"
    for name, body in fakes.items():
        write_files(tmp_path / "bin", {name: f"#!/bin/sh\n{body}\n".encode()})
        (tmp_path / "bin" / name).chmod(0o755)
    run(["bash", "source/setup.sh"], tmp_path, f"{tmp_path}/bin:{os.defpath}")
    calls = (tmp_path / "log").read_text().splitlines()
    assert calls[-1] == f"apt-get install -y {PYTHON} {PYTHON}-venv"
    assert ("add-apt-repository -y ppa:deadsnakes/ppa" in calls) == ubuntu


@pytest.fixture(scope="module")
def container(tmp_path_factory):
    """A stand-in for /autograder, after setup.sh. Like it, other users may enter it."""
    system = shutil.which(PYTHON, path="/usr/local/bin:/usr/bin")
    if sys.platform != "linux" or os.geteuid() != 0:
        pytest.skip("Gradescope's scripts run as root on Linux")
    if not system or subprocess.run([system, "-c", "import ensurepip"]).returncode:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs the system's {PYTHON}-venv")
    with TemporaryDirectory() as folder:
        root = Path(folder)
        root.chmod(0o755)
        unpack(tmp_path_factory.mktemp("built"), root, "--visibility", "after_due_date")
        setup = run(["bash", "source/setup.sh"], root, f"{Path(system).parent}:{os.defpath}")
        assert setup.returncode == 0, setup.stderr
        yield root


def submit(root, files):
    shutil.rmtree(root / "submission", ignore_errors=True)
    write_files(root, {"submission/": b"", "submission_metadata.json": b"{}"})
    write_files(root / "submission", files)
    finished = run([root / "run_autograder"], root, os.defpath)
    assert finished.returncode == 0, finished.stderr
    return json.loads((root / "results/results.json").read_text())


@pytest.mark.install
def test_marks_hints_and_refusals_reach_results_json(container):
    plot = "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()"
    report = submit(container, {"my work.ipynb": saved(notebook(plot, **USUAL))})
    tests = [(t["name"], t["score"], t["max_score"], t["status"]) for t in report["tests"]]
    assert tests == [
        ("double", 1, 1, "passed"),
        ("spread", 0, 2, "failed"),
        ("square", 4, 4, "passed"),
    ]
    assert (report["score"], report["output"]) == (5, "Graded my work.ipynb.")
    assert "standard deviation" in report["tests"][1]["output"]
    assert report["tests"][0]["visibility"] == "after_due_date"
    for files, cause in [({"scan.pdf": b"%PDF"}, "not a notebook"), ({}, "no notebook")]:
        report = submit(container, files)
        assert report["score"] == 0 and cause in report["output"]


@pytest.mark.install
@pytest.mark.parametrize("missing", [["landlock"], ["landlock", "seccomp"]])
def test_the_key_is_out_of_reach_without_landlock(container, missing):
    switch = container / "venv/lib" / PYTHON / "site-packages/older_kernel.pth"
    line = "import lectures_lib.running.sandbox as s; s.{}.problem = lambda: 'absent'\n"
    switch.write_text("".join(map(line.format, missing)))
    attempts = [
        f"open('{container}/source/assignment/ps1/key.py').read()",
        f"open('{container}/source/settings.json').read()",
        f"open('{container}/results/results.json', 'w')",
        f"open('{container}/venv/lib/{PYTHON}/site-packages/six.py', 'a')",
        f"open('{container}/run_autograder').read()",  # open to all, so only Landlock forbids it
    ]
    try:
        report = submit(container, {"a.ipynb": saved(notebook(*attempts))})
    finally:
        switch.unlink()
    protections = report["extra_data"]["protections"]
    assert "separate user" in protections and not set(missing) & set(protections)
    assert report["score"] == 7
    assert report["output"].count("(PermissionError)") == 4
    assert "run_autograder" not in report["output"]
