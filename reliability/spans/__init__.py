"""Labelled stretches of a text: all the code of that kind of label, in the same layers as the package."""
