"""Locations: their names, their GO terms and the organisms that lack them."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from gotlm_core.paths import ASSETS
from gotlm_core.reference.ontology import Ontology


@dataclass(frozen=True)
class Location:
    name: str
    go: Sequence[str] = ()
    go_exact: Sequence[str] = ()
    excluded: Sequence[str] = ()
    synonyms: Sequence[str] = ()
    deeploc: str = ""
    never_in: Sequence[str] = ()
    targeted: bool = False


def name_key(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


@cache
def _named_locations() -> dict[str, tuple[bool, Location]]:
    tables = tomllib.loads((ASSETS / "locations.toml").read_text("utf-8"))
    return {
        name: (
            fields.pop("standard", True),
            Location(name, excluded=fields.pop("except", ()), **fields),
        )
        for name, fields in tables.items()
    }


@cache
def standard_locations() -> dict[str, Location]:
    return {name: place for name, (is_standard, place) in _named_locations().items() if is_standard}


def match_locations(
    labels: Sequence[str], ontology: Ontology, own_map: Mapping[str, str] | None = None
) -> list[Location]:
    """What each label means; a label that matches nothing gets a `Location` without terms.

    A label matches a standard name or synonym, or else a GO component's name or id. `own_map`
    gives any of these for labels that are none of them.
    """
    known = {
        name_key(name): location
        for _, location in _named_locations().values()
        for name in (location.name, *location.synonyms)
    }
    meanings = {name_key(label): meaning for label, meaning in (own_map or {}).items()}
    keys = [name_key(meanings.get(name_key(label), label)) for label in labels]
    if any(key not in known for key in keys):
        for term in np.flatnonzero(ontology.aspects == "C"):
            location = Location(ontology.names[term], go=[ontology.ids[term]])
            known.setdefault(name_key(location.name), location)
            known[name_key(location.go[0])] = location
    return [known.get(key, Location(label)) for key, label in zip(keys, labels, strict=True)]


def match_labels(
    wanted: Sequence[str],
    labels: Sequence[str],
    ontology: Ontology,
    own_map: Mapping[str, str] | None = None,
) -> list[str]:
    """For each wanted name, the one of `labels` spelt alike or meaning the same; or itself."""
    meanings = match_locations([*wanted, *labels], ontology, own_map)
    pairs = zip(labels, meanings[len(wanted) :], strict=True)
    by_meaning = {meaning.name: label for label, meaning in pairs}
    by_spelling = {name_key(label): label for label in labels}
    return [
        by_spelling.get(name_key(name)) or by_meaning.get(meaning.name, name)
        for name, meaning in zip(wanted, meanings, strict=False)
    ]


def term_locations(locations: Sequence[Location], ontology: Ontology) -> np.ndarray:
    """(terms, locations), true where the term puts a protein in the location."""

    def named(go_ids: Sequence[str]) -> np.ndarray:
        chosen = np.zeros(len(ontology), bool)
        chosen[[term for go_id in go_ids for term in ontology.resolve(go_id)]] = True
        return chosen

    def under(go_ids: Sequence[str]) -> np.ndarray:
        return ontology.lineage @ named(go_ids)

    return np.column_stack(
        [(under(place.go) & ~under(place.excluded)) | named(place.go_exact) for place in locations]
    )
