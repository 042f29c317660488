"""Where in the cell a protein lives, and why to believe it."""

__version__ = "0.1.0"
