"""An edit does exactly what it says, and the account of the ratings adds up."""

import random

import pandas as pd
import pytest

import reliability
from reliability.study.edits import then_renamed
from reliability.study.question import Decision
from tests.cards import shared_demo
from tests.files import as_lines, notices, ratings, read

LABELS = ["cat", "dog", "cow", "hen", "pig", "dgo"]


@pytest.mark.parametrize("seed", range(30))
def test_random_renames_and_edits_equal_making_them_in_the_file(seed):
    rng = random.Random(seed)
    rows = [
        (run, f"i{i}", f"r{r}", rng.choice([*LABELS, "skip"]))
        for run in "ab"
        for i in range(15)
        for r in range(6)
    ]
    file = pd.DataFrame(rows, columns=["run", "item", "rater", "label"])
    by_hand, renamed = file[file["label"] != "skip"], {}
    for _ in range(rng.randrange(4)):
        old, new = rng.choice(sorted(set(by_hand["label"]))), rng.choice([*LABELS, "new"])
        renamed, by_hand = then_renamed(renamed, [old], new, LABELS), by_hand.replace({"label": {old: new}})
    study = reliability.read(file, rename=renamed, missing="skip")
    for _ in range(3):
        kind, labels = rng.choice(["merge", "drop", "exclude"]), sorted(set(by_hand["label"]))
        if kind == "exclude" or len(labels) < 3:
            run, rater = rng.choice(by_hand[["run", "rater"]].values.tolist())
            run = rng.choice([run, None])
            study = study.exclude_raters([rater], run=run)
            by_hand = by_hand[(by_hand["rater"] != rater) | (by_hand["run"] != (run or by_hand["run"]))]
        elif kind == "drop":
            study, by_hand = study.drop_labels(labels[:1]), by_hand[by_hand["label"] != labels[0]]
        else:
            merged, into = rng.sample(labels, 2), rng.choice([*labels, "both"])
            study, by_hand = (
                study.merge_labels(merged, into=into),
                by_hand.replace({"label": dict.fromkeys(merged, into)}),
            )
            assert set(study.edits[-1].names) == {*merged, into} & set(labels)
    for each in (study, read({"a.reliability": reliability.score(study).save()})):
        assert ratings(each, *file.columns) == sorted(map(tuple, by_hand.values))
        account = reliability.score(each).table("ratings").groupby("account")["count"].sum()
        assert account.to_dict() == {
            "read": len(file),
            "used": len(by_hand),
            "left out": len(file) - len(by_hand),
        }


def test_raters_without_a_group_are_a_counted_loss():
    frame = shared_demo("tickets").to_frame().query("run == 'week 1'")
    pools = {"coder 1": "a", "coder 2": "a", "coder 3": "b", "coder 4": "b"}
    study = reliability.read(frame.assign(pool=frame["rater"].map(pools)), group="pool").groups_as_runs(
        "pool"
    )
    assert "removed 300 ratings by raters in no group" in notices(study)["edited"]
    assert reliability.score(study).to_dict()["ratings"] == {
        "read": 900,
        "left_out": {"their rater is in no group": 300},
        "used": 600,
    }


def test_leaving_a_rater_out_says_from_which_runs_and_what_became_of_alpha(cli, tmp_path):
    shared_demo("comments").to_frame().assign(rater=lambda table: "r" + table["rater"].str[1:]).to_csv(
        path := tmp_path / "a.csv", index=False
    )
    everywhere, once = (
        cli("score", path, "--exclude-rater", name, "--methods", "-").stdout
        for name in ("r1", "r1@volunteers")
    )
    assert "removed 200 ratings in “moderators” and “volunteers”" in everywhere
    assert "Left out 1 rater in “volunteers”. That removed 100 ratings." in once
    assert "now it is" in once


def test_a_chain_of_renamings_is_warned_of_with_its_remedy():
    text = "item,ann,bo\n1,dgo,dog\n2,cat,cat\n3,dog,dog\n"
    (warning,) = [
        each
        for each in read(text, rename={"dgo": "dog", "dog": "hound"}).notices
        if each.warning and each.code == "renamed"
    ]
    assert read(text, **warning.fixes[0].options).labels == ["cat", "hound"]


