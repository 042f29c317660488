"""Where gotlm's files are: those it ships, those it can rebuild, and those it must keep."""

import os
from pathlib import Path

from platformdirs import user_cache_path, user_data_path

_BESIDE_CORE = Path(__file__).resolve().parent.parent
# A checkout has the app beside the core; a wheel carries it in a folder of its own.
APP_ROOT = _BESIDE_CORE if (_BESIDE_CORE / ".streamlit").is_dir() else _BESIDE_CORE / "gotlm_app"
ASSETS = APP_ROOT / "assets"


def cache_folder() -> Path:
    """Indexes, embeddings and service replies: safe to delete."""
    return Path(os.environ.get("GOTLM_CACHE") or user_cache_path("gotlm", appauthor=False))


def data_folder() -> Path:
    """Jobs, and the references and models that the user installed."""
    return Path(os.environ.get("GOTLM_DATA") or user_data_path("gotlm", appauthor=False))
