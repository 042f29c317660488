import pyarrow.parquet as pq
import pytest

from gotlm_core.installed import BUNDLED_REFERENCE
from gotlm_core.options import ORGANISMS
from gotlm_core.reference.locations import match_locations, standard_locations, term_locations
from gotlm_core.reference.ontology import Ontology
from tests import tiny


@pytest.fixture(scope="module")
def ontology():
    return Ontology(pq.read_table(BUNDLED_REFERENCE / "ontology.parquet"))


def test_the_map_names_only_live_components_and_known_organisms(ontology):
    for place in standard_locations().values():
        assert set(place.never_in) <= set(ORGANISMS)
        for go_id in (*place.go, *place.go_exact, *place.excluded):
            assert ontology.aspects[ontology.ids.index(go_id)] == "C"


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        ("nucleolus", ["Nucleus"]),
        ("cytoplasm", ["Cytoplasm"]),
        ("mitochondrial matrix", ["Mitochondrion"]),
        ("lysosomal lumen", ["Lysosome/Vacuole"]),
        ("microtubule", ["Cytoplasm", "Cytoskeleton"]),
        ("centriole", ["Cytoplasm", "Centrosome"]),
        ("extracellular space", ["Extracellular"]),
        ("extracellular exosome", []),
        ("blood microparticle", []),
        ("membrane", []),
    ],
)
def test_a_term_means_what_a_biologist_expects(ontology, term, expected):
    places = list(standard_locations().values())
    row = term_locations(places, ontology)[ontology.names.index(term)]
    assert [place.name for place, meant in zip(places, row, strict=True) if meant] == expected


def test_a_users_labels_match_by_synonym_go_name_or_go_id():
    labels = ["CELL_membrane", "e.r.", "Cilium", tiny.NUCLEOLUS, "class 7"]
    places = match_locations(labels, tiny.ontology())
    names = ["Plasma membrane", "Endoplasmic reticulum", "cilium", "nucleolus", "class 7"]
    assert [place.name for place in places] == names
    assert not term_locations(places, tiny.ontology())[:, -1].any()


def test_a_users_own_map_explains_their_labels():
    [place] = match_locations(["Class 7"], tiny.ontology(), {"class_7": "secreted"})
    assert place.name == "Extracellular"
