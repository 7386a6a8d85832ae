"""What is proved about a fit."""

import json
import math
import os
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._arrays import Floats


class Claim(NamedTuple):
    """One statement of a certificate.

    Attributes
    ----------
    verdict : {"certified", "refuted", "undecided", "not applicable"}
        "Not applicable" means that the log visibly breaks an assumption.
    sentence : str
        The claim in plain words, with its estimator and its assumptions.
    figures : dict
        Its numbers, as in the JSON; None stands for no bound.
    """

    verdict: str
    sentence: str
    figures: dict[str, Any]


class Certificate:
    """The result of `Fit.certify`. Print it to read its claims."""

    def __init__(self, core: _core.Certificate) -> None:
        self._core = core

    @cached_property
    def _document(self) -> Any:
        return json.loads(self.to_json())

    @property
    def assumptions(self) -> list[str]:
        """What every claim about the true system takes as given."""
        return list(self._document["assumptions"])

    @property
    def claims(self) -> dict[str, Claim]:
        """The claims "minimiser", "survival" and, if asked for, "radius" and "null_space"."""
        claims = {}
        for name in ("minimiser", "survival", "radius", "null_space"):
            if figures := dict(self._document.get(name, {})):
                claims[name] = Claim(figures.pop("verdict"), figures.pop("sentence"), figures)
        return claims

    @property
    def radius(self) -> float:
        """Bounds the Frobenius norm of ``[A B offset] - truth``; inf if unproven."""
        radius = self._document.get("radius", {}).get("radius")
        return math.inf if radius is None else float(radius)

    @property
    def regressors(self) -> list[str]:
        """The names of the columns of `lower` and `upper`: of A, of B and a fitted offset."""
        return list(self._document["regressors"])

    @property
    def lower(self) -> Floats:
        """Bounds each entry of the true system from below, with a row per state."""
        return self._interval_ends("lower", -math.inf)

    @property
    def upper(self) -> Floats:
        """Bounds each entry of the true system from above, with a row per state."""
        return self._interval_ends("upper", math.inf)

    def _interval_ends(self, side: str, unproven: float) -> Floats:
        if self.radius < math.inf:
            return np.array(self._document["radius"][side], dtype=float)
        return np.full((len(self._document["model"]["states"]), len(self.regressors)), unproven)

    def to_json(self) -> str:
        """Return the claims as ``robsid certify --json`` prints them."""
        return self._core.to_json()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the claims with the regression and the evidence, for checking without robsid.

        Parameters
        ----------
        path : str or path
            Where to write the JSON; an existing file is replaced.
        """
        self._core.save_evidence(path)

    def __str__(self) -> str:
        return self._core.to_text()

    def __repr__(self) -> str:
        verdicts = ", ".join(f"{name}={claim.verdict!r}" for name, claim in self.claims.items())
        return f"Certificate({verdicts})"
