import os
from pathlib import Path

import pytest

from skillengine.management.metrics_folder import metrics_folder
from skills.metrics import FOLDER_VARIABLE


@pytest.fixture
def current(settings, monkeypatch):
    settings.SKILLENGINE_METRICS_TOKEN = "token"
    monkeypatch.setenv(FOLDER_VARIABLE, "")
    return lambda: Path(os.environ[FOLDER_VARIABLE])


@pytest.mark.skipif(not Path("/dev/shm").is_dir(), reason="only Linux has it")
def test_counts_are_private_and_off_the_disk_that_may_fill(current):
    with metrics_folder():
        assert (current().parent, current().stat().st_mode & 0o77) == (Path("/dev/shm"), 0)
    assert not current().exists()


def test_a_killed_servers_folder_is_removed_and_a_running_ones_kept(current, tmp_path, monkeypatch):
    monkeypatch.setattr("skillengine.management.metrics_folder._MEMORY", tmp_path)
    (killed := tmp_path / "skillengine-metrics-killed").mkdir()
    (killed / "started").touch()
    with metrics_folder():
        running = current()
        with metrics_folder():
            assert set(tmp_path.iterdir()) == {running, current()}
