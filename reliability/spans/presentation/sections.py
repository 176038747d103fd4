"""The sections of a report in which a span question has other things to say."""

from collections.abc import Callable, Iterator

import pandas as pd

from reliability.analysis.results import Analysis
from reliability.analysis.slices import slices
from reliability.analysis.tables import runs as run_tables
from reliability.notices.wording import quoted, shorten
from reliability.presentation import answers
from reliability.presentation.blocks import Block, Table, Text
from reliability.presentation.charts import agreement as agreement_charts
from reliability.presentation.glossary import explained
from reliability.presentation.privacy import Privacy
from reliability.presentation.tables import printed
from reliability.spans.analysis import documents, tables
from reliability.spans.analysis.split import split
from reliability.spans.presentation import charts, words

MOST_ROWS, MOST_DOCUMENTS, MOST_PHRASES, MOST_PLACES = 60, 12, 15, 15


def _runs(analysis: Analysis, _: Privacy) -> Iterator[Block]:
    yield Text(answers.agreement(analysis))
    yield charts.three_measures(analysis)
    note = f"{explained('exact_f1', 'overlap_f1')} In brackets: 95% intervals over documents."
    yield printed("Runs", tables.runs(analysis), note=note)
    for column in analysis.study.options.by:
        yield agreement_charts.slices(analysis, slices(analysis, column))


def of_few_runs(analysis: Analysis, table: pd.DataFrame) -> pd.DataFrame:
    return table if analysis.pairs else table.drop(columns="run")


def _rater_pairs(analysis: Analysis, privacy: Privacy) -> Iterator[Block]:
    table = tables.rater_pairs(analysis).replace({"rater": privacy.aliases, "other_rater": privacy.aliases})
    if len(table):
        yield printed("Pairs of raters", of_few_runs(analysis, table.sort_values("exact_f1")), most=MOST_ROWS)


def _categories(analysis: Analysis, _: Privacy) -> Iterator[Block]:
    yield Text(words.disagreement(analysis))
    if split(analysis).causes:
        yield charts.kinds_of_disagreement(analysis)
        yield printed(
            "Disagreement by label", tables.disagreement(analysis), most=MOST_ROWS, note=words.HOW_SPLIT
        )
    table = tables.labels(analysis).sort_values("exact_f1", kind="stable")
    yield printed("Labels, lowest exact F1 first", of_few_runs(analysis, table), most=MOST_ROWS)


def _variability(analysis: Analysis, _: Privacy) -> Iterator[Block]:
    yield Text(answers.contested(analysis))
    if any(run.variability.mean is not None for run in analysis.runs):
        yield printed("Variability by run", run_tables.runs(analysis), "run variability_mean variability")


def _items(analysis: Analysis, privacy: Privacy) -> Iterator[Block]:
    chosen, question = documents.most_disputed(analysis)[:MOST_DOCUMENTS], analysis.question
    table = tables.documents(analysis, chosen)
    keys = privacy.items(question, [question.items[nth] for nth in table.index])
    table["item"] = [shorten(key, 40) for key in keys]
    title = f"The {len(chosen)} most disputed of {len(question.items):,} documents"
    note = f"{explained('missed_count')} {privacy.items_note(question)}".strip()
    yield printed(title, of_few_runs(analysis, table.drop(columns="text")), note=note)
    if not privacy.show_texts:
        yield Text("The disputed phrases and passages are printed only when item texts are shown.", "note")
        return
    if len(phrases := tables.phrases(analysis).head(MOST_PHRASES)):
        yield printed(
            "Phrases that are most often marked inconsistently", phrases, note=explained("marked_as")
        )
    if (passages := _passages(analysis, int(chosen[0]), privacy)).rows:
        yield passages


def _passages(analysis: Analysis, document: int, privacy: Privacy) -> Table:
    question = analysis.question
    text, ratings = documents.text_of(question, document), documents.annotations(question, document)
    marked = sorted({span for each in ratings for span in each.spans})
    disputed = [span for span in marked if not all(span in each.spans for each in ratings)]
    rows = [
        (
            shorten(span.quote(text), 80),
            span.label,
            ", ".join(
                f"{privacy.aliases.get(each.rater, each.rater)}{f' in {each.run}' * bool(analysis.pairs)}"
                for each in ratings
                if span in each.spans
            ),
        )
        for span in disputed[:MOST_PLACES]
    ]
    return Table(
        f"Disputed spans in {quoted(question.items[document])}",
        ["Span", "Label", f"Marked by, of {len(ratings)} ratings"],
        rows,
        [False] * 3,
        f"The first {len(rows)} of {len(disputed):,}." * (len(disputed) > len(rows)),
    )


BUILDERS: dict[str, Callable[[Analysis, Privacy], Iterator[Block]]] = {
    "runs": _runs,
    "rater-pairs": _rater_pairs,
    "categories": _categories,
    "variability": _variability,
    "items": _items,
}
