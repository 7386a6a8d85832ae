"""N4SID as SLICOT and SIPPY have it. Each returns (A, B, C, D), with a last input that is 1."""

import contextlib
import ctypes
import io

import numpy as np


def fortran(routine, flags, *arguments):
    """Calls a routine of SLICOT that takes some letters, the arguments, a warning and a status."""
    warning, status = ctypes.c_int(), ctypes.c_int()

    def reference(value):
        if isinstance(value, np.ndarray):
            return value.ctypes.data_as(ctypes.c_void_p)
        return ctypes.byref((ctypes.c_int if isinstance(value, int) else ctypes.c_double)(value))

    getattr(ctypes.CDLL("libslicot.so.0"), routine)(
        *(letter.encode() for letter in flags),
        *map(reference, arguments),
        ctypes.byref(warning),
        ctypes.byref(status),
        *[ctypes.c_size_t(1)] * len(flags),
    )
    if status.value != 0:
        raise RuntimeError(f"{routine} ends with {status.value}")


def with_offsets(a, b, c, d, y, u):
    """The system of the deviations from the log's means, in the log's own values."""
    return a, np.c_[b, -b @ u.mean(0)], c, np.c_[d, y.mean(0) - d @ u.mean(0)]


def slicot(y, u, order=None, algorithm="C"):
    """By Cholesky ("C"), which is its fastest way, or by fast ("F") or plain ("Q") QR."""
    (rows, p), m = y.shape, u.shape[1]
    blocks = 2 * order if order else min(15, (rows + 1) // (2 * (m + p + 1)))
    spread_y, spread_u = y.std(0), np.where(u.std(0) > 0, u.std(0), 1)
    outputs = np.asfortranarray((y - y.mean(0)) / spread_y)
    inputs = np.asfortranarray((u - u.mean(0)) / spread_u)
    side = 2 * (m + p) * blocks
    factor, found = np.zeros((side, side), order="F"), np.zeros(1, np.int32)
    work = np.empty(max(1_000_000, 8 * side * side))
    integers = np.zeros(side + blocks * blocks, np.int32)
    fortran(
        "ib01ad_", f"N{algorithm}NONN", blocks, m, p, rows, inputs, rows, outputs, rows, found,
        factor, side, np.zeros(p * blocks), 0.0, -1.0, integers, work, len(work),
    )  # fmt: skip
    n = order or int(np.clip(found[0], 1, blocks - 1))
    shapes = [(n, n), (p, n), (n, m), (p, m), (n, n), (p, p), (n, p), (n, p)]
    matrices = [np.zeros(shape, order="F") for shape in shapes]
    fortran(
        "ib01bd_", "NAK", blocks, n, m, p, rows, factor, side,
        *(part for matrix in matrices for part in (matrix, len(matrix))),
        0.0, integers, work, len(work), np.zeros(2 * n, np.int32),
    )  # fmt: skip
    a, c, b, d = matrices[:4]
    to_outputs = spread_y[:, None]
    return with_offsets(a, b / spread_u, to_outputs * c, to_outputs * d / spread_u, y, u)


def sippy(y, u):
    """With its own choice of the order, by Akaike's criterion."""
    from sippy_unipi import system_identification

    with contextlib.redirect_stdout(io.StringIO()):
        found = system_identification((y - y.mean(0)).T, (u - u.mean(0)).T, "N4SID", IC="AIC")
    return with_offsets(found.A, found.B, found.C, found.D, y, u)
