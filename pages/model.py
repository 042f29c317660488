"""The model in use: how well it does, what it weighs and what it was built from."""

from pages.shared import session
from pages.shared.frame import heading

heading("How good is the model?", "Its accuracy beside simpler methods, and what it relies on.")
predictor = session.predictor()

from pages.shared import model_views  # noqa: E402 (heavy: see `session.predictor`)

model_views.summary(predictor.model)
model_views.rivals(predictor.model)
model_views.closeness(predictor.model)
model_views.weights(predictor.model)
model_views.locations(predictor.model)
model_views.reference(predictor.reference.manifest)
