"""List what a folder or a zip holds. Nothing is unpacked to disk, and no link is followed."""

import io
import os
import stat
import unicodedata
import zlib
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from lectures_lib._errors import LecturesError
from lectures_lib.grading.intake import limits
from lectures_lib.grading.intake.limits import Refusal, require_at_most

_CLUTTER = {"__macosx", "__pycache__", "site-packages", "node_modules", "thumbs.db", "desktop.ini"}
_ZIP_ERRORS = (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError)
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_DIRECTORY_ENTRY = b"PK\x01\x02"


@dataclass(frozen=True)
class File:
    """A file, read only when needed. A folder is one with an empty last part."""

    parts: tuple[str, ...]
    size: int = 0
    load: Callable[[], bytes] = bytes
    regular: bool = True

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    @property
    def name(self) -> str:
        return self.parts[-1]

    @cached_property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    def read(self) -> bytes:
        """Return the contents, or raise a Refusal."""
        if not self.regular:
            raise Refusal("link", f"{self.path} is a link or a device, and was not opened.")
        require_at_most(self.path, self.size, limits.FILE_SIZE, "bytes")
        try:
            return self.load()
        except (OSError, *_ZIP_ERRORS) as error:
            reason = getattr(error, "strerror", None) or str(error) or "it ends early"
            raise Refusal("unreadable", f"{self.path} could not be read: {reason}.") from None


@contextmanager
def open_files(source: Path, skip: Collection[Path] = ()) -> Iterator[list[File]]:
    """Yield the files of a folder (but for the folders in `skip`), a zip or one file."""
    if source.is_dir():
        yield list(_walk(source.resolve(), {path.resolve() for path in skip}))
    elif not source.is_file():
        raise LecturesError(f"There is no file or folder {source}.")
    elif source.suffix.lower() != ".zip":
        yield [File((_text(source.name),), source.stat().st_size, source.read_bytes)]
    else:
        with source.open("rb") as stream:
            try:
                archive = _open_zip(stream, source.name)
                entries = archive.infolist()
                require_at_most(source.name, len(entries), limits.CLASS_ENTRIES, "entries")
                size = sum(entry.file_size for entry in entries)
                require_at_most(source.name, size, limits.CLASS_UNPACKED, "bytes unpacked")
            except Refusal as refusal:
                raise LecturesError(str(refusal)) from None
            yield list(_members(archive, ()))


def unzip(file: File) -> list[File]:
    """Return the files in a student's own zip, or raise a Refusal."""
    data = file.read()
    # Counted in the bytes: ZipFile would first build an object for each of a million entries.
    require_at_most(file.path, data.count(_DIRECTORY_ENTRY), limits.STUDENT_ENTRIES, "entries")
    archive = _open_zip(io.BytesIO(data), file.path)
    size = sum(entry.file_size for entry in archive.infolist())
    require_at_most(file.path, size, limits.STUDENT_UNPACKED, "bytes unpacked")
    return list(_members(archive, file.parts))


def _walk(root: Path, skip: set[Path]) -> Iterator[File]:
    above_skipped = {parent for path in skip for parent in path.parents}
    folders: list[tuple[Path, tuple[str, ...]]] = [(root, ())]
    while folders:
        folder, above = folders.pop()
        try:
            entries = [(path, path.lstat()) for path in folder.iterdir()]
        except OSError as error:
            if folder == root:
                raise
            yield File((*above, "*.ipynb"), load=partial(_raise, error))
            continue
        if above and folder not in above_skipped:
            yield File((*above, ""))
        for path, status in entries:
            parts = (*above, _text(path.name))
            if _is_clutter(parts[-1]) or path in skip:
                continue
            if stat.S_ISDIR(status.st_mode):
                folders.append((path, parts))
            else:
                yield File(parts, status.st_size, path.read_bytes, stat.S_ISREG(status.st_mode))


def _raise(error: OSError) -> bytes:
    raise error


def _open_zip(stream: io.BufferedIOBase, name: str) -> ZipFile:
    try:
        return ZipFile(stream)
    except _ZIP_ERRORS:
        raise Refusal("unreadable", f"{name} is not a zip, or was cut short.") from None


def _members(archive: ZipFile, above: tuple[str, ...]) -> Iterator[File]:
    for entry in archive.infolist():
        name = entry.filename
        if not entry.flag_bits & _UTF8_NAME:
            with suppress(UnicodeError):  # macOS writes UTF-8 without saying so
                name = name.encode("cp437").decode()
        *folders, last = unicodedata.normalize("NFC", name).replace("\\", "/").split("/")
        parts = _before_clutter([*(part for part in folders if part.strip(".")), last])
        if parts != ("",):
            link = stat.S_ISLNK(entry.external_attr >> 16)
            yield File(above + parts, entry.file_size, partial(_extract, archive, entry), not link)


def _extract(archive: ZipFile, entry: ZipInfo) -> bytes:
    if entry.flag_bits & _ENCRYPTED:
        raise BadZipFile("it needs a password")
    # zipfile bounds the output of these two methods only.
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise BadZipFile("its zip uses a compression method other than Deflate")
    with archive.open(entry) as member:
        return member.read(entry.file_size + 1)


def _before_clutter(parts: Sequence[str]) -> tuple[str, ...]:
    """Reduce clutter to the folder that holds it, whose student must still get a row."""
    for depth, part in enumerate(parts):
        if _is_clutter(part):
            return (*parts[:depth], "")
    return tuple(parts)


def _is_clutter(name: str) -> bool:
    hidden = name.startswith(".") and not name.lower().endswith(".ipynb")
    return hidden or name.startswith("._") or name.lower() in _CLUTTER


def _text(name: str) -> str:
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="backslashreplace"))
