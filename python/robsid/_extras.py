"""Optional dependencies, imported on first use."""

import importlib
from typing import Any

_EXTRAS = {"distributed": "dask", "matplotlib": "plot"}


def extra(module: str) -> Any:
    """Import `module`, or say which extra of robsid brings it."""
    package = module.partition(".")[0]
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        if error.name != package:
            raise
        message = f"this needs {package}, from the extra robsid[{_EXTRAS.get(package, package)}]"
        raise ModuleNotFoundError(message, name=package) from None
