"""SPSS, Stata, REDCap and Rayyan. The first two are written by pyreadstat and pandas; all are simulated."""

import io

import pandas as pd
import pyreadstat
import pytest

from reliability import InputError
from reliability.study import limits
from tests.files import answer, as_csv, literally, notices, ratings, read
from tests.reading.exports.simulated import ITEMS, MOOD, PAIRS, RATERS, TAGS, expected, scored

FIRST = [0, 0, 1, 1, 5, 5, 0, 1, 5, 0] * 3
SECOND = [0, 1, 1, 0, 5, 1, 0, 1, 5, 0] * 3
GRADES = {0: "clear", 1: "some", 5: "much"}
BOTH = {"rater1": GRADES, "rater2": GRADES}


@pytest.fixture
def spss(tmp_path):
    def written(labels, second=SECOND, **about):
        frame = pd.DataFrame({"id": range(101, 131), "rater1": FIRST, "rater2": second})
        pyreadstat.write_sav(frame, tmp_path / "x.sav", variable_value_labels=labels, **about)
        return {"x.sav": (tmp_path / "x.sav").read_bytes()}

    return written


def labels_of(study):
    return list(study.main.scale.labels)


def test_value_labels_are_ordered_by_their_codes_and_measured_by_them(spss):
    files = spss(BOTH, compress=True)
    assert labels_of(answer(files, "from “clear” to “much”")) == ["clear", "some", "much"]
    assert labels_of(read(files, level="interval")) == ["0", "1", "5"]
    assert read(spss(BOTH, variable_measure=dict.fromkeys(BOTH, "ordinal"))).level == "ordinal"


def test_a_declared_missing_value_is_no_rating(spss):
    labels = dict.fromkeys(BOTH, GRADES | {2: "unreadable"})
    study = read(spss(labels, [2, 2, *SECOND[2:]], missing_ranges={"rater2": [2]}), level="nominal")
    assert (len(ratings(study)), labels_of(study)) == (58, ["clear", "some", "much"])
    assert "(2 cells)" in notices(study)["declared-missing"]


@pytest.mark.parametrize("labels", [{"rater1": GRADES}, {key: {0: "clear", 5: "much"} for key in BOTH}])
def test_codes_stay_where_labels_would_make_equal_ratings_differ(spss, labels):
    study = read(spss(labels), level="nominal")
    assert labels_of(study) == ["0", "1", "5"]
    assert "rater1" in notices(study)["codes-kept"]


@pytest.mark.parametrize("version", [114, 118])
def test_stata_as_pandas_writes_it(version):
    frame, stream = pd.DataFrame({"id": range(30), "rater1": FIRST, "rater2": SECOND}), io.BytesIO()
    frame.to_stata(stream, write_index=False, version=version, value_labels=BOTH)
    study = read({"x.dta": stream.getvalue()}, level="ordinal")
    assert ratings(study, "label") == sorted((GRADES[code],) for code in FIRST + SECOND)


def test_a_damaged_or_oversized_spss_file_is_refused(spss, monkeypatch):
    files = spss(BOTH)
    with pytest.raises(InputError, match="damaged SPSS"):
        read({"x.sav": files["x.sav"][:300]})
    monkeypatch.setattr(limits, "ROWS", 20)
    with pytest.raises(InputError, match="limit of 20 rows"):
        read(files)


@pytest.mark.parametrize(
    ("header", "boxes", "statuses"),
    [
        (["case", "redcap_event_name", "mood", "tags___{}", "review_complete"], "01", "02"),
        (
            ["Case", "Event Name", "mood", "tags (choice={})", "Complete?"],
            ("Unchecked", "Checked"),
            ("Incomplete", "Complete"),
        ),
    ],
)
def test_double_entry_without_merged_records_and_unopened_forms(header, boxes, statuses):
    options, pairs = ["angry", "calm", "tense"], [pair for pair in PAIRS if pair[1] != "cy"]

    def row(item, suffix, mood, tags):
        ticks = [boxes[each in tags] for each in options]
        return [f"{item // 2}{suffix}", f"visit_{item % 2}", mood, *ticks, statuses[bool(mood)]]

    rows = [row(i, f"--{RATERS.index(r) + 1}", MOOD[i, r], TAGS[i, r]) for i, r in pairs]
    rows += [row(0, "", "calm", ["calm"]), row(20, "--1", "", []), row(20, "--2", "", [])]
    study = read(as_csv([[*header[:3], *map(header[3].format, options), header[4]], *rows]))
    assert list(study.questions) == ["mood", "tags"]
    assert scored(study, "mood") == expected({pair: MOOD[pair] for pair in pairs})
    assert scored(study, "tags") == expected({pair: TAGS[pair] for pair in pairs})


def test_a_survey_has_a_row_for_each_rater_who_finished():
    header = ["record_id", "redcap_survey_identifier", "s_timestamp", *(f"v{i}" for i in ITEMS), "s_complete"]
    rows = [[n, "", "2026-01-02 10:00:00", *(MOOD[i, r] for i in ITEMS), 2] for n, r in enumerate(RATERS)]
    study = read(as_csv([header, *rows, [9, "", "[not completed]", "calm", *[""] * 7, 0]]))
    assert scored(study) == expected(MOOD)


def test_a_survey_for_each_rater_has_a_row_for_each_case():
    header = [f"{form}_{part}" for form in ("rater1", "rater2") for part in ("timestamp", "mood", "complete")]
    rows = [
        [i, *(cell for r in RATERS[:2] for cell in ("2026-01-02 10:00:00", MOOD[i, r], 2))] for i in ITEMS
    ]
    study = literally(as_csv([["record_id", *header], *rows]))
    assert scored(study) == expected({pair: label for pair, label in MOOD.items() if pair[1] != "cy"})


def test_ids_that_only_look_like_double_entry_are_items():
    rows = [[f"{i // 2}--{i % 2 + 1}", *(MOOD[i, r] for r in RATERS)] for i in ITEMS]
    assert scored(read(as_csv([["item", "rater1", "rater2", "rater3"], *rows]))) == expected(MOOD)


def rayyan(*reviewers):
    def notes(item):
        votes = ", ".join(f'"{each}"=>"{MOOD[item, each].title()}"' for each in reviewers)
        return f'RAYYAN-INCLUSION: {{"old"=>"Calm"}} | RAYYAN-INCLUSION: {{{votes}}} | RAYYAN-LABELS: a,b'

    rows = [[f"rayyan-{item}", "One title", notes(item)] for item in ITEMS]
    return as_csv([["key", "title", "notes"], *rows, ["rayyan-99", "Unscreened", "Cited By: 2"]])


@pytest.mark.parametrize("files", [rayyan(*RATERS), {f"{each}.csv": rayyan(each) for each in RATERS}])
def test_rayyan_gives_each_reviewers_latest_decision(files):
    study = read(files)
    assert ratings(study) == sorted((f"rayyan-{i}", r, MOOD[i, r].title()) for i, r in PAIRS)


def test_one_survey_may_hold_a_column_for_each_rater():
    rows = [[i, "2026-01-02 10:00:00", *(MOOD[i, r] for r in RATERS), 2] for i in ITEMS]
    header = ["record_id", "s_timestamp", "rater1", "rater2", "rater3", "s_complete"]
    assert scored(read(as_csv([header, *rows]))) == expected(MOOD)
