"""Studies of many small runs."""

import json

import numpy as np
import pytest

import reliability
from tests.files import as_csv, read

LEVELS = [{"level": level} for level in ("nominal", "ordinal", "interval", "ratio")]


def awkward_runs():
    """Some runs share no items, have one label, one rating an item, or no rater's name."""
    rng = np.random.default_rng(0)
    rows = [
        (f"run{run}", item + 20 * (run == 2), rater, 1 if run in (3, 4) else rng.integers(4))
        for run in range(9)
        for item in range(12)
        for rater in ([0] if run in (5, 7) else rng.choice(6, rng.integers(1, 5), replace=False))
    ]
    named = [("run", "item", "rater", "label"), *(row for row in rows if row[0] != "run6")]
    nameless = [
        ("run", "item", "label"),
        *((run, item, label) for run, item, _, label in rows if run == "run6"),
    ]
    return {"nameless.csv": as_csv(nameless), "named.csv": as_csv(named)}


@pytest.mark.parametrize("options", [*LEVELS, {"level": "ordinal", "aggregate": "mean"}])
def test_every_pair_of_awkward_runs_has_a_result_or_a_reason(options):
    card = reliability.score(read(awkward_runs(), **options))
    found = card.to_dict()
    assert json.loads(card.to_json()) == found
    assert len(found["pairs"]) == 36
    for pair in found["pairs"]:
        for estimate in (pair["xrr"], pair["normalized_xrr"], pair["ground_truth"]["alpha"]):
            assert estimate["value"] is not None or estimate["reason"]
        assert (pair["items"] == 0) == ("run2" in pair["runs"])
