"""Prodigy, Argilla and doccano."""

import pytest

from reliability import InputError
from tests.files import answer, as_csv, as_lines, asked
from tests.files import literally as read
from tests.files import read as unasked
from tests.reading.exports.simulated import (
    ITEMS,
    MOOD,
    MOODS,
    PAIRS,
    RATERS,
    STARS,
    TAGS,
    TEXTS,
    TOPIC,
    expected,
    fixture,
    said,
    scored,
)


def task(item, rater, view="choice", **fields):
    own = {"_input_hash": item, "_task_hash": -item, "_annotator_id": rater, "_view_id": view}
    return {"text": TEXTS[item], **own, "answer": "accept", **fields}


def prodigy(fields, view="choice"):
    return as_lines(task(*pair, view, **fields(pair)) for pair in PAIRS)


def span(pair):
    return {"spans": [{"start": 0, "end": STARS[pair], "label": "THING"}], "tokens": [{"text": "The"}]}


@pytest.mark.parametrize("style", ["multiple", "single"])
def test_accepting_no_option_is_an_answer_only_where_several_are_allowed(style):
    answers = {pair: [label] * (label != "calm") for pair, label in MOOD.items()}
    study = read(prodigy(lambda pair: {"accept": answers[pair], "config": {"choice_style": style}}))
    chosen = {pair: label for pair, label in MOOD.items() if label != "calm"}
    assert scored(study) == expected(answers if style == "multiple" else chosen)


@pytest.mark.parametrize("is_binary", [False, True])
def test_a_review_is_scored_on_the_annotators_versions(is_binary):
    answers = (
        {pair: "accept" if each == "food" else "reject" for pair, each in TOPIC.items()}
        if is_binary
        else MOOD
    )

    def version(item, label):
        sessions = [rater for rater in RATERS if answers[item, rater] == label]
        fields = {"answer": label, "label": "FOOD"} if is_binary else {"accept": [label]}
        return task(
            item, sessions[0], "classification" if is_binary else "choice", sessions=sessions, **fields
        )

    def review(item):
        versions = [version(item, label) for label in sorted({answers[item, rater] for rater in RATERS})]
        return versions[0] | {"_annotator_id": "chief", "_view_id": "review", "versions": versions}

    study = read(as_lines(map(review, ITEMS)))
    assert (sorted(study.main.raters), scored(study)) == (RATERS, expected(answers))
    assert "review" in said(study)


def test_blocks_give_their_choices_and_short_answers_and_name_the_rest():
    def fields(pair):
        return {
            "accept": [MOOD[pair]],
            "stars": STARS[pair],
            "user_input": f"as {pair} sees it",
            **span(pair),
        }

    study = read(prodigy(fields, "blocks"))
    assert study.questions == ["accept", "stars", "spans"]
    assert (scored(study), scored(study, "stars")) == (expected(MOOD), expected(STARS))
    assert study.question("spans").labels == ["THING"]
    assert "user_input" in said(study)["typed-answers"].message


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        (lambda pair: {"spans": [{"label": "CAR", "points": [[0, STARS[pair]]]}]}, "Boxes"),
        (lambda pair: {"user_input": f"as {pair} sees it"}, "no chosen labels"),
    ],
)
def test_accepting_blocks_that_were_drawn_or_typed_in_is_no_rating(fields, cause):
    with pytest.raises(InputError, match=cause):
        read(prodigy(fields, "blocks"))


def test_options_that_name_their_question_are_questions():
    study = read(prodigy(lambda pair: {"accept": [f"Mood: {MOOD[pair]}", f"Topic: {TOPIC[pair]}"]}))
    assert (scored(study, "Mood"), scored(study, "Topic")) == (expected(MOOD), expected(TOPIC))


def numbered(texts, *chosen):
    options = [{"id": nth, "text": text} for nth, text in enumerate(texts)]
    return {"options": options, "accept": [texts.index(each) for each in chosen]}


