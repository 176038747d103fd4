"""Notices about rounds, batches and decisions."""

from reliability.notices.notice import Template

ROUNDS = Template(
    "rounds",
    "There are {rounds:count round}. Agreement, variability and the forecast use the first, and the "
    "final labels "
    "also use the {later:count later rating}.",
    stated="Ratings were collected in {rounds:count round}. Agreement is that of the first; the final labels "
    "also use {later:count later rating}.",
)
UNMARKED_ROUND = Template(
    "rounds-unmarked/ratings",
    "Only contested items have more than {ratings:count rating}, and counts or a saved study do not say "
    "which came later. Alpha includes them all, which makes it too high.",
    warning=True,
)
RATED_AGAIN = Template(
    "rated-again",
    "{ratings:count rating} repeat what the same rater rated in an earlier batch. Only the batches "
    "count them.",
)
DECIDED = Template(
    "decided",
    "The final labels of {items:count item} were decided by a person. That changes no measure of "
    "reliability.",
    stated=(
        "The final labels of {items:count item} were then decided by a person, which no reported measure "
        "includes."
    ),
)
UNFIT_DECISIONS = Template(
    "decisions-unfit",
    "{decisions:count decision} no longer {decisions:fits/fit} the items or labels, and "
    "{decisions:is/are} not applied.",
    warning=True,
)
