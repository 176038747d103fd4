"""A model's spans against those of the people."""

from dataclasses import dataclass

import numpy as np

from reliability.analysis.judges import Judge, JudgeCategory
from reliability.analysis.results import Analysis
from reliability.spans.analysis.scored import scored
from reliability.spans.stats.agreement import Agreement
from reliability.spans.stats.matching import BOUNDARY, EXACT, MISSED, F1s, Matches
from reliability.spans.stats.raters import alt_test
from reliability.stats.alt_test import AltTest
from reliability.stats.arrays import Floats, Mask, divide
from reliability.stats.counts import Counts
from reliability.stats.estimate import Estimate, finite
from reliability.study.question import Question
from reliability.study.run import Run

NO_SPAN = "(no span)"


@dataclass(frozen=True, eq=False)
class Judged:
    """`humans` are their ratings of the documents that the judge rated, and `all_humans` of any."""

    agreement: Agreement
    matches: Matches
    judge: Mask
    humans: Mask
    all_humans: Mask

    @classmethod
    def of(cls, everyone: Question, judges: tuple[str, ...], run: str, name: str) -> "Judged":
        found = scored(everyone)
        corpus, panel = found.corpus, found.of_run(everyone.run_names.index(run))
        judge = panel & (corpus.rater == everyone.raters.index(name))
        humans = panel & np.array([each not in judges for each in everyone.raters])[corpus.rater]
        return cls(
            found.agreement, found.matches, judge, humans & (corpus.sizes(judge) > 0)[corpus.document], humans
        )

    @property
    def documents(self) -> int:
        return int(np.count_nonzero(self.agreement.corpus.sizes(self.humans)))

    @property
    def f1s(self) -> tuple[F1s, F1s]:
        """Of the judge with a person, and of two people."""
        between = self.agreement.corpus.between
        across = between(self.humans, self.judge) | between(self.judge, self.humans)
        return self.matches.f1s(across)[0], self.matches.f1s(between(self.humans, self.humans))[0]

    def _outcomes(self, against: Mask) -> Floats:
        corpus = self.agreement.corpus
        pairs = corpus.between(corpus.pairable(self.humans), against)
        return self.matches.summed(pairs, self.matches.label, corpus.n_labels)

    def recalls(self, against: Mask) -> Floats:
        """For each label, the share of people's spans that one of that label overlaps."""
        outcomes = self._outcomes(against)
        return divide(outcomes[:, EXACT] + outcomes[:, BOUNDARY], outcomes.sum(axis=1))

    @property
    def confusions(self) -> Counts:
        """People's spans by their label (rows) and the judge's, with no span last."""
        corpus, labels = self.agreement.corpus, np.arange(self.agreement.corpus.n_labels)
        pairs, table = corpus.between(self.humans, self.judge), np.zeros((len(labels) + 1,) * 2)
        outcomes = self.matches.summed(pairs, self.matches.label, len(labels))
        table[:-1, :-1] = self.matches.confusions(pairs).dense()
        table[labels, labels], table[:-1, -1] = (
            outcomes[:, EXACT] + outcomes[:, BOUNDARY],
            outcomes[:, MISSED],
        )
        added = self.matches.summed(corpus.between(self.judge, self.humans), self.matches.label, len(labels))
        table[-1, :-1] = added[:, MISSED]
        row, column = np.nonzero(table)
        return Counts(row, column, table[row, column], *table.shape)


def judge_of(everyone: Question, run: Run, name: str, analysis: Analysis) -> Judge:
    found, margin = Judged.of(everyone, analysis.question.judges, run.name, name), analysis.settings.epsilon
    agreement, humans, labels = found.agreement, found.humans, everyone.scale.labels

    def tested(margin: float, *, silent: bool = False) -> AltTest:
        return alt_test(agreement, found.all_humans, found.judge, margin, silent=silent)

    recalls = zip(labels, found.recalls(found.judge), found.recalls(humans), strict=True)
    categories = [
        JudgeCategory(
            label, task.replication(humans, found.judge).xrr, task.alpha(humans), finite(own), finite(peers)
        )
        for code, (label, own, peers) in enumerate(recalls)
        for task in [agreement.of_label(code)]
    ]
    return Judge(
        run.name,
        name,
        found.documents,
        tested(margin),
        agreement.replication(humans, found.judge).xrr,
        agreement.alpha(humans),
        categories,
        [],
        tested(margin / 2),
        tested(margin, silent=True),
        NO_SPAN,
        found.confusions,
        [*labels, NO_SPAN],
        Estimate.undefined("A model’s spans are scored by their F1s."),
        found.f1s,
    )
