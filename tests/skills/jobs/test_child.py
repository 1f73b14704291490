"""The child process in which the server fits."""

import os
import signal
import subprocess
import sys

import psutil
import pytest

from skills.jobs import child
from tests.server import ROOT


@pytest.fixture
def apart():
    yield (started := child.Child())
    started.stop()


def test_one_child_answers_every_call_whatever_it_prints_or_raises(apart, caplog):
    pid = apart.call(os.getpid)
    assert pid != os.getpid()
    assert apart.call(os.write, 1, b"noise") == 5
    with pytest.raises(child.ChildFailed, match=r"^ValueError$"):
        apart.call(int, "private words")
    assert "ValueError" in caplog.text and "private words" not in caplog.text
    assert apart.call(os.getpid) == pid


def test_a_child_that_is_killed_fails_its_call_and_is_replaced(apart):
    with pytest.raises(child.ChildKilled):
        apart.call(signal.raise_signal, signal.SIGKILL)
    assert apart.call(abs, -1) == 1


def test_a_call_that_hangs_is_ended(apart, monkeypatch):
    monkeypatch.setattr(child, "_MOST_SECONDS", 0.2)
    with pytest.raises(child.ChildFailed):
        apart.call(signal.pause)


def test_an_idle_child_ends(apart, monkeypatch):
    process = psutil.Process(apart.call(os.getpid))
    monkeypatch.setattr(child, "_IDLE_SECONDS", 0)
    apart.call(abs, 1)
    apart._timer.join(20)
    assert not process.is_running()


def test_a_busy_child_ends_with_its_killed_parent(tmp_path):
    os.mkfifo(pipe := tmp_path / "held by the child")
    work = f"import signal; held = open({str(pipe)!r}, 'w'); signal.pause()"
    script = f"from skills.jobs.child import Child; Child().call(exec, {work!r})"
    with subprocess.Popen([sys.executable, "-c", script], cwd=ROOT) as parent, pipe.open() as held:
        parent.kill()
        assert held.read() == ""  # returns when the child has gone
