"""How a variant's sequence differs from its wild type's: motifs, and what the model can see."""

from collections.abc import Sequence

from gotlm_core.features.language import HEAD, TAIL, is_read, window
from gotlm_core.features.motifs import Motif, find_motifs


def motif_changes(
    wild: str, variant: str, origins: Sequence[int]
) -> tuple[list[Motif], list[Motif]]:
    """The motifs gained and those lost, each in its own sequence's positions.

    A motif is kept if the variant has one of its kind on some of the same residues, wherever
    those have moved to, or at the same end of the protein.
    """

    def same(old: Motif, new: Motif) -> bool:
        return old.kind == new.kind and (
            old.start == new.start == 0
            or (old.end, new.end) == (len(wild), len(variant))
            or any(old.start <= place < old.end for place in origins[new.start : new.end])
        )

    before, after = find_motifs(wild), find_motifs(variant)
    return (
        [new for new in after if not any(same(old, new) for old in before)],
        [old for old in before if not any(same(old, new) for new in after)],
    )


def is_single_substitution(wild: str, variant: str) -> bool:
    return len(wild) == len(variant) and sum(map(str.__ne__, wild, variant)) == 1


def unread_note(wild: str, variant: str, origins: Sequence[int]) -> str:
    """Says so if some or all of the change lies between the ends that the language model reads."""
    read = f"the language model reads only the first {HEAD} and last {TAIL} residues"
    if wild != variant and window(wild) == window(variant):
        return f"{read}, so it does not see this change"
    kept = {old for new, old in enumerate(origins) if old >= 0 and wild[old] == variant[new]}
    # Losing an end is seen, however far inwards the loss goes.
    first = min(kept, default=0) if origins[0] > 0 else 0
    last = max(kept, default=0) if origins[-1] not in (-1, len(wild) - 1) else len(wild) - 1
    if any(
        old not in kept and not is_read(old, len(wild)) for old in range(first, last + 1)
    ) or any(old < 0 and not is_read(new, len(variant)) for new, old in enumerate(origins)):
        return f"{read}, so it does not see part of this change"
    return ""
