"""Shapes of JSON that belong to no one platform, and merged cells."""

import io
import json

import pandas as pd
import pytest
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import CoveredTableCell, Table, TableCell, TableRow
from odf.text import P

from tests.files import accepted, answer, as_lines
from tests.files import literally as read
from tests.reading.exports.simulated import (
    ITEMS,
    MOOD,
    MOODS,
    PAIRS,
    RATERS,
    STARS,
    TEXTS,
    TOPIC,
    expected,
    said,
    scored,
)


@pytest.mark.parametrize("holder", ["annotations", "raters", "mood"])
def test_a_map_from_rater_to_label(holder):
    records = [
        {"id": item, holder: {rater: MOOD[item, rater] for rater in RATERS}, "votes": {"calm": 1, "tense": 2}}
        for item in ITEMS
    ]
    study = read(as_lines(records)) if holder == "raters" else answer(as_lines(records), "are raters")
    assert ([name.removeprefix(f"{holder}.") for name in sorted(study.main.raters)], scored(study)) == (
        RATERS,
        expected(MOOD),
    )


def test_a_crowds_map_is_known_by_the_list_of_its_keys():
    def record(item):
        own = {f"{7 * item % 5}{rater}x": STARS[item, rater] for rater in RATERS}
        return {"annotators": ",".join(own), "annotations": own, "soft_label": {"1": 0.5, "2": 0.5}}

    assert scored(read(json.dumps({f"{item}": record(item) for item in ITEMS}))) == expected(STARS)


@pytest.mark.parametrize(
    "record",
    [
        lambda item: {"ratings": {r: {"mood": MOOD[item, r], "topic": TOPIC[item, r]} for r in RATERS}},
        lambda item: {
            "mood": {r: MOOD[item, r] for r in RATERS},
            "topic": {r: TOPIC[item, r] for r in RATERS},
        },
    ],
)
def test_maps_of_several_questions(record):
    study = accepted(as_lines({"id": item, **record(item)} for item in ITEMS))
    assert (scored(study, "mood"), scored(study, "topic")) == (expected(MOOD), expected(TOPIC))


def test_a_map_from_question_to_answer_is_no_map_of_raters():
    records = (
        {"item": item, "rater": rater, "labels": {"mood": MOOD[item, rater], "topic": TOPIC[item, rater]}}
        for item, rater in PAIRS
    )
    assert scored(read(as_lines(records), label=("mood",))) == expected(MOOD)


@pytest.mark.parametrize("is_nested", [False, True])
def test_records_beside_lists_that_describe_them(is_nested):
    flat = [{"item_id": item, "annotator_id": rater, "label": MOOD[item, rater]} for item, rater in PAIRS]
    nested = [
        {"id": item, "ratings": [{"annotator": rater, "label": MOOD[item, rater]} for rater in RATERS]}
        for item in ITEMS
    ]
    document = {
        "version": 2,
        "labels": [{"id": n, "label": each} for n, each in enumerate(MOODS)],
        "data": nested if is_nested else flat,
        "annotators": [{"id": each, "age": 30, "country": "NZ"} for each in RATERS],
        "texts": [{"id": n, "text": each, "words": 6, "source": "web"} for n, each in enumerate(TEXTS)],
    }
    study = read(json.dumps(document))
    assert scored(study) == expected(MOOD)
    assert "annotators" in said(study)["other-lists"].message


def test_a_cell_merged_downward_in_ods_belongs_to_each_row():
    def cell(text, **spans):
        made = TableCell(valuetype="string", **spans)
        made.addElement(P(text=text))
        return made

    book, sheet = OpenDocumentSpreadsheet(), Table(name="ratings")
    rows = [[cell("item"), cell("rater"), cell("label")]]
    for item, rater in PAIRS:
        first = cell(f"s{item}", numberrowsspanned=3) if rater == RATERS[0] else CoveredTableCell()
        rows.append([first, cell(rater), cell(MOOD[item, rater])])
    sheet.addElement(TableRow(numberrowsrepeated=2))
    sheet.lastChild.addElement(TableCell())
    for cells in rows:
        sheet.addElement(row := TableRow())
        for each in [TableCell(numbercolumnsrepeated=2), *cells]:
            row.addElement(each)
    book.spreadsheet.addElement(sheet)
    book.write(stream := io.BytesIO())
    assert scored(read({"ratings.ods": stream.getvalue()})) == expected(MOOD)


def test_the_overlong_merges_of_pandas_move_no_rating():
    frame = pd.DataFrame([(*pair, MOOD[pair]) for pair in PAIRS], columns=["item", "rater", "label"])
    stream = io.BytesIO()
    frame.set_index(["item", "rater"]).to_excel(stream, engine="odf")
    assert scored(read({"ratings.ods": stream.getvalue()})) == expected(MOOD)
