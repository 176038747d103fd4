"""Values that depend on declared labels, on a scale's start, or on keeping runs apart."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.stats import chi2_contingency

import reliability
from reliability.analysis import items
from reliability.presentation import answers

pytestmark = pytest.mark.filterwarnings("ignore::reliability.InputWarning")


def long(**runs):
    rows = [
        (run, f"i{item}", f"{run}{rater}", str(label))
        for run, table in runs.items()
        for item, labels in enumerate(table)
        for rater, label in enumerate(labels)
    ]
    return pd.DataFrame(rows, columns=["run", "item", "rater", "label"])


def gwets_formula(table, categories, apart):
    """The Handbook's matrix form, for complete tables."""
    counts = (table[:, :, None] == categories).sum(axis=1)
    q, raters = len(categories), table.shape[1]
    weights = 1 - apart / apart.max()
    observed = (counts * (counts @ weights - 1)).sum(axis=1).mean() / (raters * (raters - 1))
    shares = counts.mean(axis=0) / raters
    chance = weights.sum() / (q * (q - 1)) * (shares * (1 - shares)).sum()
    return (observed - chance) / (1 - chance)


@pytest.mark.parametrize("level", ["nominal", "ordinal", "interval"])
def test_gwets_ac_counts_declared_labels_under_his_own_weights(level):
    table, categories = (
        np.random.default_rng(0).choice([2, 3, 5], (30, 3), p=[0.1, 0.2, 0.7]),
        np.arange(1, 7),
    )
    steps = np.abs(categories[:, None] - categories)
    apart = {"nominal": np.sign(steps), "ordinal": steps * (steps + 1) / 2, "interval": steps**2}[level]
    study = reliability.read(long(a=table), level=level, order=list("123456"))
    found = reliability.score(study).to_dict()["runs"][0]["coefficients"]
    assert found["gwet_ac"]["value"] == approx(gwets_formula(table, categories, apart))
    assert found["brennan_prediger"]["value"] == approx((found["percent_agreement"]["value"] - 1 / 6) * 6 / 5)


def test_a_label_that_was_merged_away_is_no_category():
    table = np.random.default_rng(0).choice([1, 2, 3, 4], (30, 3))
    study = reliability.read(long(a=table), level="nominal", order=list("1234")).merge_labels(
        ["3", "4"], into="3"
    )
    found = reliability.score(study).to_dict()["runs"][0]["coefficients"]
    assert found["brennan_prediger"]["value"] == approx((found["percent_agreement"]["value"] - 1 / 3) * 3 / 2)


def test_stability_is_judged_without_the_v_that_chance_gives():
    random = np.random.default_rng(1)
    first = np.arange(60) % 15
    second = np.where(random.random(60) < 0.3, first, random.integers(0, 15, 60))
    frame = long(a=np.c_[first, first], b=np.c_[second, second])
    card = reliability.score(reliability.read(frame, level="nominal"))
    found, table = card.to_dict()["pairs"][0]["stability"], pd.crosstab(first, second)
    phi = chi2_contingency(table).statistic / 60 - np.prod(np.subtract(table.shape, 1)) / 59
    assert found["corrected"] == approx(np.sqrt(phi / min(k - (k - 1) ** 2 / 59 - 1 for k in table.shape)))
    assert found["corrected"] < 0.39 < 0.5 < found["value"]
    assert found["p_value"] < 0.05
    assert list(card.table("pairs")["stability"]) == ["low"]


@pytest.mark.parametrize(
    ("lowest", "options", "start"), [(3, {}, None), (1, {}, 1), (3, {"order": list("2345")}, 2)]
)
def test_cv_star_needs_the_start_of_the_scale(lowest, options, start):
    random = np.random.default_rng(0)
    frame = long(a=random.integers(lowest, 6, (20, 3)), b=random.integers(lowest, 6, (20, 3)))
    frame["system"] = np.where(frame["item"].str.len() == 2, "x", "y")
    study = reliability.read(frame, system="system", level="interval", **options)
    found = reliability.score(study).to_dict()["systems"]["cv"]
    if start is None:
        assert [each["value"] for each in found] == [None, None]
    else:
        assert found == reliability.score(study, scale_minimum=start).to_dict()["systems"]["cv"]
        assert found[0]["value"] > 0


def test_an_item_on_which_each_run_agrees_is_not_contested():
    frame = long(a=["xxx", "xxy", "yyy", "xxx"], b=["yyy", "xxx", "yyy", "xxx"])
    analysis = reliability.score(reliability.read(frame))._analysis
    for label in (None, 0, 1):
        assert [analysis.question.items[each] for each in items.contested(analysis, label)] == ["i1"]


def test_runs_without_a_shared_item_are_not_called_unchanged():
    frame = long(a=["xxx", "xxy", "yyy"], b=["yyy", "xxy", "xxx"])
    frame["item"] += frame["run"]
    text = answers.contested(reliability.score(reliability.read(frame, run="run"))._analysis)
    assert "share no item" in text
    assert "No item changed" not in text
