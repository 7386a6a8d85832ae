"""npy, and the formats that the Python package loads."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import scipy.io

import robsid

X = np.random.default_rng(0).uniform(0, 100, (50, 3))
FRAME = pd.DataFrame(
    X, pd.date_range("2024-03-01 22:00", periods=50, freq="10min", name="at"), ["a", "b", "u"]
)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize(
    "dtype", ["f2", "f4", "f8", ">f8", "g", "i1", ">i2", "i4", "i8", "u1", "u2", "u4", "u8"]
)
def test_npy(tmp_path, dtype, order):
    np.save(path := tmp_path / "log.npy", stored := X.astype(dtype, order))
    np.testing.assert_array_equal(robsid.read_log(path).x, stored.astype(float))
    np.save(path, stored.T)
    np.testing.assert_array_equal(
        robsid.read_log(path, transpose=True, inputs=2).u[:, 0], stored[:, 1].astype(float)
    )


def test_npy_of_records_and_of_one_signal(tmp_path):
    np.save(path := tmp_path / "log.npy", FRAME.to_records())
    log = robsid.read_log(path)
    assert (log.states, log.inputs, log.sample_time) == (["a", "b"], ["u"], 600)
    np.save(path, X[:, 0])
    np.testing.assert_array_equal(robsid.read_log(path).x, X[:, :1])


@pytest.mark.parametrize(
    ("array", "words"),
    [
        (X * 1j, "real numbers"),
        (X.astype(object), "real numbers"),
        (X[None], "3 dimensions"),
        (X[:0], "no data"),
    ],
)
def test_npy_that_is_no_log(tmp_path, array, words):
    np.save(path := tmp_path / "log.npy", array)
    with pytest.raises(robsid.InputError, match=words):
        robsid.read_log(path)


def test_npy_that_is_cut_short(tmp_path, read):
    np.save(path := tmp_path / "log.npy", X)
    for size in (7, 60, 1000):
        with pytest.raises(robsid.InputError, match="cut short"):
            read(path.read_bytes()[:size])


def save_workbook(path):
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"about": ["a test"]}).to_excel(book, sheet_name="Cover")
        FRAME.to_excel(book, sheet_name="Data", startrow=2)
        book.sheets["Data"]["A1"] = "Tank test"


VARIABLES = {"t": np.arange(50) * 600.0, "x": X[:, :2], "u": X[:, 2], "gain": np.eye(2)}
WRITERS = {
    "xlsx": save_workbook,
    "parquet": FRAME.to_parquet,
    "mat": lambda path: scipy.io.savemat(path, {"data": VARIABLES | {"x": X[:, :2].T}}),
    "npz": lambda path: np.savez(path, **VARIABLES),
}


@pytest.mark.parametrize("kind", WRITERS)
def test_loaded_formats(tmp_path, kind):
    WRITERS[kind](path := tmp_path / f"log.{kind}")
    log = robsid.read_log(path)
    np.testing.assert_allclose(np.hstack([log.x, log.u]), X, rtol=1e-15)
    assert (log.inputs, log.sample_time) == (["u"], 600)
    assert any(notice.kind == "left-out" for notice in log.notices) == (kind != "parquet")
    path.write_bytes(path.read_bytes()[:300])
    with pytest.raises(robsid.InputError, match=f"cannot be read as {kind}"):
        robsid.read_log(path)


def test_the_package_s_command_loads_them_and_the_native_one_says_what_to_do(tmp_path):
    np.savez(path := tmp_path / "log.npz", **VARIABLES)
    done = subprocess.run(
        [sys.executable, "-m", "robsid", "fit", path, "--json"], capture_output=True, check=True
    )
    assert json.loads(done.stdout)["model"]["states"] == ["x1", "x2"]
    done = subprocess.run([shutil.which("robsid"), "fit", path], capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "Python package" in done.stderr
