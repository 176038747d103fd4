"""A scorecard and a comparison as a notebook shows them: in its own styles, so they suit light and dark."""

from reliability.analysis.gates import gates
from reliability.analysis.notices import disclosures
from reliability.analysis.results import Analysis
from reliability.notices.html import framed, paragraph, table
from reliability.presentation.cards import Card, cards, cut_offs_text, ground_truth_card, study_size_text
from reliability.presentation.comparison import Comparison
from reliability.presentation.judgement import judgement
from reliability.presentation.keywords import in_keywords
from reliability.presentation.overview import as_table, overview


def scorecard_html(analysis: Analysis) -> str:
    return framed(
        paragraph(f"{analysis.study.title} · {study_size_text(analysis)}", "small"),
        *(_of_questions if analysis.study.has_several else _of_one)(analysis),
        *(paragraph(f"Quality gate. {gate.describe()}") for gate in gates(analysis)),
        *(paragraph(in_keywords(text)) for text in disclosures(analysis)),
        paragraph(cut_offs_text(*analysis.each), "small"),
    )


def _of_one(analysis: Analysis) -> list[str]:
    found = judgement(analysis)
    rows = [
        (card.title, card.in_words, "; ".join(filter(None, (*card.lines, card.note))))
        for card in (*cards(analysis).values(), ground_truth_card(analysis))
    ]
    return [
        paragraph(found.headline, "b"),
        paragraph(f"{found.reason} {found.certainty}"),
        table(("Column", "Verdict", "Numbers"), rows),
        *_steps([f"{step.action}. {step.grounds}" for step in found.steps]),
    ]


def _of_questions(analysis: Analysis) -> list[str]:
    found = overview(analysis)
    rows = as_table(found)
    return [
        paragraph(found.answer, "b"),
        paragraph(found.agreement),
        table(rows.header, rows.rows),
        *_steps([f"{question}: {step.action}. {step.effect}" for question, step in found.steps]),
    ]


def _steps(texts: list[str]) -> list[str]:
    steps = [paragraph(f"{nth}. {in_keywords(text)}") for nth, text in enumerate(texts, start=1)]
    return [paragraph("What to do next", "b"), *steps] if steps else []


def comparison_html(comparison: Comparison) -> str:
    header = ("Dataset", "Judgement", *(card.title for card in comparison.rows[0].cards))
    rows = [(row.name, row.fit.verdict, *map(_with_numbers, row.cards)) for row in comparison.rows]
    return framed(table(header, rows), *(paragraph(note, "small") for note in comparison.notes))


def _with_numbers(card: Card) -> str:
    return (
        f"{card.in_words}: {'; '.join(card.lines)}" if card.lines and card.key != "power" else card.in_words
    )
