import os
import signal
import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def root():
    return Path(__file__).resolve().parents[1]


@pytest.fixture(scope="session")
def build(root):
    return Path(os.environ.get("ROBSID_BUILD", root / "build"))


@pytest.fixture
def run(tmp_path):
    """Runs a program in `tmp_path`, expects it to succeed and returns its output."""

    def run(*words, env=None):
        done = subprocess.run(
            list(map(str, words)), capture_output=True, text=True, cwd=tmp_path, env=env
        )
        assert done.returncode == 0, done.stdout[-4000:] + done.stderr[-4000:]
        return done.stdout

    return run


@pytest.fixture
def command(tmp_path):
    """Runs the `robsid` on PATH in `tmp_path`, and checks its exit status."""

    def run(*words, status=0, stdin=None):
        done = subprocess.run(
            ["robsid", *map(str, words)],
            input=stdin,
            capture_output=True,
            text=True,
            cwd=tmp_path,
            timeout=120,
        )
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture
def ctrl_c():
    """Lets SIGINT reach this process and its children, though a background job ignores it."""
    former = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield signal.SIGINT
    signal.signal(signal.SIGINT, former)
