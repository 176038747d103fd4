"""Scores of the systems whose outputs were rated, their order, and whether a rerun would keep it."""
