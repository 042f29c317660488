"""Kernels, their weights, the estimators and the model file."""
