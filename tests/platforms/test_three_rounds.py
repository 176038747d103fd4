"""The queue goes out twice, by every route, and its answers come back as further rounds with no option."""

import io
import json
import zipfile

import pandas as pd
import pytest

import reliability
from reliability.export.spreadsheets import to_sheet
from reliability.storage.readings import KeptReading, readings_like, shape_of
from reliability.storage.sources import source_of_bytes
from reliability.study.options import ReadOptions
from tests.files import asked, ratings, read
from tests.platforms.study import FIXTURES, FORMATS, ITEMS, MOODS, ROUNDS, check, mood, number_in, queue_of

FIRST = pd.DataFrame(
    [(f"{n:03}", f"harbour-{n}.png", f"r1{nth}", mood(n, 1, nth)) for n in ITEMS for nth in (0, 1)],
    columns=["id", "image", "rater", "mood"],
)


def exported(*names):
    return {name: (FIXTURES / name).read_bytes() for name in names}


def rounds(ending):
    return exported(*(f"round-{nth}{ending}" for nth in ROUNDS))


@pytest.mark.parametrize("ending", FORMATS.values())
def test_label_studio_with_a_project_for_each_round_or_one_for_all(ending):
    check(dict(reversed(rounds(ending).items())))
    check(exported(f"one-project{ending}"))


@pytest.mark.parametrize("first", [".csv", "-min.json"])
def test_label_studio_may_export_each_round_in_another_format(first):
    files = exported(f"round-1{first}")
    by_name = {number_in(each["data"]["image"]): each["data"] for each in json.loads(queue_of(files, "json"))}
    assert all(each["image"].startswith("/data/upload/") for each in by_name.values())
    tasks = json.loads((FIXTURES / "round-2.json").read_bytes())
    later = json.dumps([task | {"data": by_name[number_in(task["data"]["image"])]} for task in tasks])
    check(files | {"2.json": later, "3.json": third_round(files | {"2.json": later})})


def third_round(files):
    tasks = json.loads((FIXTURES / "round-3.json").read_bytes())
    queue = json.loads(queue_of(files, "json"))
    return json.dumps([task | own for task, own in zip(tasks, queue, strict=True)])


def test_answers_join_a_saved_study_round_by_round():
    (_, first), *later = rounds(".json").items()
    saved = reliability.score(read(first)).save()
    for name, data in later:
        saved = reliability.score(read({"a.reliability": saved, name: data})).save()
    check({"a.reliability": saved})


def test_a_project_that_is_exported_again_is_no_rerun_of_itself():
    tasks = json.loads((FIXTURES / "one-project.json").read_bytes())
    for last in ("", "round2"):
        earlier = json.dumps([each for each in tasks if each["data"].get("queue_key", "")[:6] <= last])
        check({"earlier.json": earlier} | exported("one-project.json"))
        check({"a.reliability": reliability.score(read(earlier)).save()} | exported("one-project.json"))


def answered(queue, nth):
    """A row for each rating that the queue asks for."""
    rows = queue.loc[queue.index.repeat(queue["more_ratings"].astype(int))]
    turns = rows.groupby(level=0).cumcount()
    said = [mood(number_in(image), nth, 0) for image in rows["image"]]
    return rows.assign(rater=[f"r{nth}{turn}" for turn in turns], mood=said)


def as_batch(rows):
    shown = rows.drop(columns=["rater", "mood", "more_ratings"], errors="ignore").add_prefix("Input.")
    buttons = {f"Answer.mood.{each}": (rows["mood"] == each).astype(str).str.lower() for each in MOODS}
    return shown.assign(HITId=rows["image"] + rows["rater"].str[1], WorkerId=rows["rater"], **buttons).to_csv(
        index=False
    )


@pytest.mark.parametrize("first", [FIRST.to_csv(index=False), as_batch(FIRST)], ids=["table", "batch"])
def test_mturk_with_a_batch_for_each_number_of_assignments(first):
    files = {"first.csv": first}
    for nth in ROUNDS[1:]:
        archive = zipfile.ZipFile(io.BytesIO(queue_of(files, "zip")))
        for name in archive.namelist():
            batch = pd.read_csv(archive.open(name), dtype=str).assign(more_ratings=name.split()[0])
            files[f"Batch_{9 - len(files)}_results.csv"] = as_batch(answered(batch, nth))
    check(files, ["mood"])


def by_rater(rows):
    turns = rows.reset_index().pivot(index="index", columns="rater", values="mood")
    return rows.drop(columns=["rater", "mood"]).drop_duplicates().join(turns)


