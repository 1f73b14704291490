"""Zips and folders, as lists of files."""

import io
import stat
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath, PureWindowsPath

from skills.import_export.skill_set import File
from skills.services import limits
from skills.services.errors import Invalid, TooLarge

NESTED_ZIPS = 2

_JUNK = {"__macosx", "__pycache__", "node_modules", "thumbs.db", "desktop.ini"}
_ENCRYPTED = 0x1
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError)


class SizeBudget:
    """Counts the bytes and the files of one import against their limits."""

    def __init__(self) -> None:
        self._bytes = self._files = 0

    def take(self, name: str, size: int) -> None:
        self._bytes += size
        self._files += 1
        if self._bytes > limits.IMPORT_BYTES:
            most = limits.IMPORT_BYTES // 2**20
            raise TooLarge(f"{name}: Unpacked, this import is larger than the limit of {most} MB.")
        if self._files > limits.IMPORT_FILES:
            most = limits.IMPORT_FILES
            raise TooLarge(f"{name}: This import has more than the limit of {most:,} files.")


def files_at(path: Path) -> list[File]:
    """A file, or all that a folder holds. Names start with the folder's own."""
    try:
        if path.is_dir():
            root = Path(path.resolve().name)
            found = [((root / each.relative_to(path)).as_posix(), each) for each in _walk(path)]
        elif path.is_file():
            found = [(path.name, path)]
        else:
            raise Invalid.at(str(path), "There is no such file or folder.")
        if not found:
            raise Invalid.at(str(path), "This folder has no files.")
        budget = SizeBudget()
        for name, each in found:
            budget.take(name, each.stat().st_size)
        return [File(name, each.read_bytes()) for name, each in found]
    except OSError as error:
        where = str(error.filename or path)
        raise Invalid.at(where, f"This cannot be read: {error.strerror}.") from None


def unzipped(file: File, budget: SizeBudget) -> list[File]:
    """The zip's files, named under it. All are checked before any is unpacked."""
    try:
        with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
            members = [each for each in archive.infolist() if _wanted(each, file.name)]
            for member in members:
                budget.take(file.name, member.file_size)
            return [
                File(f"{file.name}/{_path(member)}", _unpack(archive, member))
                for member in sorted(members, key=_path)
            ]
    except DAMAGE as error:
        raise Invalid.at(file.name, f"This zip cannot be read: {error}.") from None


def is_workbook(file: File) -> bool:
    """An xlsx file is a zip too."""
    try:
        with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
            return "xl/workbook.xml" in archive.namelist()
    except DAMAGE:
        return False


def zipped(files: Sequence[File]) -> bytes:
    """The same files always give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for file in files:
            member = zipfile.ZipInfo(file.name)
            member.external_attr = (stat.S_IFREG | 0o644) << 16
            archive.writestr(member, file.data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _is_junk(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in _JUNK


def _walk(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if _is_junk(path.name):
            continue
        if path.is_symlink():
            raise Invalid.at(str(path), "Links are not followed. Import what it points to.")
        if path.is_dir():
            yield from _walk(path)
        elif path.is_file():
            yield path


def _path(member: zipfile.ZipInfo) -> PurePosixPath:
    return PurePosixPath(member.filename.replace("\\", "/"))


def _wanted(member: zipfile.ZipInfo, zip_name: str) -> bool:
    path = _path(member)
    where = f"{zip_name}, {member.filename}"
    if PureWindowsPath(path).anchor or ".." in path.parts:
        raise Invalid.at(where, "This path leads outside the zip's folder.")
    if member.filename.endswith(("/", "\\")) or any(map(_is_junk, path.parts)):
        return False
    if stat.S_ISLNK(member.external_attr >> 16):
        raise Invalid.at(where, "This is a link, which may lead outside the zip's folder.")
    if member.flag_bits & _ENCRYPTED:
        raise Invalid.at(where, "This has a password. Zip the files again without one.")
    # zipfile cannot bound what the other methods unpack in one read.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Invalid.at(where, "Zip this again with the usual compression, Deflate.")
    return True


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    with archive.open(member) as stream:
        # No more than it declares: a zip that understates a size fails its checksum.
        return stream.read(member.file_size + 1)
