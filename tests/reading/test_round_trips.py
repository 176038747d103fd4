"""Random studies, written in random layouts and dialects, read back as the same study."""

import csv
import gzip
import io
import json
import random
import zipfile
from collections import Counter

import pandas as pd
import pytest
import xlwt

import reliability
from reliability.reading.formats import delimited
from tests.files import accepted, answer, as_csv, as_lines, ratings
from tests.files import literally as read

VOCABULARIES = (
    ["yes", "no"],
    ["café", "naïve", "über", "año"],
    ["None", "NA", "mild", "severe"],
    ['the "best"', "it's fine", "so-so"],
    ["1", "2", "3", "4", "5"],
    ["-1", "0", "1"],
)
ITEM_NAMES = ("{:03}", "doc {}", "q{}, part b", "http://example.org/{}.png")


def random_study(rng):
    labels, pattern = rng.choice(VOCABULARIES), rng.choice(ITEM_NAMES)
    items = [pattern.format(n) for n in range(rng.randint(12, 30))]
    raters = rng.choice((["ann", "bo", "cy", "di"], [f"rater {n}" for n in range(rng.randint(2, 7))]))
    study = {}
    for item in items:
        truth = rng.choice(labels)
        for rater in [rater for n, rater in enumerate(raters) if n < 2 or rng.random() < 0.8]:
            study[item, rater] = truth if rng.random() < 0.6 else rng.choice(labels)
    return study, items, raters


def long(study, items, raters, rng):
    header = [
        rng.choice(names) for names in (("item", "Item ID"), ("rater", "Annotator"), ("label", "Answer"))
    ]
    rows, order = [[*key, label] for key, label in study.items()], rng.sample(range(3), 3)
    rng.shuffle(rows)
    return [[row[n] for n in order] for row in [header, *rows]]


def wide(study, items, raters, rng):
    return [["item", *raters], *([item, *(study.get((item, r), "") for r in raters)] for item in items)]


def by_rater(study, items, raters, rng):
    return [["rater", *items], *([rater, *(study.get((i, rater), "") for i in items)] for rater in raters)]


def counts(study, items, raters, rng):
    tally = Counter((item, label) for (item, _), label in study.items())
    labels = sorted(set(study.values()))
    return [["item", *labels], *([item, *(tally[item, label] for label in labels)] for item in items)]


def long_counts(study, items, raters, rng):
    tally = Counter((item, label) for (item, _), label in study.items())
    return [["item", "label", "count"], *([*key, count] for key, count in tally.items())]


def lists(study, items, raters, rng):
    cells = ([study[item, r] for r in raters if (item, r) in study] for item in items)
    return [["item", "ratings"], *zip(items, map(json.dumps, cells), strict=True)]


def saved_as_text(rows, rng):
    if rng.random() < 0.3:
        rows = [[*row, ""] for row in rows]
    if rng.random() < 0.3:
        rows = [*rows[:4], [], *rows[4:], []]
    if rng.random() < 0.3:
        rows = [["Pilot study"], [], *rows]
    text = as_csv(
        rows,
        delimiter=rng.choice(",;\t|"),
        lineterminator=rng.choice(("\n", "\r\n", "\r")),
        quoting=rng.choice((csv.QUOTE_MINIMAL, csv.QUOTE_ALL)),
    )
    return text.encode(rng.choice(("utf-8", "utf-8-sig", "utf-16", "utf-16-le")))


@pytest.mark.parametrize("reader", ["python", "arrow"])
@pytest.mark.parametrize("layout", [long, wide, by_rater, counts, long_counts, lists])
def test_any_layout_in_any_dialect(layout, reader, monkeypatch):
    if reader == "arrow":
        monkeypatch.setattr(delimited, "LARGE_BYTES", 0)
    columns = ("item", "rater", "label") if layout in (long, wide, by_rater) else ("item", "label")
    # Votes whose sums vary could as well be ratings on a scale, so the reader would ask.
    options = {"layout": "counts"} if layout is counts else {}
    for seed in range(40):
        rng = random.Random(seed)
        study, *names = random_study(rng)
        found = (read if layout in (long, long_counts, lists) else accepted)(
            saved_as_text(layout(study, *names, rng), rng), **options
        )
        expected = [(i, r, label) if "rater" in columns else (i, label) for (i, r), label in study.items()]
        assert ratings(found, *columns) == sorted(expected), seed


