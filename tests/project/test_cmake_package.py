"""Another CMake project can use the installed library."""

from pathlib import Path

import pytest

import robsid


def test_an_outside_project_builds_and_runs(root, build, run, tmp_path):
    run("cmake", "--install", build, "--prefix", "installed")
    prefix = (tmp_path / "installed").rename(tmp_path / "moved")
    assert robsid.__version__ in run(prefix / "bin/robsid", "--version")

    # With AVX2 the caller's Eigen aligns memory differently from the library's, and without
    # optimisation none of its functions is inlined: the worst case for mixing the two.
    flags = "-mavx2 -mfma" if " avx2 " in Path("/proc/cpuinfo").read_text() else ""
    settings = [f"-DCMAKE_PREFIX_PATH={prefix}", f"-DCMAKE_CXX_FLAGS={flags}"]
    run("cmake", "-G", "Ninja", "-S", root / "examples/cpp", "-B", "example", *settings)
    run("cmake", "--build", "example")
    run(prefix / "bin/robsid", "simulate", "--model", root / "examples/tanks.json", "-o", "log.csv")
    *events, error = run("example/identify", "log.csv").splitlines()
    assert len(events) == 3
    assert float(error.split()[-1]) < 1e-9
    assert robsid.load(tmp_path / "model.json").B[0, 0] == pytest.approx(0.5)
