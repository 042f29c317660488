"""One low-rank kernel: principal components, a Gaussian against landmarks, and ridge regression."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse

from gotlm_core.learning.kernels import Matrix, gaussian, squared_distances

MAX_TERMS = 2048
SAMPLE = 8000
CHUNK = 4000


class Recipe(NamedTuple):
    components: int
    landmarks: int
    sharpness: float
    """γ, in units of one over the mean squared distance between proteins."""
    ridge: float
    whitening: float = 0.0
    """From 0 to 1: how far the weaker components are raised to the strongest's size."""


class LowRankKernel(NamedTuple):
    columns: np.ndarray
    center: np.ndarray
    scale: np.ndarray
    projection: np.ndarray
    """(columns, components). `scale` includes √γ."""
    landmarks: np.ndarray
    proteins: np.ndarray
    """The training protein that each landmark is."""
    duals: np.ndarray
    """(folds + 1, landmarks, locations)"""

    def project(self, block: Matrix, precision: type = np.float64) -> np.ndarray:
        projection: np.ndarray = self.projection.astype(precision)
        parts = []
        for first in range(0, block.shape[0], CHUNK):
            rows = block[first : first + CHUNK]
            dense = rows if isinstance(rows, np.ndarray) else rows[:, self.columns].toarray()
            parts.append(((dense.astype(precision) - self.center) * self.scale) @ projection)
        return np.concatenate(parts)

    def similarity(self, points: np.ndarray) -> np.ndarray:
        """(points, landmarks)"""
        return gaussian(squared_distances(points, self.landmarks.astype(points.dtype)), 1)


def _fit_projection(block: Matrix, order: np.ndarray, recipe: Recipe) -> LowRankKernel:
    from sklearn.utils.extmath import randomized_svd

    sample = block[np.sort(order[:SAMPLE])].astype(np.float32)
    columns = np.empty(0, np.int32)
    if sparse.issparse(sample):
        mass = sample.sum(axis=0)
        commonest = np.argsort(-mass, kind="stable")[: np.clip((mass > 0).sum(), 1, MAX_TERMS)]
        columns = np.sort(commonest).astype(np.int32)
        sample = sample[:, columns].toarray()
    center = sample.mean(axis=0)
    spread = np.ones_like(center) if len(columns) else sample.std(axis=0) + np.float32(1e-3)
    sample = (sample - center) / spread
    count = min(recipe.components, *sample.shape)
    _, sizes, axes = randomized_svd(sample, count, n_iter=2, random_state=0)
    projection = (axes.T * (1e-3 + sizes / (sizes[0] or 1)) ** -recipe.whitening).astype(np.float16)
    mean_distance = 2 * (sample @ projection.astype(np.float32)).var(axis=0).sum()
    scale = np.float32(np.sqrt(recipe.sharpness / (mean_distance or 1))) / spread
    return LowRankKernel(columns, center, scale, projection, *[np.empty(0)] * 3)


def fit_kernel(
    views: Sequence[Matrix],
    targets: np.ndarray,
    folds: np.ndarray,
    order: np.ndarray,
    recipe: Recipe,
) -> tuple[LowRankKernel, list[np.ndarray]]:
    """The kernel, and each view's out-of-fold scores.

    `views` are features of the same proteins, as under several ceilings. Landmarks are the first
    distinct proteins in `order`. Minimises ‖Kα − y‖² + λ αᵀK₀α, K₀ being among the landmarks.
    """
    kernel = _fit_projection(views[0], order, recipe)
    points = [kernel.project(view, np.float32) for view in views]
    rounded = points[0][order].astype(np.float16)
    distinct = np.sort(np.unique(rounded, axis=0, return_index=True)[1])[: recipe.landmarks]
    kernel = kernel._replace(landmarks=rounded[distinct], proteins=order[distinct].astype(np.int32))

    count = folds.max() + 1
    members = [np.flatnonzero(folds == fold) for fold in range(count)]
    grams, moments, similarities = [], [], []
    for rows in members:
        similarities.append(kernel.similarity(np.concatenate([view[rows] for view in points])))
        exact = similarities[-1].astype(float)
        grams.append(exact.T @ exact)
        moments.append(exact.T @ np.tile(targets[rows], (len(views), 1)))
    penalty = kernel.similarity(kernel.landmarks.astype(float)) + 1e-4 * np.eye(len(distinct))
    gram, moment = sum(grams, recipe.ridge * len(views) * penalty), sum(moments)
    duals = [
        linalg.cho_solve(linalg.cho_factor((gram - held).T, overwrite_a=True), moment - held_moment)
        for held, held_moment in zip([*grams, 0], [*moments, 0], strict=True)
    ]
    kernel = kernel._replace(duals=np.array(duals, np.float32))
    scores = np.empty((len(views), *targets.shape))
    for fold, rows in enumerate(members):
        held_out = similarities[fold] @ kernel.duals[fold]
        scores[:, rows] = held_out.reshape(len(views), len(rows), targets.shape[1])
    return kernel, list(scores)