def test_numbered_options_are_read_by_their_texts_and_highlights_are_no_spans():
    texts = [f"Mood: {each}" for each in MOODS] + [f"Topic: {each}" for each in sorted(set(TOPIC.values()))]
    shown = {"spans": [{"start": 0, "end": 3, "label": "HINT"}], "tokens": [{"text": "The"}]}
    study = read(
        prodigy(
            lambda pair: numbered(texts, f"Mood: {MOOD[pair]}", f"Topic: {TOPIC[pair]}") | shown, "blocks"
        )
    )
    assert study.questions == ["Mood", "Topic"]
    assert (scored(study, "Mood"), scored(study, "Topic")) == (expected(MOOD), expected(TOPIC))


def test_lists_of_options_that_one_input_gets_in_turn_are_questions():
    tasks = [
        task(*pair, label=name, **numbered(sorted(set(answers.values())), answers[pair]))
        | {"_task_hash": f"{name}{pair[0]}"}
        for pair in PAIRS
        for name, answers in (("mood", MOOD), ("topic", TOPIC))
    ]
    study = read(as_lines(tasks))
    assert [scored(study, f"accept: {each}") for each in ("mood", "topic")] == [
        expected(MOOD),
        expected(TOPIC),
    ]


def test_numbered_options_keep_their_order_and_their_values():
    words = ["awful", "weak", "so-so", "nice", "superb", "flawless"]
    tasks = prodigy(lambda pair: numbered(words, words[int(STARS[pair])]))
    assert read(tasks, level="ordinal").labels == [
        words[each] for each in sorted(map(int, set(STARS.values())))
    ]
    assert scored(read(tasks, level="interval")) == expected(STARS)


def test_options_that_each_task_has_of_its_own_keep_their_numbers():
    def fields(pair):
        return numbered([f"{each} {pair[0]}" for each in MOODS], f"{MOOD[pair]} {pair[0]}")

    assert scored(read(prodigy(fields))) == expected({pair: str(MOODS.index(MOOD[pair])) for pair in PAIRS})


def test_argilla_without_a_status_asks_before_counting_drafts():
    assert "drafts" in str(asked(fixture("argilla-to-json.json")))


@pytest.mark.parametrize(
    ("name", "has_status"), [("argilla-to-json.json", False), ("argilla-flat.json", True)]
)
def test_argillas_own_exports(name, has_status):
    study = read(fixture(name))
    assert {each: scored(study, each) for each in study.questions} == {
        "mood": expected(MOOD),
        "tags": expected(TAGS),
    }
    assert "order" in said(study)["rankings"].message
    assert ("no-response-status" not in said(study)) == has_status


def doccano(label):
    return {
        f"{rater}.jsonl": as_lines(
            {"id": item, "text": TEXTS[item % 7], "label": label((item, rater)), "Comments": []}
            for item in ITEMS
        )
        for rater in RATERS
    }


def test_doccanos_files_are_its_annotators():
    files = doccano(lambda pair: [MOOD[pair]])
    assert (sorted(read(files).main.raters), scored(read(files))) == (RATERS, expected(MOOD))
    assert len(read(files, files="runs").main.runs) == 3


def test_doccanos_empty_lists_are_asked_about():
    answers = TAGS | {(0, "bo"): []}
    files = doccano(answers.get)
    assert scored(answer(files, "means no rating")) == expected(
        {pair: each for pair, each in TAGS.items() if pair != (0, "bo")}
    )
    assert scored(answer(files, "is a rating")) == expected(answers)


def test_doccanos_single_labels_ask_nothing_of_idle_members_and_open_examples():
    files = doccano(lambda pair: [] if pair == (0, "bo") else [MOOD[pair]])
    study = unasked(files | {"admin.jsonl": doccano(lambda pair: [])["ann.jsonl"]})
    assert scored(study) == expected({pair: each for pair, each in MOOD.items() if pair != (0, "bo")})
    assert sorted(study.main.raters) == RATERS


def test_doccanos_csv_joins_labels_with_a_mark():
    header = ["id", "text", "label", "Comments"]
    files = {
        f"{rater}.csv": as_csv(
            [header, *([item, TEXTS[item], "#".join(TAGS[item, rater]), ""] for item in ITEMS)]
        )
        for rater in RATERS
    }
    assert scored(read(files, files="raters")) == expected(TAGS)


def test_doccanos_spans_are_not_taken_for_labels():
    study = read(doccano(lambda pair: [[0, STARS[pair], "THING"]]), files="raters")
    assert (study.level, study.labels) == ("spans", ["THING"])
