"""A span question's ratings in the form that the statistics take."""

from dataclasses import dataclass

import numpy as np

from reliability.spans.stats.agreement import Agreement
from reliability.spans.stats.corpus import Corpus
from reliability.spans.stats.matching import Matches
from reliability.spans.stats.tokens import Unit
from reliability.stats.arrays import Floats, Ints, Mask
from reliability.stats.lazy import lazy
from reliability.study.question import Question


@dataclass(frozen=True, eq=False)
class Scored:
    """`rows` is each rating's row among the question's ratings, `run` its run and `round` its round."""

    corpus: Corpus
    rows: Ints
    run: Ints
    round: Floats

    @lazy
    def agreement(self) -> Agreement:
        return Agreement.of(self.corpus)

    @lazy
    def matches(self) -> Matches:
        return Matches.of(self.corpus)

    def of_run(self, index: int) -> Mask:
        """Its first round, as later ones were collected because of it."""
        whole = self.of_whole_run(index)
        return whole & (self.round == self.round[whole].min())

    def of_whole_run(self, index: int) -> Mask:
        return self.run == index


def scored(question: Question) -> Scored:
    if Scored not in question.memo:
        human, marks, texts = question.human, question.scale.marks, question.item_texts
        assert marks is not None
        assert texts is not None
        item, rater, run = (human[key].codes for key in ("item", "rater", "run"))
        rows = np.lexsort((rater, run, item))
        rounds = human.get("round").numbers(lambda text: float(text or 1))
        corpus = Corpus(
            marks.take(human["label"].codes[rows]),
            item[rows],
            rater[rows],
            texts.cells(),
            unit_of(question),
            len(question.raters),
            len(question.scale.labels),
        )
        question.memo.setdefault(Scored, Scored(corpus, rows, run[rows], rounds[rows]))
    return question.memo[Scored]


def unit_of(question: Question) -> Unit:
    """A file's own tokens are kept, also for the ratings of its text that came in another format."""
    records = question.records
    if "characters" in records.get("unit").tally():
        return "characters"
    return "given tokens" if records.get("has_tokens").filled else "tokens"


def unit_name(question: Question) -> str:
    return "characters" if unit_of(question) == "characters" else "tokens"
