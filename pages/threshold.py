"""One slider, and what it does to the validation set and to the user's calls."""

from pages.shared import session
from pages.shared.frame import heading

heading(
    "How sure must a call be?",
    "A lower threshold finds more of a protein's locations, and makes more wrong calls. "
    "Your calls follow the slider at once.",
)
results = session.results()
model = results.model if results else session.predictor().model

from pages.shared.threshold_views import threshold_explorer  # noqa: E402 (heavy: see `predictor`)

threshold_explorer(model, results)
