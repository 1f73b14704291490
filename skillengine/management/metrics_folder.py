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


@contextmanager
def metrics_folder() -> Iterator[None]:
    """A new one for each start, so that servers that share a data folder count apart."""
    with ExitStack() as stack:
        if settings.SKILLENGINE_METRICS_TOKEN:
            parent = settings.SKILLENGINE_DATA_DIR / "metrics"
            parent.mkdir(exist_ok=True)
            with FileLock(parent / "lock"):
                _remove_abandoned(parent)
                folder = Path(tempfile.mkdtemp(dir=parent))
                stack.callback(shutil.rmtree, folder, ignore_errors=True)
                stack.enter_context(FileLock(folder / "lock"))
            os.environ[metrics.FOLDER_VARIABLE] = str(folder)
        yield


def _remove_abandoned(parent: Path) -> None:
    """Those of servers that were killed. One that runs holds its folder's lock."""
    for folder in filter(Path.is_dir, parent.iterdir()):
        with suppress(Timeout, OSError), FileLock(folder / "lock", timeout=0):
            shutil.rmtree(folder)
