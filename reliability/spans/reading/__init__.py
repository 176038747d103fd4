"""Spans, from the cells in which a tool writes them to checked ratings."""
