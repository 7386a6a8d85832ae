"""The public names of the package."""

from . import _core
from ._dataset import Dataset, Notice
from ._errors import ConvergenceError, ConvergenceWarning, InputError
from ._fit import Fit, fit
from ._model import Model, load
from ._regress import Regression, regress
from ._simulate import Simulation, paper_system, simulate
from ._state_space import StateSpace

__version__ = _core.version()

__all__ = [
    "ConvergenceError",
    "ConvergenceWarning",
    "Dataset",
    "Fit",
    "InputError",
    "Model",
    "Notice",
    "Regression",
    "Simulation",
    "StateSpace",
    "__version__",
    "fit",
    "load",
    "paper_system",
    "regress",
    "simulate",
]
