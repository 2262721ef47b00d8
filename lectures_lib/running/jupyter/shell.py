"""IPython's own shell, less what needs a screen, another process or the network."""

import ast
import functools
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from tempfile import TemporaryDirectory
from typing import Any

from IPython.core.compilerop import CachingCompiler
from IPython.core.displayhook import DisplayHook
from IPython.core.inputtransformer2 import TransformerManager
from IPython.core.interactiveshell import ExecutionInfo, InteractiveShell
from IPython.utils.text import SList
from traitlets.config import Config

#: Cell magics that hand their body to another program.
SCRIPTS = ("script", "bash", "sh", "python", "python3", "perl", "ruby", "cmd", "sx", "system", "!")
_IGNORED_LINES = (
    *("pip", "conda", "mamba", "micromamba", "uv", "debug", "pdb", "edit"),
    *("autosave", "clear", "less", "more", "man", "connect_info", "qtconsole"),  # a kernel's own
)
_MAY_BE_MAGIC = re.compile(r"\s*+(?!#)(?:[,;/]|.*[%!?])")
_INDENTED_TIME = re.compile(r"^(\s+)get_ipython\(\).run_line_magic\('time', (.[\w, ]+=.*)\)$")

#: Given a cell's statements and file name, yields a block to run each in, or ends the cell early.
Watch = Callable[[list[ast.stmt], str], Iterator[AbstractContextManager[object]]]


class _Results(DisplayHook):
    """Keeps `_` and `Out`, but spends no time on making a result readable."""

    def __call__(self, result: object = None) -> None:
        self.check_for_underscore()
        if result is not None and not self.quiet():
            self.update_user_ns(result)


class _Transformer(TransformerManager):
    def do_token_transforms(self, lines: list[str]) -> list[str]:
        """Tokenising takes longer than running most cells, so do it only where it can matter."""
        if not any(map(_MAY_BE_MAGIC.match, lines)):
            return lines
        # Inside a function, %time would lose the variable that it assigns.
        lines = super().do_token_transforms(lines)
        return [_INDENTED_TIME.sub(lambda m: m[1] + ast.literal_eval(m[2]), x) for x in lines]


class _Compiler(CachingCompiler):
    """Keeps the source of code under %%time too, so that feedback can quote its lines."""

    def ast_parse(self, source: str, *args: Any, **options: Any) -> Any:
        self._parsed = source
        return super().ast_parse(source, *args, **options)

    def __call__(self, source: Any, filename: str, *args: Any, **options: Any) -> Any:
        name = self.cache(self._parsed) if filename == "<timed exec>" else filename
        return super().__call__(source, name, *args, **options)


class _Store(dict[str, object]):
    """What `%store` and `%cd` would keep in the user's profile."""

    def keys(self, pattern: str = "") -> Any:
        return [key for key in self if key.startswith(pattern.rstrip("*"))]


class Shell(InteractiveShell):
    """Tells `watch` of the next cell's statements, and `on_error` of what it would have shown."""

    watch: Watch | None = None
    run_tests: Callable[[str], None]
    on_error: Callable[[BaseException], None] | None = None

    async def run_ast_nodes(  # type: ignore[override]
        self, nodes: list[ast.stmt], name: str, interactivity: str = "last_expr", **options: Any
    ) -> bool:
        watch, self.watch = self.watch, None  # a cell that a magic runs is part of one statement
        if watch is None:
            return await super().run_ast_nodes(nodes, name, interactivity, **options)
        for node, step in zip(nodes, watch(nodes, name), strict=False):
            shown = interactivity if node is nodes[-1] or interactivity == "all" else "none"
            with step:
                if await super().run_ast_nodes([node], name, shown, **options):
                    return True
        return False

    def run_test_cell(self, source: str, question: str) -> None:
        """Run a question's tests, with no more of a cell's work than they could notice."""
        self.events.trigger("pre_run_cell", ExecutionInfo(source, True, False, True, None))
        if self.history_manager:
            self.history_manager.store_inputs(self.execution_count, source)
        self.execution_count += 1
        try:
            self.run_tests(question)
        except BaseException:
            self.showtraceback()

    def should_run_async(self, raw_cell: str, **options: Any) -> bool:
        """IPython compiles a cell once more to find out, which only these words can call for."""
        possible = "await" in raw_cell or "async" in raw_cell
        return possible and super().should_run_async(raw_cell, **options)

    def showtraceback(self, exc_tuple: Any = None, *args: object, **options: object) -> None:
        error = (exc_tuple or sys.exc_info())[1]
        if error and self.on_error:
            self.on_error(error.with_traceback(None))  # its frames may hold all the memory there is

    def showsyntaxerror(self, *args: object, **options: object) -> None:
        self.showtraceback()

    def showindentationerror(self) -> None:
        self.showtraceback()

    def _format_exception_for_storage(self, *args: Any, **options: Any) -> dict[str, Any]:
        return {}

    def _tee(self, channel: str) -> Any:
        return nullcontext()  # IPython would keep all that is printed

    def system(self, cmd: str) -> None:
        self.user_ns["_exit_code"] = 0

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> Any:
        return SList() if split else ""

    def ask_exit(self) -> None:
        raise SystemExit

    def ask_yes_no(self, prompt: str, default: object = None, interrupt: object = None) -> bool:
        return True

    def enable_gui(self, gui: object = None) -> None:
        pass

    def enable_matplotlib(self, gui: object = None) -> tuple[None, str]:
        return None, "agg"


def start_shell() -> Shell:
    """Return the process's shell, whose namespace is `__main__`. It keeps nothing on disk."""
    config = Config(
        HistoryManager={"enabled": False, "hist_file": ":memory:"},
        DisplayFormatter={"active_types": ["text/plain"]},
    )
    with TemporaryDirectory(dir=".") as profile:
        shell: Any = Shell.instance(
            config=config,
            ipython_dir=profile,
            displayhook_class=_Results,
            compiler_class=_Compiler,
            display_page=True,
        )
    shell.db = _Store()
    shell.input_transformer_manager = _Transformer()
    shell.display_formatter.ipython_display_formatter.enabled = False
    shell.extension_manager.load_extension("storemagic")
    timeit = _once(shell.find_line_magic("timeit"))
    shell.find_cell_magic("sx")  # IPython loads magics on demand, which would undo what follows
    shell.register_magic_function(timeit, "line_cell", "timeit")
    for kind, names in (("line", _IGNORED_LINES), ("cell", SCRIPTS)):
        for name in names:
            shell.register_magic_function(lambda *_: None, kind, name)
    return shell


def _once(timeit: Any) -> Callable[..., object]:
    """Make %timeit run its code once, unless it is told how often."""

    @functools.wraps(timeit)
    def once(line: str = "", cell: str | None = None, local_ns: object = None) -> object:
        counts = [f"-{x}1" for x in "nr" if not re.search(rf"(^|\s)-[a-z]*{x} ?[\d${{]", line)]
        return timeit(" ".join([*counts, line]), cell, local_ns)

    return once
