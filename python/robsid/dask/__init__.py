"""Fit a log that is spread over a Dask cluster; this needs the extra robsid[dask]."""

from .._extras import extra

extra("distributed")

from ._fit import Fit, Traffic, fit  # noqa: E402

__all__ = ["Fit", "Traffic", "fit"]
