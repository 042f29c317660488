"""The annotated proteins that are searched: which are in use, switching, and updating."""

from pages.shared import reference_views
from pages.shared.frame import heading

heading(
    "The reference",
    "Predictions rest on relatives whose locations are known. The reference is the set of "
    "annotated proteins in which gotlm looks for them.",
)
reference_views.drop_stale_results()
reference_views.on_this_machine()
reference_views.updating()
