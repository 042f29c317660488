"""An evaluation as plain text."""

import pandas as pd

from gotlm_core.evaluation.protocols import Evaluation
from gotlm_core.evaluation.validation import THIS_MODEL, Validation

_CAVEATS = {
    "paper": "The paper's protocol puts copies and homologs of a protein on both sides of a split.",
    "optimistic": "In the optimistic case a test protein's own GO terms are among its features.",
}


def _table(table: pd.DataFrame) -> str:
    return table.to_string(float_format="{:.3f}".format, na_rep="")


def comparison_text(validation: Validation) -> str:
    return _table(pd.DataFrame(validation.comparison()).T)


def evaluation_text(evaluation: Evaluation) -> str:
    held_out, settings = evaluation.validation, evaluation.settings[0]
    intervals = held_out.comparison(intervals=True)[THIS_MODEL]["intervals"]
    names = [kernel.name for kernel in settings.kernels()]
    sections = {
        "Overall": comparison_text(held_out),
        "95% bootstrap intervals": _table(pd.DataFrame(intervals, ["from", "to"])),
        "By location (SP is precision, as in the papers)": _table(held_out.per_location()),
        "By number of true locations": _table(held_out.hit_table()),
        "Kernel weights by fold": _table(pd.DataFrame(evaluation.weights, columns=names)),
    }
    title = f"{settings.method}, {settings.case} case, {evaluation.protocol} protocol"
    caveats = [_CAVEATS[key] for key in (evaluation.protocol, settings.case) if key in _CAVEATS]
    return "\n\n".join([title, *caveats, *(f"{name}\n{text}" for name, text in sections.items())])
