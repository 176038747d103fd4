"""Labelled stretches of a text. A rating is all that one rater marked in one document."""

from reliability.stats.kinds import Kind

SPANS = Kind(
    level="spans",
    title="spans",
    choice="Marked stretches of text (spans)",
    whole_items=False,
    distance_name="MASI distance",
    # Spans are compared token by token. Taking each whole rating for a category would give a wrong number.
    distance=None,
    aggregate="majority",
    item="document",
    mark="span",
)
