"""Simulated logs, in memory and as files."""

from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

import robsid

SEED = 41  # one that nothing was tuned on


class Log:
    """`kind` is "noisy", "exact", "healthy", "quantised", "collinear" or "unstable".

    Files go into the working directory. 30% of the steps are attacked, or 0.1% if "healthy".
    """

    def __init__(self, states, inputs, steps, kind="noisy", seed=SEED):
        self.name = f"{states}, {inputs}, {steps:,}" + (f", {kind}" if kind != "noisy" else "")
        self.plant = make_plant(states, inputs, steps, kind, seed)
        share = 0.001 if kind == "healthy" else 0.3
        made = robsid.simulate(self.plant, steps, share=share, noise=kind != "exact", seed=seed)
        self.x, self.u = np.array(made.x, order="C"), np.array(made.u, order="C")
        self.disturbances = made.disturbances[1:]
        if kind == "quantised":
            self.x = 2 * np.round(self.x / 2)
        if kind == "collinear":
            # Sensors that differ by a millionth.
            self.x = self.x @ (np.ones((states, states)) + 1e-6 * np.eye(states))

    def regression(self, lags=1):
        """The regressors, with a constant, and the targets."""
        table, steps = np.c_[self.x, self.u], len(self.x) - lags
        lagged = [table[back : back + steps] for back in range(lags)]
        return np.column_stack([*lagged, np.ones(steps)]), self.x[lags:]

    @cached_property
    def frame(self):
        return pl.DataFrame(np.c_[self.x, self.u], [*self.plant.states, *self.plant.inputs])

    @cached_property
    def npy(self):
        table = np.c_[self.x, self.u]
        np.save("log.npy", table.view([(name, float) for name in self.frame.columns])[:, 0])
        return Path("log.npy")

    @cached_property
    def csv(self):
        """With four decimals, as loggers write."""
        self.frame.write_csv("log.csv", float_precision=4)
        return Path("log.csv")

    @cached_property
    def fit(self):
        return robsid.fit(self.x, u=self.u)

    @cached_property
    def model_file(self):
        self.fit.model.save("model.json")
        return Path("model.json")


def make_plant(states, inputs, steps, kind, seed):
    """A dense plant. An unstable one grows a million times over the log."""
    rng = np.random.default_rng(seed)
    a = rng.standard_normal((states, states))
    radius = 1e6 ** (1 / steps) if kind == "unstable" else 0.9
    a *= radius / np.abs(np.linalg.eigvals(a)).max()
    return robsid.Model(a, rng.standard_normal((states, inputs)))
