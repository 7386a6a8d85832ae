"""The portable binary runs on a processor without AVX, emulated here."""

import json
import platform

import numpy as np
import pytest

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="needs an x86-64 build")
OLD = ["qemu-x86_64", "-cpu", "Nehalem"]
SIMULATE = ["simulate", "--states", 5, "--inputs", 2, "--steps", 1500, "--noise", 0.1]


def test_a_seed_gives_the_same_log(build, run):
    assert run(*OLD, build / "bin/robsid", *SIMULATE) == run(build / "bin/robsid", *SIMULATE)


@pytest.mark.parametrize("method", ["auto", "sum-of-norms", "l1", "least-squares"])
def test_the_baseline_kernels_give_the_same_model(build, run, method):
    run(build / "bin/robsid", *SIMULATE, "-o", "log.csv")
    fit = [build / "bin/robsid", "fit", "log.csv", "--method", method, "--json"]
    old, new = (json.loads(run(*emulator, *fit))["model"] for emulator in (OLD, []))
    np.testing.assert_allclose(np.c_[old["A"], old["B"]], np.c_[new["A"], new["B"]], atol=1e-4)
