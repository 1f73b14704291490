"""Large imports are read in a child process. Parsed, a file takes up to 200 times its room."""

import io
import resource
import zipfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TypeVar, cast

from skills.import_export.archive import DAMAGE
from skills.import_export.skill_set import File
from skills.jobs.child import ChildFailed, ChildKilled, Children
from skills.services import limits
from skills.services.errors import Invalid, Problem, TooLarge

T = TypeVar("T")

_TOO_HEAVY = (
    f"Reading these files takes more than the limit of {limits.IMPORT_READING_SECONDS // 60} "
    f"minutes or {limits.DOCUMENT_MEMORY_BYTES // 2**30} GB of memory. Import less at once."
)
_ARCHIVES = (".zip", ".skill", ".xlsx", ".xlsm")

_children = Children(limits.IMPORT_READING_SECONDS)


def read_safely(read: Callable[[list[File]], T], files: Iterable[File]) -> T:
    """What the top-level function `read` makes of the files."""
    files = list(files)
    if not _is_large(files):
        return read(files)
    try:
        result, problems, excess = _children.call(_read, read, files)
    except ChildFailed as failure:
        if isinstance(failure, ChildKilled) or str(failure) == MemoryError.__name__:
            raise TooLarge(_TOO_HEAVY) from None
        raise
    if problems or excess:
        raise Invalid(problems) if problems else TooLarge(excess)
    return cast(T, result[0])


def _read(read: Callable[[list[File]], T], files: list[File]) -> tuple[list[T], list[Problem], str]:
    """Runs in the child, from which an exception would come back without its message."""
    with suppress(ValueError):  # macOS has no such limit, and another may be lower already
        resource.setrlimit(resource.RLIMIT_DATA, (limits.DOCUMENT_MEMORY_BYTES,) * 2)
    try:
        return [read(files)], [], ""
    except Invalid as invalid:
        return [], invalid.problems, ""
    except TooLarge as refusal:
        return [], [], str(refusal)


def _is_large(files: list[File]) -> bool:
    if sum(len(file.data) for file in files) > limits.SMALL_IMPORT_BYTES:
        return True
    return sum(map(_unpacked_size, files)) > limits.SMALL_IMPORT_BYTES


def _unpacked_size(file: File) -> int:
    """An archive inside another may hold anything."""
    try:
        with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
            members = archive.infolist()
    except DAMAGE:
        return len(file.data)
    is_nested = any(each.filename.lower().rstrip("/.").endswith(_ARCHIVES) for each in members)
    return limits.IMPORT_BYTES if is_nested else sum(each.file_size for each in members)
