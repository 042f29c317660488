import numpy as np

INSULIN = "MALWMRLLPLLALLALWGPDPAAAFVNQHLCGSHLVEALYLVCGERGFFYTPKTRREAEDLQVGQVELGGGPGAGSLQPLALEGSLQ"
# From Transformers' EsmModel: residue 20 after layer 8, standardized. The first 12 of 480 values.
EXPECTED = [-1.12, -1.0, 0.35, -1.04, 0.34, -0.51, 0.1, 0.82, -0.01, -0.76, 0.34, -0.38]


def test_the_graph_gives_transformers_states_within_its_rounding(language_model):
    np.testing.assert_allclose(language_model.states(INSULIN)[0, 20, :12], EXPECTED, atol=0.2)
