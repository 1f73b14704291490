"""Large imports are read in a child process. Parsed, a file takes up to 200 times its room."""

import io
import resource
import threading
import zipfile
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TypeVar
from weakref import WeakValueDictionary

from skills.import_export.archive import DAMAGE
from skills.import_export.skill_set import File
from skills.jobs.child import Child, ChildFailed
from skills.services import limits
from skills.services.errors import Invalid, Problem, TooLarge, Unavailable

T = TypeVar("T")

_TOO_HEAVY = (
    f"Reading these files takes more than the limit of {limits.IMPORT_READING_SECONDS // 60} "
    f"minutes or {limits.DOCUMENT_MEMORY_BYTES // 2**30} GB of memory. Import less at once."
)
_ARCHIVES = (".zip", ".skill", ".xlsx", ".xlsm")

_readers = threading.Semaphore(limits.LARGE_IMPORTS)
_reader_of: WeakValueDictionary[Hashable, threading.Semaphore] = WeakValueDictionary()
_lock = threading.Lock()


def read_safely(read: Callable[[list[File]], T], files: Iterable[File], owner: Hashable) -> T:
    """What the top-level function `read` makes of the files. `owner` is their organization."""
    files = list(files)
    if not _is_large(files):
        return read(files)
    child = Child(limits.IMPORT_READING_SECONDS)
    with _turn_of(owner):
        try:
            outcome = child.call(_read, read, files)
        except ChildFailed as failure:
            if isinstance(failure, Unavailable) or str(failure) == MemoryError.__name__:
                raise TooLarge(_TOO_HEAVY) from None
            raise
        finally:
            child.stop()
    result, problems, excess = outcome
    if problems or excess:
        raise Invalid(problems) if problems else TooLarge(excess)
    return result[0]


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


@contextmanager
def _turn_of(owner: Hashable) -> Iterator[None]:
    with _lock:
        own = _reader_of.setdefault(owner, threading.Semaphore())
    with ExitStack() as held:
        for semaphore in (own, _readers):
            if not semaphore.acquire(timeout=limits.LARGE_IMPORT_WAIT_SECONDS):
                raise Unavailable("Another large import is being read. Try again when it is done.")
            held.callback(semaphore.release)
        yield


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
