"""Which locations a set of proteins has more, or less, often than its background."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.stats import false_discovery_control, fisher_exact

SIGNIFICANT = 0.05


def enrichment_table(hits: np.ndarray, others: np.ndarray, names: Sequence[str]) -> pd.DataFrame:
    """Fisher's two-sided test for each location, with Benjamini and Hochberg's correction.

    Both arrays are boolean, (distinct proteins, locations). `others` is the background without
    the hits; the table's background includes them. A location that nothing has is not tested.
    """
    inside, outside, total = hits.sum(axis=0), others.sum(axis=0), len(hits) + len(others)
    table = pd.DataFrame(
        {
            "location": names,
            "hits": inside,
            "hits_total": len(hits),
            "background": inside + outside,
            "background_total": total,
        }
    ).query("background > 0")
    table["fold"] = (table["hits"] / len(hits)) / (table["background"] / total)
    table["p_value"] = [
        fisher_exact([[a, len(hits) - a], [b, len(others) - b]]).pvalue
        for a, b in zip(inside[table.index], outside[table.index], strict=True)
    ]
    table["fdr"] = false_discovery_control(table["p_value"])
    direction = np.where(table["fold"] > 1, "enriched", "depleted")
    table["verdict"] = np.where(table["fdr"] < SIGNIFICANT, direction, "")
    return table.sort_values(["p_value", "location"], ignore_index=True)
