"""Robust system identification: the right model from a log in which some steps were hit.

Start with `robsid.fit`.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._api import *  # noqa: F403
else:
    # The interface loads on first use, so that the command starts without importing NumPy.
    def __getattr__(name: str) -> object:
        if name in {"dask", "sklearn"}:
            return importlib.import_module(f".{name}", __name__)
        if not name.startswith("_") or name in {"__all__", "__version__"}:
            api = importlib.import_module("._api", __name__)
            globals().update({key: getattr(api, key) for key in [*api.__all__, "__all__"]})
        if name not in globals():
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return globals()[name]

    def __dir__() -> list[str]:
        return __getattr__("__all__")
