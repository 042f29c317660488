import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from gotlm_core.reference.ontology import Ontology, Term
from tests import tiny


def test_a_terms_lineage_is_itself_and_all_its_ancestors():
    ontology = tiny.ontology()
    row = ontology.lineage.toarray()[ontology.resolve(tiny.NUCLEOLUS)]
    assert set(np.array(ontology.ids)[row]) == {tiny.NUCLEOLUS, tiny.NUCLEUS, tiny.COMPONENT}


def test_retired_ids_stand_for_their_live_replacements():
    retired = {"merged": ["a"], "split": ["a", "b"], "dropped": ["unknown"], "b": ["a"]}
    ontology = Ontology.from_terms([Term("b", "", "C"), Term("a", "", "C")], retired)
    resolved = {go_id: ontology.resolve(go_id) for go_id in retired}
    assert resolved == {"merged": (0,), "split": (0, 1), "dropped": (), "b": (1,)}


@settings(deadline=None, derandomize=True, max_examples=40)
@given(st.lists(st.sets(st.integers(0, 9), max_size=2), min_size=10, max_size=10))
def test_lineage_agrees_with_walking_up_any_graph(parents):
    terms = [Term(str(n), "", "C", [str(p) for p in above]) for n, above in enumerate(parents)]
    for term, row in enumerate(Ontology.from_terms(terms, {}).lineage.toarray()):
        reached = {term}
        for _ in parents:
            reached = reached.union(*(parents[each] for each in reached))
        assert set(np.flatnonzero(row)) == reached
