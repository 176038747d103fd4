"""Everything about one question of a study: the way in to its runs, their pairs and the other questions."""

from dataclasses import dataclass
from itertools import combinations

from reliability.analysis.memo import Results
from reliability.analysis.pair_results import MOST_RUNS_IN_ALL_PAIRS, PairResults
from reliability.analysis.run_results import RunResults
from reliability.stats.kinds.dispatch import by_kind
from reliability.stats.lazy import lazy

Classes = tuple[type[RunResults], type[PairResults]]


@dataclass(frozen=True, eq=False)
class Analysis(Results):
    @lazy
    def runs(self) -> list[RunResults]:
        make, _ = classes_of(self)
        return [make(self.study, self.settings, index) for index in range(len(self.question.runs))]

    @lazy
    def pairs(self) -> list[PairResults]:
        return [self.pair_of(*pair) for pair in combinations(self.runs, 2)]

    def pair(self, one: int, other: int) -> PairResults:
        first, second = sorted((one, other))
        return self.pair_of(self.runs[first], self.runs[second])

    def pair_of(self, first: RunResults, second: RunResults) -> PairResults:
        """In the order given."""
        return classes_of(self)[1](self.study, self.settings, first, second)

    @property
    def successive_pairs(self) -> list[PairResults]:
        """All pairs of a few runs; of many, each run with the next."""
        return (
            self.pairs
            if len(self.runs) <= MOST_RUNS_IN_ALL_PAIRS
            else [self.pair(i, i + 1) for i in range(len(self.runs) - 1)]
        )

    def of(self, question: str) -> "Analysis":
        return Analysis(self.study.with_main(question), self.settings)

    @lazy
    def each(self) -> list["Analysis"]:
        """One for each question, in the study's order."""
        return [self if name == self.question.name else self.of(name) for name in self.study.questions]

    @property
    def whole(self) -> "Analysis":
        """With the study's own main question, whichever one a page is showing."""
        return self.each[0]

    @property
    def original(self) -> "Analysis":
        """The same analysis before any edits."""
        return Analysis(self.study.original, self.settings)


@by_kind
def classes_of(_: Analysis) -> Classes:
    return RunResults, PairResults
