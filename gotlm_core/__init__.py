"""Where in the cell a protein lives, and why to believe it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gotlm_core.api import evaluate, load_model, predict, save_model, train

__version__ = "0.1.0"
__all__ = ["evaluate", "load_model", "predict", "save_model", "train"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `gotlm --help` does not wait for the numerical libraries.
    if name in __all__:
        return getattr(import_module("gotlm_core.api"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
