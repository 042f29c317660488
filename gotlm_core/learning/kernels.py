"""The Gaussian kernel, K(x, y) = exp(-γ‖x − y‖²), on dense or sparse rows."""

from typing import TypeAlias

import numpy as np
from scipy import sparse

Matrix: TypeAlias = np.ndarray | sparse.csr_array


def squared_norms(rows: Matrix) -> np.ndarray:
    return np.asarray((rows * rows).sum(axis=1)).ravel()


def squared_distances(left: Matrix, right: Matrix) -> np.ndarray:
    """(left rows, right rows), in the wider of the two's types."""
    products = left @ right.T
    distances = products if isinstance(products, np.ndarray) else products.toarray()
    distances *= -2
    distances += squared_norms(left)[:, None]
    distances += squared_norms(right)
    return np.maximum(distances, 0, out=distances)


def gaussian(distances: np.ndarray, gamma: float) -> np.ndarray:
    scaled = distances * np.result_type(distances, np.float32).type(-gamma)
    return np.exp(scaled, out=scaled)
