"""Several studies as the paper's summary table: a row per dataset, and the five columns."""

from collections.abc import Sequence
from dataclasses import dataclass

from reliability.analysis.fitness import fitness
from reliability.analysis.notices import disclosures
from reliability.analysis.results import Analysis
from reliability.notices.wording import quoted, sentence_case
from reliability.presentation import judgement
from reliability.presentation.anonymous import anonymous
from reliability.presentation.cards import Card, cards, cut_offs_text, size_text
from reliability.presentation.privacy import Privacy
from reliability.reading.tables.table import distinct_names


@dataclass(frozen=True)
class Row:
    name: str
    size: str
    cards: list[Card]
    fit: Card


@dataclass(frozen=True)
class Comparison:
    rows: list[Row]
    notes: list[str]


def compare(analyses: Sequence[Analysis]) -> Comparison:
    titles = distinct_names(Privacy(each.study).title for each in analyses)
    analyses = list(map(anonymous, analyses))
    rows = [
        Row(
            title,
            f"{quoted(each.question.name)} · " * each.study.has_several + size_text(each),
            list(map(in_brief, cards(each).values())),
            fit_card(each),
        )
        for title, each in zip(titles, analyses, strict=True)
    ]
    edits = [
        f"{row.name}: {told}" for row, each in zip(rows, analyses, strict=True) for told in disclosures(each)
    ]
    cut_offs = [
        cut_offs_text(*(each for each in analyses if each.settings.thresholds == used))
        for used in dict.fromkeys(each.settings.thresholds for each in analyses)
    ]
    return Comparison(rows, [*edits, *cut_offs])


def power_answer(analysis: Analysis) -> str | None:
    """The verdict of the card on power, such as "19-33 raters" or "0.80 not reachable", if it has one."""
    card = cards(analysis)["power"]
    return None if card.tone == "none" else card.verdict


def fit_card(analysis: Analysis) -> Card:
    fit = fitness(analysis)
    return Card("fit", sentence_case(judgement.in_brief(fit)), judgement.tone(fit), ())


def in_brief(card: Card) -> Card:
    if not card.lines:
        return Card(card.key, "–", "none", ())
    numbers = [line for line in card.lines if not line.startswith("95%")]
    shown = tuple(numbers[: 2 if card.key == "replicability" else 1])
    if f1s := [line.partition(" (")[0] for line in numbers if " F1 " in line]:
        shown = ("; ".join([*shown, *f1s]),)
    return Card(card.key, card.verdict.partition(":")[0], card.tone, shown, doubt=card.doubt)
