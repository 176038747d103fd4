"""How a study holds ratings of spans, and decisions on them."""
