"""The downloaded chapters, in the programs that a reader opens them with."""

import re
import shutil

import nbformat
import pytest
from playwright.sync_api import expect

from lectures_lib._course import BOOK
from lectures_lib.publishing.source import code_cells, notebook_pages
from tests.jupyterlab import jupyterlab

CHAPTERS = [page for page in notebook_pages(BOOK) if page.stem != "index"]


@pytest.mark.parametrize("source", CHAPTERS, ids=lambda page: page.stem)
def test_a_notebook_holds_the_code_that_the_build_ran(site, source):
    notebook = nbformat.read(site / "notebooks" / "chapters" / f"{source.stem}.ipynb", 4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for cell, ran in zip(cells, code_cells(source.read_text("utf-8")), strict=True):
        assert ran.body == re.sub(r"\A(%%capture.*\n.*|# Click to unfold.)\n", "", cell.source)


@pytest.mark.browser
def test_a_chapter_runs_and_reads_in_jupyterlab(site, browser, tmp_path):
    shutil.copy(site / "notebooks/chapters/06_conjugacy.ipynb", tmp_path)
    with jupyterlab(tmp_path) as lab, browser.new_context(device_scale_factor=0.25) as context:
        page = context.new_page()
        page.set_viewport_size({"width": 1200, "height": 30_000})  # It draws only what is in view.
        lab.open(page, "06_conjugacy.ipynb")
        lab.command(page, "notebook:clear-all-cell-outputs")
        lab.command(page, "notebook:run-all-cells")
        page.locator("lectures-slider input[type=range]").first.wait_for()
        # Prose is drawn a cell at a time, and its mathematics after that.
        page.locator(".jp-MarkdownCell h2", has_text="Sources").wait_for()
        expect(page.locator(".jp-RenderedMarkdown", has_text="$")).to_have_count(0, timeout=120_000)
        cells = page.evaluate("jupyterapp.shell.currentWidget.model.toJSON().cells")
        code = [cell for cell in cells if cell["cell_type"] == "code"]
        assert [cell["execution_count"] for cell in code] == list(range(1, len(code) + 1))
        solutions = [cell for cell in code if "".join(cell["source"]).startswith("%%capture")]
        assert solutions and not any(cell["outputs"] for cell in solutions)
        assert page.locator("mjx-merror").count() == 0
        assert page.locator(".jp-MarkdownCell details:not([open])").count() >= 4
        prose = "".join(page.locator(".jp-RenderedMarkdown").all_inner_texts())
        assert not any(markup in prose for markup in ("$", "**", "{eval}", ":::"))
