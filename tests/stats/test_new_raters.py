"""Intervals over new items and new raters."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from benchmarks import new_raters as benchmark
from benchmarks import public_data
from reliability.stats import kinds
from reliability.stats.alpha import alpha, alpha_value
from reliability.stats.counts import Ratings
from reliability.stats.metric import Metric
from reliability.stats.new_raters import (
    RaterDoubt,
    alpha_doubt,
    between_runs,
    label_doubts,
    pair_doubt,
    widened,
    within_run,
)
from reliability.stats.per_label import label_alphas
from reliability.stats.xrr import xrr_value

NOMINAL = Metric(kinds.NOMINAL)


def simulated(rng, truth, care, share=1.0, first=0):
    """Each rater gives the true one of three labels as often as they take care, and otherwise guesses."""
    item, rater = np.nonzero(rng.random((len(truth), len(care))) < share)
    value = np.where(
        rng.random(len(item)) < np.array(care)[rater], truth[item], rng.integers(3, size=len(item))
    )
    return Ratings(item, rater + first, value, len(truth), 2 * len(care), 3)


def jackknife(statistic, raters):
    without = np.array([statistic(rater) for rater in raters])
    return without.var() * (len(without) - 1)


def test_with_many_items_the_doubt_is_that_of_leaving_out_each_rater():
    rng, care = np.random.default_rng(0), np.linspace(0.3, 0.95, 12)
    truth = rng.integers(3, size=5000)
    a, b = simulated(rng, truth, care), simulated(rng, truth, care, first=12)
    seen = jackknife(lambda rater: alpha_value(a.where(a.rater != rater).counts, NOMINAL), range(12))
    expected = RaterDoubt.of(alpha_value(a.counts, NOMINAL), seen, 12)
    assert alpha_doubt(within_run(a, NOMINAL)).margin == approx(expected.margin, rel=0.05)

    def xrr_without(rater):
        return xrr_value(*(run.where(run.rater != rater).counts for run in (a, b)), NOMINAL)

    seen = jackknife(xrr_without, range(12)) + jackknife(xrr_without, range(12, 24))
    found = pair_doubt(between_runs(a, b, NOMINAL), [within_run(run, NOMINAL) for run in (a, b)])
    assert found.xrr.margin == approx(RaterDoubt.of(xrr_without(-1), seen, 24).margin, rel=0.05)
    assert found.ratio_margin < 0.02


@pytest.mark.parametrize(("share", "labels"), [(1, 3), (0.3, 3), (0.3, 500)])
def test_all_labels_at_once_are_each_labels_own_task(share, labels):
    rng = np.random.default_rng(1)
    run = simulated(rng, rng.choice(3, 2000, p=[0.7, 0.2, 0.1]), np.linspace(0.2, 1, 8), share)
    run = replace(run, n_values=labels)
    doubts = label_doubts(run, NOMINAL, label_alphas(run.counts, NOMINAL).values)
    for label, found in enumerate(doubts[:3]):
        alone = Ratings(run.item, run.rater, (run.value == label).astype(int), run.n_items, run.n_raters, 2)
        assert found.margin == approx(alpha_doubt(within_run(alone, NOMINAL)).margin, rel=0.01)


def test_a_crowd_of_equals_adds_little_to_the_interval():
    rng = np.random.default_rng(2)
    run = simulated(rng, rng.integers(3, size=1000), [0.7] * 1000, 0.004)
    own = alpha(run.counts, NOMINAL)
    both = widened(own, alpha_doubt(within_run(run, NOMINAL)))
    assert own.high - own.low < both.high - both.low < 1.25 * (own.high - own.low)


@pytest.mark.public_data
def test_panels_of_three_cover_their_real_pool():
    question = public_data.guidelines().main
    found = benchmark.alpha_coverage(question.runs[0].ratings, question.scale.metric, 3, draws=100)
    assert found["items alone"] < 0.6
    assert found["covered"] >= 0.88
    assert found["of baseline"] < 1
    assert found["of spread"] < 1.5
