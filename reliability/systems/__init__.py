"""Comparisons of the systems that made the items, in the same layers as the package."""
