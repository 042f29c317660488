"""A whole proteome as a job, and its results at a glance."""

from pages.shared import session
from pages.shared.frame import heading

heading(
    "A whole proteome",
    "Tens of thousands of sequences, predicted in the background. "
    "Then see what lives where, and take out any subset, such as the secretome.",
)
predictor = session.predictor()

# Heavy: see `session.predictor`.
from gotlm_core.jobs.proteome import predict_proteome  # noqa: E402
from pages.shared import job_view, proteome_views  # noqa: E402

if job := job_view.current(predict_proteome):
    proteome_views.proteome_job(job)
else:
    proteome_views.proteome_form(predictor.model)
