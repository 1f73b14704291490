"""The folder in which one server's workers keep their counts."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from django.conf import settings
from filelock import FileLock, Timeout

from skills import metrics

# prometheus_client maps sparse files, so on a disk that has filled up, counting would kill the
# worker with SIGBUS. Linux has a folder that is in memory.
_MEMORY = Path("/dev/shm")
_PREFIX = "skillengine-metrics-"


@contextmanager
def metrics_folder() -> Iterator[None]:
    """A new one for each start, so that the servers of one machine count apart."""
    with ExitStack() as stack:
        if settings.SKILLENGINE_METRICS_TOKEN:
            parent = _MEMORY if os.access(_MEMORY, os.W_OK) else settings.SKILLENGINE_DATA_DIR
            folder = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=parent))
            stack.callback(shutil.rmtree, folder, ignore_errors=True)
            stack.enter_context(FileLock(folder / "lock"))
            (folder / "started").touch()  # only now may another server judge it by its lock
            _remove_abandoned(beside=folder)
            os.environ[metrics.FOLDER_VARIABLE] = str(folder)
        yield


def _remove_abandoned(beside: Path) -> None:
    """Those of this user's servers that were killed. One that runs holds its folder's lock."""
    for folder in set(beside.parent.glob(f"{_PREFIX}*")) - {beside}:
        with suppress(Timeout, OSError):
            if folder.lstat().st_uid == beside.stat().st_uid and (folder / "started").exists():
                with FileLock(folder / "lock", timeout=0):
                    shutil.rmtree(folder)
