"""The queue goes out to a platform, and its answers join the same items again."""

import html
import io
import json
import zipfile

import numpy as np
import pandas as pd
import pytest

import reliability
from tests.files import read

ITEMS = 40


def ratings(**content):
    item = np.repeat(np.arange(ITEMS), 3)
    says_yes = np.random.default_rng(0).random(len(item)) < np.where(item % 2, 0.9, 0.1)
    columns = {name: [make(n) for n in item.tolist()] for name, make in content.items()}
    return pd.DataFrame(columns | {"rater": list("abc") * ITEMS, "label": np.where(says_yes, "yes", "no")})


def batch_files(card):
    files = zipfile.ZipFile(io.BytesIO(card.to_queue(form="zip")))
    return {int(name.split()[0]): files.read(name) for name in files.namelist()}


def test_mturk_shows_text_as_text_and_its_results_join_the_first_round():
    first = ratings(**{"post text": lambda n: f'<b>{n}</b> & "café"\n🙂'})
    options = {"rater": "rater", "label": "label"}
    card = reliability.score(
        read({"a.csv": first.to_csv(index=False)}, item="post text", **options), budget=30
    )
    results = []
    for assignments, data in batch_files(card).items():
        assert data.startswith(b"post_text,queue_key\r\n")
        assert max(data.decode()) == "é"
        cells = pd.read_csv(io.BytesIO(data))["post_text"]
        assert len(data.splitlines()) == len(cells) + 1
        assert not cells.str.contains("<").any()
        assert set(map(html.unescape, cells)) <= set(first["post text"])
        results += [(f"h{cell}", f"w{n}", cell, "yes") for cell in cells for n in range(assignments)]
    back = pd.DataFrame(results, columns=["HITId", "WorkerId", "Input.post_text", "Answer.label"])
    files = {"a.csv": first.to_csv(index=False), "b.csv": back.to_csv(index=False)}
    final = reliability.score(read(files, further_round="b")).table("final_labels")
    assert (len(final), final["ratings"].sum()) == (ITEMS, 3 * ITEMS + 30)


def test_inputs_from_mturk_go_back_as_they_came():
    first = ratings(**{"HITId": lambda n: f"h{n}", "Input.page": lambda n: f"<b>{n}</b> &amp; 🙂"})
    first = first.rename(columns={"rater": "WorkerId", "label": "Answer.label"})
    card = reliability.score(read({"a.csv": first.to_csv(index=False)}), budget=2)
    (data,) = batch_files(card).values()
    assert pd.read_csv(io.BytesIO(data))["page"].str.fullmatch(r"<b>\d+</b> &amp; &#x1F642;").all()


def exported(tasks):
    def annotation(who, label):
        result = {"from_name": "ok", "type": "choices", "value": {"choices": [label]}}
        return {"completed_by": who, "result": [result]}

    return json.dumps(
        [
            {"id": number, "data": data, "annotations": [annotation(*each) for each in said]}
            for number, data, said in tasks
        ]
    )


def test_label_studio_gets_its_own_tasks_back_and_its_export_joins_the_first_round():
    data = [
        {"id": f"t{n}", "dialogue": [{"author": "x", "text": f"{n} 🙂"}], "audio": {"url": f"u/{n}"}}
        for n in range(ITEMS)
    ]
    said = ratings()["label"].to_numpy().reshape(ITEMS, 3)
    first = exported((n, data[n], enumerate(said[n], 1)) for n in range(ITEMS))
    tasks = json.loads(reliability.score(read({"a.json": first}), budget=30).to_queue(form="json"))
    assert all({key: task["data"][key] for key in data[0]} in data for task in tasks)
    back = exported(
        (100 + n, task["data"], [(10 + who, "yes") for who in range(task["data"]["more_ratings"])])
        for n, task in enumerate(tasks)
    )
    final = reliability.score(read({"a.json": first, "b.json": back}, further_round="b")).table(
        "final_labels"
    )
    assert (len(final), final["ratings"].sum()) == (ITEMS, 3 * ITEMS + 30)


@pytest.mark.parametrize(
    "roles",
    [
        {"item": "doc", "system": "model"},
        {"item": ["doc", "part"], "system": "model"},
        {"item": "doc", "left": "model", "right": "rival"},
    ],
)
def test_items_that_are_split_by_system_keep_the_input_s_own_key(roles):
    frame = ratings(
        doc=lambda n: f"d|{n // 2}", part=lambda n: "p", model=lambda n: "xz"[n % 2], rival=lambda n: "y"
    )
    frame["label"] = frame["label"].map(
        {"yes": "left", "no": "right"} if "left" in roles else {"yes": "2", "no": "1"}
    )
    key = [name for each in roles.values() for name in np.atleast_1d(each).tolist()]
    study = read({"a.csv": frame.to_csv(index=False)}, rater="rater", label="label", **roles)
    card = reliability.score(study, budget=10)
    final, queue = card.table("final_labels"), card.table("queue")
    assert list(final)[: len(key)] == list(queue)[: len(key)] == key
    votes = frame.groupby(key)["label"].agg(lambda labels: labels.mode()[0])
    assert final.set_index(key)["label"].to_dict() == votes.to_dict()
    again = reliability.score(read({"a.reliability": card.save()})).table("final_labels")
    assert list(again) == list(final)


def test_a_sheet_without_a_key_queues_its_leading_columns_and_publishes_only_its_text():
    sheet = ratings(item=int).pivot(index="item", columns="rater", values="label")
    words = pd.DataFrame({"one": sheet.index % 4, "other": sheet.index % 5}).map("word {}".format)
    given = pd.concat([words, sheet.assign(remarks="hard to say")], axis=1)
    card = reliability.score(read(given.to_csv(index=False), layout="wide", label=("a", "b", "c")), budget=30)
    assert list(card.table("queue")) == ["item", "one", "other", "more_ratings", "rated_by", "queue_key"]
    with_text = read(given.to_csv(index=False), layout="wide", label=("a", "b", "c"), text="other")
    final = reliability.score(with_text).table("final_labels")
    assert (list(final)[:3], final["other"].tolist()) == (["item", "other", "label"], words["other"].tolist())