@pytest.mark.parametrize(
    ("runs", "edit", "told"),
    [
        ("a", ("--exclude-rater", "cy"), "5 ratings. It also removed 2 items that had no other rating."),
        (
            "ab",
            ("--exclude-rater", "cy@b"),
            "5 ratings. It also removed 2 items that had no other rating there.",
        ),
        ("a", ("--drop-label", "z"), "1 rating. It also removed 1 item that had no other rating."),
        ("a", ("--exclude-rater", "bo"), "3 ratings. Before"),
    ],
)
def test_an_edit_says_which_items_it_left_without_a_rating(cli, tmp_path, runs, edit, told):
    given = [(item, rater, "xyx"[item]) for item in range(3) for rater in ("ann", "bo", "cy")]
    rows = [(run, *row) for run in runs for row in (*given, (3, "cy", "y"), (4, "cy", "z"))]
    pd.DataFrame(rows, columns=["run", "item", "rater", "label"]).to_csv(tmp_path / "a.csv", index=False)
    assert f"That removed {told}" in cli("score", tmp_path / "a.csv", *edit, "--methods", "-").stdout


def decided(study):
    table = reliability.score(study).table("final_labels").query("source == 'decision'")
    return dict(zip(table["item"], table["label"], strict=True))


@pytest.mark.parametrize("seed", range(20))
def test_a_decision_goes_where_the_ratings_of_its_label_go(seed):
    """Both raters give each item a label of its own, so a decision for that label must stay with them."""
    rng = random.Random(seed)
    file = pd.DataFrame([(f"i{n}", r, label) for n, label in enumerate(LABELS) for r in "ab"])
    file.columns = ["item", "rater", "label"]
    as_written = file.drop_duplicates("item")[["item", "label"]]
    study = reliability.read(file, rename={"dgo": "dog", "hen": "fowl"}, decisions=as_written)
    for _ in range(3):
        if len(study.labels) > 2:
            study = study.merge_labels(rng.sample(study.labels, 2), into=rng.choice([*LABELS, "both", None]))
        rated = dict(ratings(study, "item", "label"))
        assert decided(study) == decided(read({"a.reliability": reliability.score(study).save()})) == rated
        item = rng.choice(list(rated))
        study = study.with_decisions([Decision("label", item, rated[item])])


@pytest.mark.parametrize(
    ("level", "cells", "merged", "before", "after"),
    [
        ("multilabel", ["a|b", "b|c", "c"], ["a", "b"], "a + b + c", "a + c"),
        ("ordinal", ["1", "2", "3"], ["1", "2"], "2", "1"),
        ("interval", ["1", "2", "3"], ["1", "2"], "2", "1"),
    ],
)
def test_a_decision_follows_a_merge_and_its_undoing_at_every_level(level, cells, merged, before, after):
    file = pd.DataFrame({"item": list("xxyyzz"), "rater": list("pq" * 3), "label": cells * 2})
    sheet = pd.DataFrame({"item": ["x"], "label": [before]})
    study = reliability.read(file, level=level, decisions=sheet).merge_labels(merged, into=merged[0])
    assert (decided(study), decided(study.undo())) == ({"x": after}, {"x": before})


def test_decided_spans_follow_a_merge():
    spans = [[0, 3, "PER"], [4, 7, "ORG"]]
    rows = [{"id": "d", "text": "Ada IBM Rome", "annotator": name, "label": spans} for name in "pq"]
    study = read({"a.jsonl": as_lines(rows)})
    study = study.with_decisions([Decision(study.main_name, study.main.items[0], '[[0, 3, "ORG"]]')])
    final = reliability.score(study.merge_labels(["PER", "ORG"], into="NAME")).table("final_labels")
    assert final[["label", "source"]].values.tolist() == [['[[0, 3, "NAME"]]', "decision"]]


def test_the_command_line_merges_decided_labels_too(cli, tmp_path):
    (tmp_path / "a.csv").write_text("item,rater,label\n1,p,cat\n1,q,cow\n2,p,dog\n2,q,dog\n")
    (tmp_path / "decided.csv").write_text("item,label\n1,cat\n")
    options = ("--decisions", tmp_path / "decided.csv", "--merge-labels", "cat,dog=pet")
    cli("score", tmp_path / "a.csv", *options, "--final-labels", tmp_path / "final.csv")
    assert pd.read_csv(tmp_path / "final.csv").loc[0, ["label", "source"]].tolist() == ["pet", "decision"]
