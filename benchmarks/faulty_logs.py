"""Simulated plant logs with the faults that real logs have, and the steps that each one spoils."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]


@dataclass
class Log:
    """A log with an entry per row, and the true ``[A B offset]``."""

    x: Floats
    u: Floats
    truth: Floats
    spoiled: Bools  # the steps, by the row at which they end, that do not follow the truth

    def regression(self) -> tuple[Floats, Floats]:
        """Return the regressors and the targets of all steps."""
        return np.c_[self.x[:-1], self.u[:-1], np.ones(len(self.x) - 1)], self.x[1:]

    def oracle(self) -> Floats:
        """Return least squares on the steps that are not spoiled."""
        z, y = (part[~self.spoiled[1:]] for part in self.regression())
        return np.linalg.lstsq(z, y, rcond=None)[0].T


class Plant:
    """A random stable plant with white inputs. Its signals have a spread of about 2."""

    def __init__(
        self, seed: int, noise: float = 0.1, n: int = 4, m: int = 2, rows: int = 500
    ) -> None:
        self.rng = rng = np.random.default_rng(seed)
        a = rng.standard_normal((n, n))
        self.a = 0.8 * a / np.linalg.norm(a, 2)
        self.b, self.offset = rng.standard_normal((n, m)), rng.standard_normal(n)
        self.u = rng.standard_normal((rows, m))
        self.noise = noise * rng.standard_normal((rows, n))
        self.n, self.rows = n, rows

    def at_random(self, share: float) -> Bools:
        """Return a share of the rows, never the first."""
        return np.r_[False, self.rng.permutation(self.rows - 1) < share * self.rows]

    def stretch(self, share: float) -> Bools:
        """Return one stretch with a share of the rows."""
        length = round(share * self.rows)
        rows = np.arange(self.rows) - self.rng.integers(2, self.rows - length)
        return (rows >= 0) & (rows < length)

    def direction(self) -> Floats:
        """Return a unit vector."""
        side = self.rng.standard_normal(self.n)
        return side / np.linalg.norm(side)

    def run(self, hit: Bools | None = None, push: Callable[[int, Floats], Floats] = np.add) -> Log:
        """Simulate, adding ``push(row, previous state)`` at the rows that are hit."""
        hit = np.zeros(self.rows, bool) if hit is None else hit
        x = self.rng.standard_normal((self.rows, self.n))
        drive = self.u @ self.b.T + self.offset + self.noise
        for row in range(1, self.rows):
            x[row] = self.a @ x[row - 1] + drive[row - 1]
            if hit[row]:
                x[row] += push(row, x[row - 1])
        return Log(x, self.u, np.c_[self.a, self.b, self.offset], hit)

    def pushed(self, hit: Bools, pushes: Floats) -> Log:
        """Simulate with a push per row, or one for all."""
        pushes = np.broadcast_to(pushes, (self.rows, self.n))
        return self.run(hit, lambda row, _: pushes[row])

    def misread(self, readings: Callable[[Floats], Floats]) -> Log:
        """Simulate a healthy plant, and replace its readings."""
        log = self.run()
        read = readings(log.x.copy())
        bad = (read != log.x).any(axis=1)
        return Log(read, log.u, log.truth, np.r_[False, bad[1:] | bad[:-1]])

    def gaussian(self) -> Floats:
        """Return a standard normal value per row and state."""
        return self.rng.standard_normal((self.rows, self.n))


def _heavy_tails(plant: Plant) -> Log:
    plant.noise /= np.sqrt(plant.rng.chisquare(4, (plant.rows, 1)) / 4)
    return plant.run()


def _takeover(plant: Plant, hit: Bools) -> Log:
    change, gain = 0.2 * plant.rng.standard_normal((plant.n, plant.n)), -plant.b
    change *= 0.15 / np.linalg.norm(change, 2)
    return plant.run(hit, lambda row, x: change @ x + gain @ plant.u[row - 1])


def _held(x: Floats, rows: Bools, states: slice) -> Floats:
    for row in np.flatnonzero(rows):
        x[row, states] = x[row - 1, states]
    return x


def _first_state(plant: Plant) -> Floats:
    return np.eye(plant.n)[0]


def _clipped(x: Floats) -> Floats:
    x[:, 0] = np.minimum(x[:, 0], np.quantile(x[:, 0], 0.85))
    return x


FAULTS: dict[str, Callable[[Plant], Log]] = {
    "healthy": Plant.run,
    "healthy, heavy-tailed noise": _heavy_tails,
    "pushes, 30%": lambda p: p.pushed(p.at_random(0.3), 10 * p.gaussian()),
    "pushes, 60%": lambda p: p.pushed(p.at_random(0.6), 10 * p.gaussian()),
    "small pushes, 10%": lambda p: p.pushed(p.at_random(0.1), p.gaussian()),
    "one-sided pushes, 30%": lambda p: p.pushed(p.at_random(0.3), 5 * p.direction()),
    "pushes on one state, 30%": lambda p: p.pushed(p.at_random(0.3), 3 * _first_state(p)),
    "every fifth step pushed": lambda p: p.pushed(np.arange(p.rows) % 5 == 4, 5 * p.direction()),
    "lasting push, 20%": lambda p: p.pushed(p.stretch(0.2), 5 * p.direction()),
    "inputs cut at random, 30%": lambda p: _takeover(p, p.at_random(0.3)),
    "inputs cut for a stretch, 30%": lambda p: _takeover(p, p.stretch(0.3)),
    "bad readings, 10%": lambda p: p.misread(
        lambda x: x + 20 * p.gaussian() * p.at_random(0.1)[:, None]
    ),
    "readings of -999, 1%": lambda p: p.misread(
        lambda x: np.where(np.outer(p.at_random(0.01), _first_state(p)), -999, x)
    ),
    "biased sensor, 20%": lambda p: p.misread(
        lambda x: x + 5 * np.outer(p.stretch(0.2), _first_state(p))
    ),
    "frozen sensor, 30%": lambda p: p.misread(lambda x: _held(x, p.stretch(0.3), slice(1))),
    "lost samples held, 10%": lambda p: p.misread(
        lambda x: _held(x, p.at_random(0.1), slice(None))
    ),
    "clipped sensor, 15%": lambda p: p.misread(_clipped),
}
