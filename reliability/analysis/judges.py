"""Model judges against the humans of each run."""

from dataclasses import dataclass

import numpy as np

from reliability.analysis.item_texts import final_label_texts
from reliability.analysis.memo import remembered
from reliability.analysis.results import Analysis
from reliability.spans.stats.matching import F1s
from reliability.stats import reasons
from reliability.stats.alpha import alpha
from reliability.stats.alt_test import AltTest, alt_test, constant_answer, departures, recalls
from reliability.stats.counts import Counts
from reliability.stats.estimate import Estimate, finite
from reliability.stats.kinds.dispatch import by_kind
from reliability.stats.per_label import label_alphas, label_replications
from reliability.stats.ratings import Ratings
from reliability.stats.stability import contingency
from reliability.stats.xrr import xrr
from reliability.study.question import Question
from reliability.study.run import Run
from reliability.systems.analysis.leaderboard import accuracy

CLEAR_GAP = 0.05


@dataclass(frozen=True)
class JudgeCategory:
    """When a person gives the label, `recall` is how often the judge does, and `human_recall` a peer."""

    label: str
    xrr: Estimate
    human_alpha: Estimate
    recall: float | None
    human_recall: float | None

    @property
    def falls_short(self) -> bool:
        return _is_clearly_below(self.xrr, self.human_alpha)


@dataclass(frozen=True)
class Departure:
    item: str
    text: str
    humans: str
    judge: str


@dataclass(frozen=True)
class Judge:
    """`human_alpha` is over the items that the judge rated, so that it compares with `xrr`.

    `stricter` is the test at half the margin, and `constant` that of always answering `commonest`.
    `confusions` has the people's values as rows and the judge's as values, both named by `values`.
    """

    run: str
    name: str
    items: int
    test: AltTest
    xrr: Estimate
    human_alpha: Estimate
    categories: list[JudgeCategory]
    departures: list[Departure]
    stricter: AltTest
    constant: AltTest
    commonest: str
    confusions: Counts
    values: list[str]
    accuracy: Estimate
    # Of spans: the judge's with a person, and that of two people.
    f1s: tuple[F1s, F1s] | None = None

    @property
    def falls_short(self) -> bool:
        return _is_clearly_below(self.xrr, self.human_alpha)

    @property
    def weak_categories(self) -> list[JudgeCategory]:
        """The one that it misses most first."""
        found = (each for each in self.categories if each.falls_short)
        return sorted(found, key=lambda each: (each.recall or 0) - (each.human_recall or 0))

    @property
    def stands_in(self) -> bool | None:
        """The alt-test does not allow for chance, so passing it is not enough."""
        return False if self.falls_short or self.weak_categories else self.test.passes


def _is_clearly_below(judge: Estimate, humans: Estimate) -> bool:
    return judge.high is not None and judge.high < humans.number and judge.number <= humans.number - CLEAR_GAP


@remembered("epsilon")
def judges(analysis: Analysis) -> list[Judge]:
    if not analysis.question.judges:
        return []
    everyone = analysis.question.with_judges
    return [
        judge_of(everyone, run, name, analysis)
        for run in everyone.runs
        for name in analysis.question.judges
        if name in run.records["rater"].tally()
    ]


@by_kind
def judge_of(everyone: Question, run: Run, name: str, analysis: Analysis) -> Judge:
    rater, item, scale = run.records["rater"], run.records["item"].codes, everyone.scale
    is_human, is_own = ~rater.where(analysis.question.judges.__contains__), rater.where(name.__eq__)
    shape, weights = (len(everyone.items), run.n_values), run.records.weights()
    judged = Counts.tally(item[is_own], run.value[is_own], *shape)
    humans = Counts.tally(
        item[is_human], run.value[is_human], *shape, None if weights is None else weights[is_human]
    )
    ratings = Ratings(item, rater.codes, run.value, shape[0], len(rater.values), shape[1]).where(is_human)

    def tested(answers: Counts, margin: float = analysis.settings.epsilon) -> AltTest:
        if rater.blank.any():
            reason = f"{reasons.NO_RATERS} The test leaves out one human at a time, so add a rater column."
            return AltTest(None, None, None, 0, reason)
        return alt_test(ratings, answers, scale.metric, margin)

    common = humans.select(judged.sizes > 0)
    categories = []
    if scale.has_categories and not scale.is_measurement:
        per_label = zip(
            scale.labels,
            label_replications(humans, judged, scale.metric),
            label_alphas(common, scale.metric),
            *recalls(humans, judged, scale.metric),
            strict=True,
        )
        categories = [
            JudgeCategory(label, across.xrr, within, finite(own), finite(peers))
            for label, across, within, own, peers in per_label
        ]
    apart, texts = departures(humans, judged, scale.metric), everyone.item_texts
    said = (final_label_texts(table.take(apart), everyone) for table in (humans, judged))
    return Judge(
        run.name,
        name,
        int(np.count_nonzero(common.sizes)),
        tested(judged),
        xrr(humans, judged, scale.metric),
        alpha(common, scale.metric),
        categories,
        [
            Departure(everyone.items[i], texts[i] if texts else "", a, b)
            for i, a, b in zip(apart.tolist(), *said, strict=True)
        ],
        tested(judged, analysis.settings.epsilon / 2),
        tested(constant_answer(humans, judged)),
        scale.shown(int(np.argmax(humans.totals))),
        contingency(humans, judged),
        [scale.shown(value) for value in range(run.n_values)] if categories else [],
        accuracy(analysis, run.name, name),
    )
