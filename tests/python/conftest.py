import subprocess

import pytest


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