def workbook(sheets, engine):
    stream = io.BytesIO()
    with pd.ExcelWriter(stream, engine=engine) as writer:
        for name, frame in sheets.items():
            frame.to_excel(writer, sheet_name=name, index=False)
    return stream.getvalue()


def old_excel(frame):
    book, stream = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("ratings")
    for row, cells in enumerate([frame.columns, *frame.to_numpy()]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    book.save(stream)
    return stream.getvalue()


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


WRITERS = {
    "xlsx": lambda frame: workbook({"ratings": frame}, "openpyxl"),
    "ods": lambda frame: workbook({"ratings": frame}, "odf"),
    "xls": old_excel,
    "json": lambda frame: frame.to_json(orient="records"),
    "jsonl": lambda frame: as_lines(frame.to_dict("records")),
    "parquet": lambda frame: frame.to_parquet(),
    "csv.gz": lambda frame: gzip.compress(frame.to_csv(index=False).encode()),
    "zip": lambda frame: zipped({"a/ratings.csv": frame.to_csv(index=False), "__MACOSX/._ratings.csv": "\0"}),
}


def frame_of(seed):
    study = random_study(random.Random(seed))[0]
    return pd.DataFrame([[*key, label] for key, label in study.items()], columns=["item", "rater", "label"])


@pytest.mark.parametrize("suffix", WRITERS)
def test_any_format(suffix):
    for frame in map(frame_of, range(6)):
        found = read({f"ratings.{suffix}": WRITERS[suffix](frame)})
        assert ratings(found) == sorted(frame.itertuples(index=False, name=None))


def test_sheets_and_zipped_files_are_runs():
    runs = {"May": frame_of(0), "June": frame_of(0)[::-1]}
    archive = zipped({f"{name}.csv": frame.to_csv(index=False) for name, frame in runs.items()})
    assert answer({"both.xlsx": workbook(runs, "openpyxl")}, "is a run").run_names == ["May", "June"]
    assert ratings(read({"both.xlsx": workbook(runs, "openpyxl")}, sheet="June")) == ratings(
        reliability.read(runs["June"])
    )
    assert sorted(read({"both.zip": archive}).run_names) == ["June", "May"]


def test_files_as_raters_or_batches():
    frame = frame_of(1)
    by_person = {
        f"{name}.csv": part.drop(columns="rater").to_csv(index=False) for name, part in frame.groupby("rater")
    }
    batches = {"1.csv": frame[:20].to_csv(index=False), "2.csv": frame[20:].to_csv(index=False)}
    expected = sorted(frame.itertuples(index=False, name=None))
    assert ratings(read(by_person, files="raters")) == expected
    assert ratings(read(batches, files="batches")) == expected


def test_three_shapes_of_multilabel_data_agree():
    rng, labels = random.Random(0), ["anger", "fear", "joy"]
    sets = {(f"v{i}", r): rng.sample(labels, rng.randint(1, 3)) for i in range(20) for r in "ab"}
    cells = [["item", "rater", "labels"], *([*key, "|".join(picked)] for key, picked in sets.items())]
    rows = [["item", "rater", "label"], *([*key, label] for key, picked in sets.items() for label in picked)]
    flags = [
        ["item", "rater", *labels],
        *([*key, *(int(x in picked) for x in labels)] for key, picked in sets.items()),
    ]
    studies = read(as_csv(cells)), read(as_csv(rows), level="multilabel"), answer(as_csv(flags), "select-all")
    assert [study.level for study in studies] == ["multilabel"] * 3
    assert ratings(studies[0]) == ratings(studies[1]) == ratings(studies[2])
