"""What the exports hold of a span question."""
