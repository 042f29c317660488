"""Measures, folds and the protocols that judge a method."""
