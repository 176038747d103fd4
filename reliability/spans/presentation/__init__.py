"""What is said and shown of a span question."""
