"""The ranking of systems whose outputs were rated one by one."""

from dataclasses import replace

import numpy as np

from reliability.stats.arrays import Floats
from reliability.systems.stats.fit import summed, with_interval
from reliability.systems.stats.means import Rated, differences
from reliability.systems.stats.ranking import Gaps, Ranking, order_of
from reliability.systems.stats.rater_mix import RaterMix

# Raters who are dealt out at random add less than this share of a variance, and only by chance.
NEGLIGIBLE = 0.1


def rated_ranking(rated: Rated, mix: RaterMix) -> Ranking:
    fit, shared = rated.fit, rated.shared_inputs
    values, over_inputs, freedom = differences(rated)
    of_raters = _added(mix, mix.between, over_inputs)
    variances, freedom = summed((over_inputs, freedom), (of_raters, mix.freedom))
    inputs = np.where(shared > 0, shared, np.minimum.outer(fit.inputs, fit.inputs))
    sweeps = np.where(variances == 0, np.sign(values) * inputs, 0)
    scores = map(with_interval, fit.scores, *score_variances(fit.variances, fit.inputs - 1, mix))
    gaps = Gaps(values, variances, freedom, inputs, sweeps, of_raters)
    return Ranking(list(scores), rated.items, order_of(fit.scores), gaps, _between_scores(rated, gaps))


def _between_scores(rated: Rated, gaps: Gaps) -> Gaps:
    fit = rated.fit
    variances = fit.variances[:, None] + fit.variances - 2 * fit.covariance + gaps.of_raters
    differ = (rated.shared_inputs < np.maximum.outer(fit.inputs, fit.inputs)) & (variances > 0)
    return replace(
        gaps,
        values=np.where(differ, fit.scores[:, None] - fit.scores, gaps.values),
        variances=np.where(differ, variances, gaps.variances),
        sweeps=np.where(differ, 0, gaps.sweeps),
    )


def score_variances(over_inputs: Floats, freedom: Floats, mix: RaterMix) -> tuple[Floats, Floats]:
    return summed((over_inputs, freedom), (_added(mix, mix.own, over_inputs), mix.freedom))


def _added(mix: RaterMix, distances: Floats, variances: Floats) -> Floats:
    added = (mix.offsets or 0) * np.round(distances, 9)
    return np.where(added > NEGLIGIBLE * variances, added, 0)
