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


def records(dtype):
    """Records whose last three fields are the columns of X."""
    array = np.zeros(len(X), dtype)
    for name, values in zip(array.dtype.names[-3:], X.T, strict=True):
        array[name] = values
    return array


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
@pytest.mark.parametrize(
    "array",
    [
        records(np.dtype([("a", "i1"), ("b", ">f8"), ("c", "f2")], align=True)),
        records([("unused", "f8"), ("a", "f4"), ("b", "f8"), ("c", "f8")])[["a", "b", "c"]],
        records([("x'", "f8"), ("x''", "f8"), ("6\" pipe's \\ (°C)]", "f8")]),
        records([("shape", "f8"), ("descr", "f8"), ("fortran_order", "f8")]),
        records([(("Level", "a"), "f8"), ("b\xa0c", "f8"), ("d\u202fe", "f8")]),
        records([("a", "f8"), ("b", "f8"), ("c", "f8")])[:, None],
    ],
    ids=["aligned", "selected", "quotes", "keys", "titles and escapes", "a column"],
)
def test_npy_records_as_numpy_writes_them(tmp_path, array, version):
    with (path := tmp_path / "log.npy").open("wb") as file:
        np.lib.format.write_array(file, array, version)
    log, names = robsid.read_log(path), list(array.dtype.names)
    assert log.states == names
    np.testing.assert_array_equal(log.x, np.column_stack([array[name] for name in names]))


@pytest.mark.parametrize("text", ["U30", ">U30", "S30"])
def test_npy_records_with_strings_and_vectors(tmp_path, text):
    array = np.zeros(50, [("at", text), ("x", "f8", (2,)), ("note", text), ("u", "f8", (1,))])
    array["at"], array["note"] = FRAME.index.astype(str), "fine"
    array["x"], array["u"] = X[:, :2], X[:, 2:]
    np.save(path := tmp_path / "log.npy", array)
    log = robsid.read_log(path)
    assert (log.states, log.inputs, log.ignored) == (["x1", "x2"], ["u"], ["note"])
    assert log.sample_time == 600
    np.testing.assert_array_equal(np.c_[log.x, log.u], X)


@pytest.mark.parametrize(
    "header",
    [
        b"""{"shape":(50,3),"fortran_order":False,"descr":"<f8"}""",
        b"""{u'descr': u'<f8',\n 'fortran_order': False, 'shape': (50L, 3L), }\n""",
    ],
)
def test_npy_from_other_writers(read, header):
    content = b"\x93NUMPY\1\0" + len(header).to_bytes(2, "little") + header + X.tobytes()
    np.testing.assert_array_equal(read(content).x, X)
    for damaged, words in [
        (content.replace(b"NUMPY\1", b"NUMPY\4"), "version 4"),
        (content.replace(b"shape", b"sizes"), "damaged"),
        (content + content, "several arrays"),
    ]:
        with pytest.raises(robsid.InputError, match=words):
            read(damaged)


@pytest.mark.parametrize(
    ("array", "words"),
    [
        (X * 1j, "real numbers"),
        (X.astype(object), "real numbers"),
        (X[None], "3 dimensions"),
        (X[:0], "no data"),
        (np.zeros(50, [("a", "f8"), ("b", [("c", "f8")])]), '"b" holds records'),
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
