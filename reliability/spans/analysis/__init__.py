"""Results of a span question. `results` stands in for those of a run and a pair of runs."""
