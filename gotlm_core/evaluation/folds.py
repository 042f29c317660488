"""Folds that keep each group whole and spread every location evenly."""

import numpy as np


def assign_folds(labels: np.ndarray, groups: np.ndarray | None, count: int) -> np.ndarray:
    """A fold number per row of `labels`. Without `groups`, a stratified random split.

    scikit-learn's StratifiedGroupKFold takes one label per row, and minutes at this size.
    """
    _, group_of = np.unique(
        np.arange(len(labels)) if groups is None else groups, return_inverse=True
    )
    shares = np.zeros((group_of.max() + 1, labels.shape[1]))
    np.add.at(shares, group_of, labels / np.maximum(labels.sum(axis=0), 1))
    sizes = np.bincount(group_of) / len(labels)
    shuffled = np.random.default_rng(0).permutation(len(sizes))
    held, filled = np.zeros((count, labels.shape[1])), np.zeros(count)
    fold_of = np.empty(len(sizes), int)
    for group in shuffled[np.argsort(-sizes[shuffled], kind="stable")]:
        fold = fold_of[group] = np.argmin(held @ shares[group] + filled * sizes[group])
        held[fold] += shares[group]
        filled[fold] += sizes[group]
    return np.unique(fold_of, return_inverse=True)[1][group_of]  # few groups may leave a fold empty
