"""Write the assignment's folder, run its solution, and tell the author what came of it."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from lectures_lib._errors import LecturesError
from lectures_lib.authoring.importing import nbgrader, otter
from lectures_lib.authoring.importing.draft import Draft, origin_of
from lectures_lib.authoring.proving import Proof, named, prove
from lectures_lib.checking.asserts.files import OUR_FILES, files_in, is_listed
from lectures_lib.checking.asserts.headers import Header, split_header
from lectures_lib.checking.assignment import FORMAT, Assignment, load_assignment
from lectures_lib.checking.handout import KERNEL, leaks_in, unchecked_copy
from lectures_lib.checking.notebooks import Node, new_notebook, notebook_text, read_notebook
from lectures_lib.checking.questions import add_up
from lectures_lib.checking.wording import clip

_PICTURE = re.compile(r"""(?:!\[[^\]]*\]\(\s*|<img[^>]*\bsrc=["']?)(?!\w+:|//)([^\s"')>]+)""")
_MOST_NAMED = 8


def import_assignment(source: Path, out: Path) -> str:
    """Make the assignment `out` from a notebook or a folder of them, and return the table."""
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise LecturesError(f"{out} is not empty. Choose a new folder.")
    if source.is_dir() and out.resolve().is_relative_to(source.resolve()):
        raise LecturesError(f"{source} is only read, so --out must be outside it.")
    draft, home = Draft(), source if source.is_dir() else source.parent
    notebooks = _notebooks(source, draft)
    for path, notebook in notebooks.items():
        if len(notebooks) > 1:
            draft.add("raw", "", Header("NOTEBOOK", [re.sub(r"[^\w .()-]|^\W", "_", path.stem)]))
        (otter if otter.is_master(notebook) else nbgrader).read(draft, path, notebook)
    whole = source.is_dir() and not any(map(otter.is_master, notebooks.values()))
    _choose_files(draft, home, whole=whole)
    with TemporaryDirectory() as temporary:
        folder = Path(temporary, out.resolve().name)
        _write(draft, home, folder)
        assignment = load_assignment(folder)
        if not (assignment.outline.tested or assignment.outline.marked):
            raise LecturesError(f"{source} has no cell that is tested or marked.")
        _settle(draft, assignment, prove(assignment))
        _write_notebook(draft, folder)
        table = _table(draft, load_assignment(folder))
        shutil.copytree(folder, out, dirs_exist_ok=True)
    return f"{table}\n\nWrote {out}. From now on, edit {out / 'solution.ipynb'}."


def _notebooks(source: Path, draft: Draft) -> dict[Path, Node]:
    found, others = {}, []
    for path in sorted(source.glob("[!.]*.ipynb")) if source.is_dir() else [source]:
        try:
            notebook = read_notebook(path.read_bytes())
        except LecturesError as error:
            raise LecturesError(f"{path}: {error}") from None
        language = str(notebook.metadata.get("kernelspec", {}).get("language") or "python")
        if not (otter.is_master(notebook) or nbgrader.is_source(notebook)):
            others.append(f"{path} {_what_else(notebook)}")
        elif not language.lower().startswith("python"):
            raise LecturesError(f"{path} is written in {language}, and only Python is graded.")
        else:
            _require_distinct_ids(path, notebook)
            found[path] = notebook
    if not found:
        raise LecturesError(others[0] if others else f"There is no notebook in {source}.")
    draft.notes[""] += [f"{other} It is left out." for other in others]
    return found


def _require_distinct_ids(path: Path, notebook: Node) -> None:
    """Jupyter's id is repeated where a merge has doubled a cell, and only its author can choose."""
    seen: dict[str, int] = {}
    for number, cell in enumerate(notebook.cells, start=1):
        if (name := str(cell.get("id") or "")) and seen.setdefault(name, number) != number:
            raise LecturesError(
                f"{origin_of(path, number, cell)}, has Jupyter's id {name!r}, and so has cell "
                f"{seen[name]}. Delete one, or put a new cell with the same text in its place."
            )


def _what_else(notebook: Node) -> str:
    if any("otter.Notebook(" in cell.source for cell in notebook.cells):
        return "is a copy that otter made. Import its master, which has the solutions and tests."
    return (
        "is from neither nbgrader nor otter: no cell has nbgrader's metadata, and none opens a "
        "question with BEGIN QUESTION."
    )


def _choose_files(draft: Draft, home: Path, *, whole: bool) -> None:
    """Take the listed files, and those that the cells name. nbgrader takes the `whole` folder."""
    for name in (*draft.files, *draft.private_files):
        if not (home / name).exists():
            raise LecturesError(f"The notebook lists the file {name}, which is not in {home}.")
        if (
            not (home / name).resolve().is_relative_to(home.resolve())
            and not (home / name).is_symlink()
        ):
            raise LecturesError(f"The notebook lists {name}, which is outside {home}. Move it in.")
    text, left = "\n".join(cell.source for cell in draft.cells), []
    for module in home.glob("*.py"):  # What a module that comes along needs comes too.
        if any(_named_in(text, module, home)):
            text += "\n" + module.read_text("utf-8", "replace")
    for entry in sorted(home.iterdir()):
        name, listed = entry.name, [*draft.files, *draft.private_files]
        if (
            name.startswith((".", "__pycache__"))
            or entry.suffix == ".ipynb"
            or is_listed(name, listed)
        ):
            continue
        wanted = [name] if whole else list(_named_in(text, entry, home))
        if name in OUR_FILES and wanted:
            raise LecturesError(f"{entry} has a name that we need for ourselves. Rename it.")
        draft.files += [one for one in wanted if not is_listed(one, listed)]
        left += [name] * (not wanted and entry.is_file() and name != "requirements.txt")
    draft.files = list(dict.fromkeys(Path(name).as_posix() for name in draft.files))
    if draft.files:
        draft.notes[""].append(f"Students get these files: {_some(draft.files)}.")
    if left:
        draft.notes[""].append(f"No cell names these files, so they are left out: {_some(left)}.")
    for cell, origin in zip(draft.cells, draft.origins, strict=True):
        for picture in _PICTURE.findall(cell.source) if cell.cell_type == "markdown" else []:
            if not is_listed(picture.replace("%20", " "), draft.files):
                draft.notes[""].append(f"{origin}, shows {picture}, which is not among the files.")
    for kind, names in (("PRIVATE FILES", draft.private_files), ("FILES", draft.files)):
        if names:
            draft.add("raw", "", Header(kind, names))


def _named_in(text: str, entry: Path, home: Path) -> Iterator[str]:
    """Yield the files that the text names, or a whole folder if it names none of those inside."""
    name = re.escape(entry.name)
    module = rf"(?m)^\s*(from|import)\s+([\w, ]+, *)?{re.escape(entry.stem)}\b"
    if entry.suffix in ("", ".py") and re.search(module, text):
        if entry.is_file() or any(entry.glob("*.py")):
            yield entry.name
    elif entry.is_file():
        if re.search(
            rf"""(?<![\w.-]){name}(?![\w-])""" if entry.suffix else rf"""["']{name}["']""", text
        ):
            yield entry.name
    elif re.search(rf"""["'(=](\./)?{name}[/"']""", text):
        inside = [file.relative_to(home).as_posix() for file in files_in(entry)]
        computed = re.search(rf"""["'](\./)?{name}(/?["']|/[^"'\n]*[{{%*])""", text)
        if computed and not any(file.endswith(".ipynb") for file in inside):
            yield entry.name
        else:
            yield from (file for file in inside if file in text.replace("%20", " "))


def _some(names: list[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + f" and {more} more" * (more > 0)


def _write(draft: Draft, home: Path, folder: Path) -> None:
    folder.mkdir()
    for name in (*draft.files, *draft.private_files):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if (home / name).is_dir():
            (folder / name).mkdir(exist_ok=True)
        for file in files_in(home / name):
            (copy := folder / file.relative_to(home)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
    if not draft.requirements and (home / "requirements.txt").is_file():
        draft.requirements = (home / "requirements.txt").read_text("utf-8-sig", "replace")
    needs = [line for line in draft.requirements.splitlines() if not re.match(r"otter|\s*$", line)]
    if needs:
        (folder / "requirements.txt").write_text("\n".join(needs) + "\n", "utf-8")
    if draft.rubrics:
        keys = (
            f"key_{at} = Key({name!r}, rubric={text!r})\n"
            for at, (name, text) in enumerate(draft.rubrics.items(), 1)
        )
        (folder / "key.py").write_text(
            "from lectures_lib.checking import Key\n\n" + "".join(keys), "utf-8"
        )
    _write_notebook(draft, folder)


def _write_notebook(draft: Draft, folder: Path) -> None:
    metadata = Node(
        kernelspec=KERNEL, language_info={"name": "python"}, lectures={"format": FORMAT}
    )
    (folder / "solution.ipynb").write_text(
        notebook_text(new_notebook(draft.cells, metadata)), "utf-8"
    )


def _settle(draft: Draft, assignment: Assignment, proof: Proof) -> None:
    """Note what the run showed, and write into each header the option that its test needs."""
    for number, error in proof.cell_errors:
        origin, said = draft.origins[number - 1], clip(error.message, 200)
        if error.kind == "FileNotFoundError" and (proof.failures or proof.cell_errors[1:]):
            raise LecturesError(f"{origin}, needs a file that is missing: {said}")
        draft.notes[""].append(f"{origin}, fails ({error.kind}): {said}")
    for trouble in proof.failures:
        note = named(trouble, assignment.outline.tested[trouble.question])
        draft.notes[trouble.question].append(
            note + ", so a person marks it" * (trouble.option == "by_hand")
        )
        headed = ((cell, *split_header(cell.cell_type, cell.source)) for cell in draft.cells)
        own = [
            one
            for one in headed
            if one[1] and one[1].kind == "TEST" and one[1].name == trouble.question
        ]
        cell, header, body = own[trouble.case]
        if "FileNotFoundError" in trouble.text and not trouble.option:
            origin = draft.origins[draft.cells.index(cell)]
            raise LecturesError(f"{origin}, needs a file that is missing: the test {trouble.text}.")
        if header and trouble.option:
            header.options[trouble.option] = ""
            cell.source = f"{header.line('code')}\n{body}"
    for name, score in proof.unanswered.items():
        draft.notes[name].append(f"the blank copy earns {score:.3g}")
    for part in assignment.outline.parts:
        draft.notes[""] += leaks_in(assignment, unchecked_copy(assignment, part))


def _table(draft: Draft, assignment: Assignment) -> str:
    outline, rows, points = (
        assignment.outline,
        [("Question", "Points", "Marked by", "Needs you")],
        [],
    )
    for name in dict.fromkeys(slot.name for slot in outline.slots() if slot.name):
        how = "a person"
        if tested := outline.tested.get(name):
            visible = any(case.visible_source for case in tested.cases)
            kinds = " and ".join(["visible"] * visible + ["hidden"] * tested.has_hidden) or "empty"
            how = (
                "tests and a person"
                if any(case.by_hand for case in tested.cases)
                else f"{kinds} tests"
            )
        points.append(tested.max_score if tested else outline.marked[name])
        first, *more = draft.notes[name] or [""]
        rows += [(name, f"{points[-1]:.4g}", how, first), *(("", "", "", note) for note in more)]
    rows.append(("Total", f"{add_up(points):.6g}", "", ""))
    widths = [max(len(row[at]) for row in rows) for at in range(3)]
    lines = [
        f"{a:{widths[0]}}  {b:>{widths[1]}}  {c:{widths[2]}}  {d}".rstrip() for a, b, c, d in rows
    ]
    return "\n".join([*lines, *[""] * bool(draft.notes[""]), *dict.fromkeys(draft.notes[""])])