FILLED_IN = {
    "as the first round": lambda rows: rows,
    "with other headings": lambda rows: rows.rename(columns={"rater": "Coder", "mood": "my pick"}).assign(
        notes="hard"
    ),
    "with no names": lambda rows: rows.drop(columns="rater").rename(columns={"mood": "label"}),
    "with headings that say nothing": lambda rows: rows.rename(columns={"rater": "me", "mood": "pick"}),
    "a column for each rater": by_rater,
    "with IDs that a spreadsheet changed": lambda rows: rows.assign(id=rows["id"].astype(int)),
    "without our key": lambda rows: rows.drop(columns="queue_key"),
}
SHEET = FIRST.pivot(index=["id", "image"], columns="rater", values="mood").rename(
    columns={"r10": "rater 1", "r11": "rater 2"}
)


@pytest.mark.parametrize("fill_in", FILLED_IN.values(), ids=FILLED_IN)
@pytest.mark.parametrize("is_wide", [False, True])
def test_a_queue_filled_in_by_hand(fill_in, is_wide):
    files = {"first.csv": SHEET.to_csv() if is_wide else FIRST.to_csv(index=False)}
    for nth in ROUNDS[1:]:
        queue = reliability.score(read(files), budget=6).to_queue()
        rows = fill_in(answered(pd.read_csv(io.BytesIO(queue), dtype=str), nth))
        files |= (
            {"answers.csv": rows.to_csv(index=False)} if nth == 2 else {"b.xlsx": to_sheet(rows, "queue")}
        )
    check(files, ["label" if is_wide else "mood"])


def test_answers_join_the_run_that_was_queued_whatever_the_files_are_called():
    runs = {
        name: FIRST.assign(rater=FIRST["rater"] + name).to_csv(index=False) for name in ("b.csv", "c.csv")
    }
    rows = answered(pd.read_csv(io.BytesIO(queue_of(runs, "csv")), dtype=str), 2)
    files = {"a.csv": rows.to_csv(index=False)} | runs | {"d.csv": FIRST.to_csv(index=False)}
    scored = reliability.score(read(files)).to_dict()["runs"]
    assert [(run["name"], run["later_ratings"]) for run in scored] == [("b", 0), ("c", 6), ("d", 0)]


def test_an_answer_to_another_study_s_queue_is_refused():
    files = {"first.csv": FIRST.to_csv(index=False)}
    rows = answered(pd.read_csv(io.BytesIO(queue_of(files, "csv")), dtype=str), 2)
    other = FIRST.assign(id="x" + FIRST["id"], image="x" + FIRST["image"]).to_csv(index=False)
    with pytest.raises(reliability.InputError, match="line 2 answers a queue, but does not name one item"):
        read({"first.csv": other, "answers.csv": rows.to_csv(index=False)})


def test_answers_without_the_queue_s_columns_are_asked_about_in_every_round():
    files, options = {"first.csv": FIRST.to_csv(index=False)}, {}
    for nth in ROUNDS[1:]:
        card = reliability.score(read(files, **options), budget=6)
        answers = {f"{nth}.csv": answered(card.table("queue"), nth)[list(FIRST)].to_csv(index=False)}
        saved, files = {"a.reliability": card.save()} | answers, files | answers
        options |= asked(files, **options).fixes[0].options
        roles = {"item": ("id",), "rater": "rater", "label": ("mood",)}
        for study in (read(files, **options), read(saved, **roles, **asked(saved, **roles).fixes[0].options)):
            assert list(study.main.records["round"].tally().values()) == [len(FIRST), 6, 6][:nth]


def test_a_queue_that_nobody_filled_in_adds_nothing():
    files = {"first.csv": FIRST.to_csv(index=False)}
    study = read(files | {"queue.csv": queue_of(files, "csv")})
    assert len(study.to_frame()) == len(FIRST)


def test_a_stored_study_that_had_the_answers_as_a_run_opens_so():
    files = {"first.csv": FIRST.to_csv(index=False)}
    rows = answered(pd.read_csv(io.BytesIO(queue_of(files, "csv")), dtype=str), 2)
    files["second.csv"] = rows.drop(columns="queue_key").to_csv(index=False)
    before = read(files, ignore=("more_ratings", "rated_by"), round="", item=("id",), label=("mood",))
    sources = [source_of_bytes(name, text.encode(), None) for name, text in files.items()]
    found = readings_like(KeptReading(shape=shape_of(before)), sources, ReadOptions(), "003")
    assert ratings(found[0].study) == ratings(before)
    assert found[0].study.all_runs == ["first", "second"]
