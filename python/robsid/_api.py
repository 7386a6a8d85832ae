"""The public names of the package."""

from . import _core
from ._certificate import Certificate, Claim
from ._constraints import Constraints
from ._dataset import Dataset, Notice
from ._errors import ConvergenceError, ConvergenceWarning, InfeasibleError, InputError
from ._findings import Event, Shift, StandardErrors
from ._fit import Fit, fit
from ._fleet import fit_each
from ._log import read_log
from ._model import Model, Scores, load
from ._null_space import (
    Amplitude,
    KktConstant,
    NoiseErrorBound,
    NullSpaceConstant,
    PaperBounds,
    kkt_constant,
    noise_error_bound,
    null_space_constant,
    paper_bounds,
    self_decomposable_amplitude,
    survivable_attacks,
)
from ._plan import Plan, Theory, plan, theory
from ._regress import Regression, regress
from ._reproduce import ErrorCurves, Reproduction, reproduce
from ._selection import Candidate, Selection
from ._simulate import Simulation, paper_system, simulate
from ._state_space import PathResponse, StateSpace
from ._tracker import Tracker
from ._validation import Detection, PredictionFit, Validation

__version__ = _core.version()

__all__ = [
    "Amplitude",
    "Candidate",
    "Certificate",
    "Claim",
    "Constraints",
    "ConvergenceError",
    "ConvergenceWarning",
    "Dataset",
    "Detection",
    "ErrorCurves",
    "Event",
    "Fit",
    "InfeasibleError",
    "InputError",
    "KktConstant",
    "Model",
    "NoiseErrorBound",
    "Notice",
    "NullSpaceConstant",
    "PaperBounds",
    "PathResponse",
    "Plan",
    "PredictionFit",
    "Regression",
    "Reproduction",
    "Scores",
    "Selection",
    "Shift",
    "Simulation",
    "StandardErrors",
    "StateSpace",
    "Theory",
    "Tracker",
    "Validation",
    "__version__",
    "fit",
    "fit_each",
    "kkt_constant",
    "load",
    "noise_error_bound",
    "null_space_constant",
    "paper_bounds",
    "paper_system",
    "plan",
    "read_log",
    "regress",
    "reproduce",
    "self_decomposable_amplitude",
    "simulate",
    "survivable_attacks",
    "theory",
]
