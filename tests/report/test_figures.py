from xml.etree import ElementTree

import numpy as np
import pandas as pd

from gotlm_core.features.language import HEAD, TAIL
from gotlm_core.features.motifs import SIGNAL_PEPTIDE, Motif
from gotlm_core.report import figures_protein
from gotlm_core.report.cell import cell_svg


def test_the_cell_labels_only_the_models_locations_and_keeps_their_names_as_text():
    name = "<b>core</b>\n\n& co"
    svg = cell_svg({"Nucleus": name}, {name: 0.9}, [name])
    texts = [node.text for node in ElementTree.fromstring(svg).findall(".//{*}text")]
    assert texts[:2] == ["<b>core</b> & co", "0.90 ✓"]
    assert "Mitochondrion" not in svg and "\n" not in svg


def test_bars_keep_each_cut_with_its_location_and_names_as_text():
    probabilities = pd.Series({"<i>low</i>": 0.1, "high": 0.8})
    bars, cuts = figures_protein.probability_bars(probabilities, np.array([0.3, 0.5]), []).data
    assert list(bars.y) == ["high", "&lt;i&gt;low&lt;/i&gt;"]
    assert list(cuts.x) == [0.5, 0.3]


def test_contributions_start_at_the_baseline_and_add_up_to_the_score():
    parts = pd.Series({("Homologs", "Cellular component"): 3.0, ("Baseline", ""): -1.0})
    (steps,) = figures_protein.contribution_steps(parts).data
    assert steps.y[0] == "Baseline" and "0.88" in steps.y[-1]
    assert steps.text == ("-1.00", "+3.00", "+2.00")


def test_the_sequence_map_shows_the_ends_that_are_read():
    motifs = [Motif(SIGNAL_PEPTIDE, 0, 20)]
    (bars,) = figures_protein.sequence_map("A" * 1000, motifs, is_read=True).data
    spans = list(zip(bars.base, bars.x, strict=True))
    assert spans == [(0, 1000), (0, HEAD), (1000 - TAIL, TAIL), (0, 20)]


def test_an_unannotated_homolog_is_drawn_below_the_scale():
    hit = {"accession": "P1", "identity": 50, "locations": "", "weight": 0, "agreement": np.nan}
    (marks,) = figures_protein.divergence(pd.DataFrame([hit | {"verdict": "unannotated"}])).data
    assert marks.y[0] < 0
