"""A nonlinear plant, the Van der Pol oscillator, through a scikit-learn pipeline."""

import numpy as np
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

from robsid.sklearn import SumOfNormsRegressor


def step(state):
    position, speed = state
    return state + 0.05 * np.array([speed, (1 - position**2) * speed - position])


# One step in five gets a push in speed, always in the same direction.
rng = np.random.default_rng(0)
pushes = [0, 0.3] * rng.random((2000, 1)) * (rng.random((2000, 1)) < 0.2)
x = [np.array([1.0, 0.0])]
for push in pushes:
    x.append(step(x[-1]) + push)
x = np.array(x)

unpushed = np.array([step(state) for state in x])
for regressor in [LinearRegression(), SumOfNormsRegressor()]:
    pipeline = make_pipeline(PolynomialFeatures(3, include_bias=False), regressor)
    pipeline.fit(x[:-1], x[1:])
    error = np.abs(pipeline.predict(x) - unpushed).max()
    print(f"{type(regressor).__name__} misses the true dynamics by {error:.2g}")

terms = pipeline[0].get_feature_names_out(["position", "speed"])
found = [
    f"{c:+.3f} {term}" for c, term in zip(regressor.coef_[1], terms, strict=True) if abs(c) > 1e-6
]
print("next speed =", *found)
