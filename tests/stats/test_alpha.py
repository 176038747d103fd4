import krippendorff
import numpy as np
import pytest
from nltk.metrics.agreement import AnnotationTask
from pytest import approx

from reliability.stats import kinds
from reliability.stats.alpha import alpha, alpha_terms, alpha_value
from reliability.stats.alpha_differences import alpha_without_each_rater
from reliability.stats.crosscheck import cross_check
from reliability.stats.metric import Metric
from reliability.stats.per_label import label_alphas
from tests.stats import definitions
from tests.stats.samples import LEVELS, SEEDS, SINGLE_LEVELS, sample, table

NOMINAL = Metric(kinds.NOMINAL)


@pytest.mark.parametrize("level", SINGLE_LEVELS)
def test_equals_the_krippendorff_package(level):
    for seed in range(40):
        data = sample(seed, level, items=8 + seed, raters=2 + seed % 6, labels=2 + seed % 7)
        expected = krippendorff.alpha(data.matrix().T, level_of_measurement=level)
        assert alpha(data.counts(), data.metric).value == approx(expected)
        assert alpha_value(data.counts(), data.metric) == approx(expected)


@pytest.mark.parametrize("seed", SEEDS)
def test_masi_equals_nltk(seed):
    data = sample(seed, "multilabel", labels=2 + seed % 4)
    triples = [(n, i, label) for i, item in enumerate(data.lists()) for n, label in enumerate(item)]
    expected = AnnotationTask(triples, distance=definitions.masi).alpha()
    assert alpha(data.counts(), data.metric).value == approx(expected)


@pytest.mark.parametrize("level", LEVELS)
def test_ignores_the_order_of_items_and_raters_and_lone_ratings(level):
    data = sample(1, level)
    lone = np.tile([2, -1, -1, -1], (2, 5, 1))
    changed = data.with_codes(np.concatenate([lone, data.codes[:, ::-1, ::-1]], axis=1))
    assert vars(alpha(changed.counts(), data.metric)) == approx(vars(alpha(data.counts(), data.metric)))


def test_interval_alpha_survives_a_huge_offset():
    data = sample(0, "interval")
    shifted = Metric(kinds.INTERVAL, 1e9 + 3 * data.metric.numbers)
    assert alpha(data.counts(), shifted).value == approx(alpha(data.counts(), data.metric).value, abs=1e-6)


@pytest.mark.parametrize("level", LEVELS)
def test_the_jackknife_equals_leaving_each_item_out(level):
    data = sample(2, level, items=12)
    counts, run = data.counts().pairable(), [item for item in data.lists() if len(item) > 1]
    fixed = definitions.distance(level, definitions.flat(run))
    expected = [definitions.alpha(run[:i] + run[i + 1 :], level, fixed) for i in range(len(run))]
    assert alpha_terms(counts, data.metric.distance(counts.totals)).values_without == approx(expected)


@pytest.mark.parametrize("level", ["nominal", "interval", "ratio", "multilabel"])
def test_alpha_without_each_rater(level):
    data = sample(3, level, raters=5)
    others = [data.with_codes(np.delete(data.codes, rater, axis=2)) for rater in range(5)]
    expected = [definitions.alpha(each.lists(), level) for each in others]
    assert alpha_without_each_rater(data.ratings(), data.metric) == approx(expected)


@pytest.mark.parametrize("level", ["nominal", "multilabel"])
def test_a_category_is_this_label_or_not(level):
    data = sample(4, level)
    for label, found in enumerate(label_alphas(data.counts(), data.metric)):
        picked = [label in value if level == "multilabel" else label == value for value in data.values]
        yes_no = np.append(picked, np.nan)[data.codes[0]]
        assert found.value == approx(krippendorff.alpha(yes_no.T, level_of_measurement="nominal"))
        alone = alpha(table(np.c_[(yes_no == 0).sum(axis=1), (yes_no == 1).sum(axis=1)]), NOMINAL)
        assert (found.low, found.high) == approx((alone.low, alone.high))


@pytest.mark.parametrize("rows", [[[3, 0], [2, 0]], [[1, 0], [0, 1]], [[2, 0], [0, 1]], [[0, 0]]])
def test_undefined_says_why(rows):
    found = alpha(table(rows), NOMINAL)
    assert found.value is None
    assert found.reason.endswith(".")


def test_is_not_clipped_at_zero():
    assert alpha(table([[1, 1]] * 4), NOMINAL).value == approx(-0.75)


def test_perfect_agreement_has_an_interval_that_narrows_with_items():
    few, many = (alpha(table([[3, 0], [0, 3]] * n), NOMINAL) for n in (10, 100))
    assert few.value == few.high == 1
    assert few.low < many.low < 1


@pytest.mark.parametrize("level", LEVELS)
def test_the_interval_holds_the_value_however_thin_the_data(level):
    for seed in range(60):
        data = sample(seed, level, items=2 + seed % 5, raters=2 + seed % 3, labels=2, signal=seed % 4 / 3)
        found = alpha(data.counts(), data.metric)
        assert found.reason or (found.low <= found.value <= found.high <= 1 and found.low < found.high)
        assert found.value is None or found.thin


def test_cross_check_agrees_or_says_why_not():
    data = sample(0, "ordinal")
    assert cross_check(data.counts(), data.metric).alpha == approx(alpha(data.counts(), data.metric).value)
    large = sample(0, items=2000, labels=1000)
    skipped = cross_check(large.counts(), large.metric)
    assert skipped.alpha is None
    assert "memory" in skipped.reason
