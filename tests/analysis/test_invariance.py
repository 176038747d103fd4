"""What must not change a result."""

import re

import duckdb
import pandas as pd
import pytest

import reliability
from tests.cards import shared_demo
from tests.files import DEMOS, demo
from tests.results import numbers

LONG_DEMOS = {"headlines": "label", "word-pairs": "rating", "emotions": "labels", "reviews": "label"}


def frame_of(key):
    return pd.read_csv(DEMOS[key].paths[0], dtype=str, keep_default_na=False)


def scored(frame, key):
    return reliability.score(reliability.read(frame, **DEMOS[key].options), power_draws=20).to_dict()


@pytest.mark.parametrize("key", LONG_DEMOS)
def test_row_order(key):
    frame = frame_of(key)
    assert numbers(scored(frame.sample(frac=1, random_state=0), key)) == numbers(scored(frame, key))


def test_renamed_labels_items_and_raters():
    frame = frame_of("headlines")
    renamed = frame.assign(**{name: frame[name].str[::-1] for name in ("item", "rater", "label")})
    before, after = (reliability.score(reliability.read(each)) for each in (frame, renamed))
    for name in ("runs", "pairs", "coefficients"):
        pd.testing.assert_frame_equal(after.table(name), before.table(name))


def test_judges_stay_out_of_every_human_statistic():
    frame = frame_of("reviews")
    humans = reliability.read(frame[~frame["rater"].str.contains("model")], group="pool")
    with_judges, without = scored(frame, "reviews"), reliability.score(humans, power_draws=20).to_dict()
    assert [with_judges[key] for key in ("runs", "groups")] == [without[key] for key in ("runs", "groups")]


def test_the_documented_group_by_gives_the_same_scorecard(manual):

    (query,) = re.findall(r"```sql\n(.*?)```", manual("input"), re.DOTALL)
    raw = frame_of("headlines").astype(object)
    with duckdb.connect() as database:
        database.register("ratings", raw)
        counted = database.sql(query).df()
    assert len(counted) < len(raw) / 2
    settings = {"power_unit": "ratings", "fixed_raters": True}
    found = [reliability.score(reliability.read(each), **settings) for each in (counted, raw)]
    for name in ("categories", "power_curve", "forecast", "category_pairs"):
        pd.testing.assert_frame_equal(*(card.table(name) for card in found))
    assert found[0].to_dict()["scorecard"] == found[1].to_dict()["scorecard"]
    for key in ("xrr", "stability", "ground_truth"):
        assert found[0].to_dict()["pairs"][0][key] == found[1].to_dict()["pairs"][0][key]


def test_an_edit_equals_editing_the_file_and_can_be_undone():
    study = shared_demo("tickets")
    merged = study.merge_labels(["billing", "refund"], into="billing")
    assert numbers(reliability.score(merged).to_dict()) == numbers(
        reliability.score(demo("tickets", rename={"refund": "billing"})).to_dict()
    )
    assert reliability.score(merged.undo()).to_dict() == reliability.score(demo("tickets")).to_dict()
