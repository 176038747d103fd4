"""What a reader of the systems' scores must know about the design."""

from collections.abc import Iterator

import numpy as np

from reliability.analysis.memo import Results
from reliability.notices.notice import Notice, said_once
from reliability.systems import notices as say
from reliability.systems.analysis.judgments import judgments
from reliability.systems.analysis.reruns import published
from reliability.systems.analysis.run import RunSystems, runs_of
from reliability.systems.stats.means import Rated


def systems_notices(results: Results) -> list[Notice]:
    if not results.question.has_systems:
        return []
    found = [notice for run in runs_of(results) for notice in _of_run(run)]
    if count := judgments(results).against_itself:
        found.append(say.SAME_SYSTEM(judgments=count))
    if unknown := published(results)[1]:
        found.append(say.UNKNOWN_PUBLISHED(systems=unknown))
    return said_once(found)


def _of_run(run: RunSystems) -> Iterator[Notice]:
    people, ranking = run.people, run.ranking
    if run.position and (side := run.position.preferred):
        rate = run.position.pull.number
        yield say.POSITION_BIAS(side=side, rate=max(rate, 1 - rate))
    if not isinstance(people, Rated):
        return
    first, second = ranking.pairs
    shared = people.shared_inputs[first, second]
    if unpaired := int(np.count_nonzero(shared == 0)):
        yield say.UNPAIRED(pairs=unpaired)
    if ((shared > 0) & (shared < np.maximum(people.fit.inputs[first], people.fit.inputs[second]))).any():
        yield say.MISSING_OUTPUTS()
    if (turned := ranking.gaps.beats[second, first]).any():
        yield say.ORDER_TURNS(systems=[run.systems[each[turned.argmax()]] for each in (first, second)])
    if run.is_confounded:
        yield say.CONFOUNDED_RATERS()
    elif ranking.gaps.of_raters[first, second].any():
        yield say.UNEVEN_RATERS()
