"""The results folder: where each file lives, and how it is written and read."""

import hashlib
import json
import os
import re
import secrets
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import msgspec

from lectures_lib._errors import LecturesError
from lectures_lib._migrations import current_fields
from lectures_lib.grading.results import Record, Run

R = TypeVar("R", bound=Record)

_UNSAFE = re.compile(r'[\x00-\x1f\x7f-\x9f\ud800-\udfff<>:"/\\|?*]|^[. ]|[. ]$')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
_LONGEST_STEM = 180  # bytes; file systems allow 255, and suffixes need room


def file_stem(student: str) -> str:
    """Return the name of a student's files, without a suffix.

    It is the student's own name, unless some system would refuse that. A digest then keeps
    the altered names apart.

    >>> file_stem("学生 A"), file_stem("../a")
    ('学生 A', '_._a-61b4c98b')
    """
    safe = _UNSAFE.sub("_", student).encode()[:_LONGEST_STEM].decode(errors="ignore")
    if _WINDOWS_DEVICE.fullmatch(safe):
        safe = f"_{safe}"
    if student and safe == student:
        return student
    digest = hashlib.sha256(student.encode(errors="surrogatepass")).hexdigest()
    return f"{safe}-{digest[:8]}"


def file_state(path: Path) -> tuple[int, ...]:
    """Return what changes whenever a file or a folder does, or () if there is none."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return ()
    return status.st_ino, status.st_mtime_ns, status.st_size


def write_atomic(
    path: Path, content: str | bytes, *, durable: bool = True, unless: Callable[[], bool] = bool
) -> None:
    """Replace `path` with `content`, so that it never holds half of either.

    A `durable` file also survives a power cut. Files that can be rebuilt need not wait for that.
    `unless` is asked at the last moment.
    """
    data = content.encode(errors="replace") if isinstance(content, str) else content
    partial = path.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("xb") as file:
                file.write(data)
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
            if not unless():
                partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise LecturesError(
            f"Could not write {path}: {error.strerror}. What was saved before is intact; "
            "put this right and run the same command again."
        ) from error


def record_text(record: Record) -> str:
    """Return `record` as JSON, with the format's version."""
    versioned = {"format": record.FORMAT, **msgspec.to_builtins(record)}
    text = json.dumps(versioned, ensure_ascii=False, allow_nan=False).encode(errors="replace")
    return msgspec.json.format(text, indent=1).decode() + "\n"


def write_record(path: Path, record: Record) -> None:
    """Save `record` where `read_record` can read it."""
    write_atomic(path, record_text(record))


class DamagedRecord(LecturesError):
    """A stored file is not what `write_record` wrote."""


class _Versioned(msgspec.Struct):
    format: int


def read_record(path: Path, kind: type[R]) -> R:
    """Return what `write_record` saved, in this release or an earlier one."""
    try:
        fields = json.loads(path.read_bytes())
        if (stored := msgspec.convert(fields, _Versioned).format) > kind.FORMAT:
            raise LecturesError(
                f"{path} has format {stored}, and this version reads format {kind.FORMAT}. "
                "Upgrade lectures-lib."
            )
        return msgspec.convert(current_fields(kind.__name__, fields), kind)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise DamagedRecord(
            f"{path} is damaged: {error}. Restore it, or delete it and run `lectures grade`."
        ) from error


def result_path(out: Path, student: str) -> Path:
    """Return where a student's result is kept."""
    return out / "results" / f"{file_stem(student)}.json"


def result_paths(out: Path) -> list[Path]:
    """Return the files of all saved results."""
    return sorted((out / "results").glob("[!.]*.json"))


def read_run(out: Path) -> Run:
    """Return the description of the assignment that was graded into `out`."""
    if not (out / "run.json").is_file():
        raise LecturesError(f"{out} has no run.json. Give the --out folder of `lectures grade`.")
    return read_record(out / "run.json", Run)


def write_run(out: Path, run: Run) -> None:
    """Save the description that `read_run` returns."""
    write_record(out / "run.json", run)
