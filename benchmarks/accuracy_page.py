"""docs/accuracy.md, from the stored results."""

from typing import Any

from benchmarks import publishing
from benchmarks.publishing import table
from benchmarks.scores import CEILINGS
from gotlm_core.evaluation.validation import THIS_MODEL

ALLOWED = {"100": "all but the own entry", "60": "up to 60% identity", "30": "up to 30% identity"}
DEEPLOC_PUBLISHED = "0.73 / 0.66"
MEASURES = ("micro_f1", "macro_f1")


def _pair(result: dict[str, Any]) -> str:
    return " / ".join(f"{result[name]:.3f}" for name in MEASURES)


def _ranges(result: dict[str, Any]) -> str:
    return " / ".join("{:.3f}-{:.3f}".format(*result["intervals"][name]) for name in MEASURES)


def _headline(results: dict[str, Any]) -> str:
    tests = [
        ("Swiss-Prot, 5 folds", results["swissprot"], DEEPLOC_PUBLISHED),
        ("HPA", results["hpa"], _pair(results["hpa"]["accurate"])),
    ]
    rows = [
        [
            name,
            allowed,
            f"**{_pair(ours)}**",
            _ranges(ours),
            _pair(ours["copied"]),
            peer,
            f"{ours['calibration']:.3f}",
        ]
        for name, by_ceiling, peer in tests
        for ceiling, allowed in ALLOWED.items()
        if (ours := by_ceiling.get(ceiling))
    ]
    header = ["Test", "Homologs allowed", "gotlm", "95% interval", "Copy the best homolog"]
    return table([*header, "DeepLoc 2.0 Accurate", "Calibration error"], rows)


def _bundled(results: dict[str, Any]) -> str:
    rows = []
    for key, name in (("swissprot", "Swiss-Prot, fold 0"), ("hpa", "HPA")):
        for ceiling, allowed in ALLOWED.items():
            if ours := results["bundled"][key].get(ceiling):
                curated = results[key][ceiling].get("fold_0", results[key][ceiling])
                trained = f"{results['bundled'][key]['trained_on']:,}"
                rows.append([name, allowed, trained, _pair(ours), _ranges(ours), _pair(curated)])
    header = ["Test", "Homologs allowed", "Training proteins", "Bundled recipe", "95% interval"]
    return table([*header, "Trained on DeepLoc's labels"], rows)


def _hum_mploc(results: dict[str, Any]) -> str:
    def cell(result: dict[str, Any]) -> str:
        low, high = (100 * bound for bound in result["intervals"]["locative_accuracy"])
        return f"{100 * result['locative_accuracy']:.1f} ({low:.1f}-{high:.1f})"

    rows = [
        [
            ALLOWED[ceiling],
            *(cell(results[f"{method} {ceiling}"]) for method in ("default", "mlmk-tlm")),
            f"{100 * results[f'default {ceiling}']['copied']['locative_accuracy']:.1f}",
        ]
        for ceiling in ("100", "30")
    ]
    return table(["Homologs allowed", "Default", "MLMK-TLM", "Copy the best homolog"], rows)


def publish(results: dict[str, Any]) -> None:
    shipped, skipping = results["shipped"], results["ablations"]["skipping"]
    publishing.write_page(
        "accuracy",
        headline=_headline(results),
        hpa_fast=_pair(results["hpa"]["fast"]),
        hum_mploc=_hum_mploc(results["hum-mploc"]),
        bundled=_bundled(results),
        shipped_proteins=f"{shipped['proteins']:,}",
        shipped=table(
            ["", "14 locations", "DeepLoc's ten"],
            (
                [
                    name.replace(THIS_MODEL, "the bundled model"),
                    _pair(each),
                    _pair(shipped["ten"][name]),
                ]
                for name, each in shipped["all"].items()
            ),
        ),
        grades=table(
            ["Reliability", "Proteins", "Precision", "Recall"],
            (
                [name, f"{each['proteins']:,}", f"{each['precision']:.2f}", f"{each['recall']:.2f}"]
                for name, each in shipped["grades"].items()
            ),
        ),
        truncation=table(
            ["", "Whole", "Without the first 35 residues", "Without 35 in the middle"],
            (
                [
                    title,
                    *(
                        f"{shipped['truncation'][f'{e} {key}']:.2f}"
                        for e in ("whole", "start", "inner")
                    ),
                ]
                for key, title in (("known", "Own entry in sight"), ("novel", "Treated as novel"))
            ),
        ),
        ablations=table(
            ["", *ALLOWED.values()],
            (
                [name, *(_pair(each[str(ceiling)]) for ceiling in CEILINGS)]
                for name, each in results["ablations"]["rows"].items()
            ),
        ),
        skip_share=f"{skipping['share']:.0%}",
        skip_without=f"{skipping['skipped']:.3f}",
        skip_with=f"{skipping['used']:.3f}",
        language_models=table(
            ["ESM-2, first + last residues", "CPU ms per protein", "Score", "95% interval"],
            (
                [name, f"{each['milliseconds']:.0f}", _pair(each), _ranges(each)]
                for name, each in results["language-models"].items()
            ),
        ),
    )
