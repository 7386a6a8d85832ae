"""The examples do what they say."""

import re
import sys


def last_number(line):
    return float(line.split()[-1])


def test_the_robust_fit_gives_the_right_controller(root, run):
    _, plain, robust = run(sys.executable, root / "examples/lqr.py").splitlines()
    assert last_number(robust) < 0.005 < 0.1 < last_number(plain)


def test_the_pipeline_finds_the_nonlinear_terms(root, run):
    plain, robust, terms = run(sys.executable, root / "examples/nonlinear_pipeline.py").splitlines()
    assert last_number(robust) < 1e-7 < 0.01 < last_number(plain)
    assert terms == "next speed = -0.050 position +1.050 speed -0.050 position^2 speed"


def test_the_monitor_sees_the_burst(root, run):
    output = run("bash", root / "examples/live_monitor.sh")
    assert max(map(int, re.findall(r"\((\d+) rows from", output))) >= 12
    assert output.endswith("The plant needs a look.\n")


def test_the_demo_runs(root, run, tmp_path):
    assert "least-squares" in run("bash", root / "examples/demo.sh")
    assert (tmp_path / "report.html").exists()
