"""How a result was made, for a paper's methods section and for the workbook."""

from dataclasses import dataclass

from gotlm_core import __version__
from gotlm_core.features.esm_weights import ESM2_35M
from gotlm_core.learning.model import Model
from gotlm_core.options import Options
from gotlm_core.pipeline import Predictor

_GO_TLM = (
    "Mei S, Fei W, Zhou S (2011) Gene ontology based transfer learning for protein subcellular "
    "localization. BMC Bioinformatics 12: 44. doi:10.1186/1471-2105-12-44"
)
_MLMK_TLM = (
    "Mei S (2012) Multi-label multi-kernel transfer learning for human protein subcellular "
    "localization. PLoS ONE 7(6): e37716. doi:10.1371/journal.pone.0037716"
)
_METHODS = {
    "default": "which builds on GO-TLM (Mei et al. 2011) and MLMK-TLM (Mei 2012)",
    "mlmk-tlm": "using its implementation of MLMK-TLM (Mei 2012), after GO-TLM (Mei et al. 2011)",
    "go-tlm": "using its implementation of GO-TLM (Mei et al. 2011), as extended by Mei (2012)",
}


@dataclass(frozen=True)
class Conditions:
    """All that decides a result, apart from its sequences."""

    predictor: Predictor
    options: Options
    threshold: float | None = None
    """None stands for the model's recommended one."""

    @property
    def model(self) -> Model:
        return self.predictor.model

    @property
    def cut(self) -> float:
        return self.model.threshold if self.threshold is None else self.threshold


def methods_text(conditions: Conditions, bases: set[str]) -> str:
    """A sentence and its references. `bases` are the values of the result's `basis` column."""
    model, options = conditions.model, conditions.options
    manifest, used = conditions.predictor.reference.manifest, " ".join(bases)
    evidence = [f"the Gene Ontology terms of homologs in {manifest.title} (id {manifest.id})"]
    if "language model" in used:
        evidence.append(f"the protein language model ESM-2 ({ESM2_35M.repository})")
    if "supplied terms" in used:
        evidence.append("GO terms supplied for each protein")
    settings = [f"a threshold of {conditions.cut:g}"]
    if options.organism != "other":
        settings.append(f"the organism set to {options.organism}")
    if options.hides_own_entry:
        settings.append("each protein's own entry hidden")
    if options.max_identity:
        settings.append(f"homologs limited to {options.max_identity:g}% identity")
    return (
        f"Subcellular locations were predicted with gotlm {__version__} (model “{model.title}”), "
        f"{_METHODS[model.settings.method]}, from {' and '.join(evidence)}, "
        f"with {', '.join(settings)}.\n\n{_GO_TLM}\n{_MLMK_TLM}\n"
        f"Reference data: {'; '.join(manifest.sources)}.\n"
    )


def settings_rows(conditions: Conditions) -> list[tuple[str, object]]:
    model, options = conditions.model, conditions.options
    cuts = zip(model.locations, model.cuts(conditions.threshold).round(4).tolist(), strict=True)
    return [
        ("gotlm version", __version__),
        ("Model", model.title),
        ("Method", model.settings.method),
        ("Reference", model.reference_title),
        ("Reference id", model.reference_id),
        ("Organism", options.organism),
        ("Own entry hidden", options.hides_own_entry),
        ("Identity ceiling (%)", options.max_identity or "none"),
        ("Language model", options.language_model if model.uses_language_model else "never"),
        ("Threshold", conditions.cut),
        *((f"Cut for {name}", cut) for name, cut in cuts),
    ]
