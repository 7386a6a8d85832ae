"""From an attacked log to a controller, with python-control."""

from pathlib import Path

import control
import numpy as np

import robsid

# Your own data: robsid.fit(robsid.read_log("plant.csv", inputs=["u_pump"]), lags=1).
plant = robsid.load(Path(__file__).with_name("tanks.json"))
log = robsid.simulate(plant, 600, attack="one-sided", share=0.2, noise=0.01)


def lqr_gain(model):
    gain, _, _ = control.dlqr(model.to_control(), np.eye(3), 1)
    return gain


best = lqr_gain(plant)
print(f"gain for the true plant: {best[0].round(3)}")
for method in ["least-squares", "auto"]:
    gain = lqr_gain(robsid.fit(log.x, u=log.u, method=method, lags=1).model)
    print(f"gain from {method}: {gain[0].round(3)}, off by {np.linalg.norm(gain - best):.4f}")
