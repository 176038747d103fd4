"""What the pages show of a span question."""
