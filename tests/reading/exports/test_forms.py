import pytest

from reliability import InputError
from tests.files import accepted, answer, as_csv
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
    scored,
)

MICROSOFT = {
    "English": (["ID", "Start time", "Completion time", "Email", "Name"], "anonymous", "1/2/26 10:00:00"),
    "French": (
        ["ID", "Heure de début", "Heure de fin", "Adresse de messagerie", "Nom"],
        "anonyme",
        "02/01/2026 10:00",
    ),
    "Russian": (["Идентификатор", "Начало", "Завершение", "Почта", "Имя"], "анонимно", "02.01.2026 10:00:00"),
    "Japanese": (["ID", "開始時刻", "完了時刻", "メール", "名前"], "匿名", "2026-01-02 10:00:00"),
}
GOOGLE = {
    "Informazioni cronologiche": "02/01/2026 10.00.0{}",
    "Отметка времени": "02.01.2026 10:00:0{}",
    "타임스탬프": "2026. 1. 2 오전 10:00:0{}",
    "Aikaleima": "2.1.2026 klo 10.00.0{}",
    "Zaman damgası": "2026/01/02 10:00:0{} ÖÖ GMT+3",  # noqa: RUF001
}


def microsoft(language, cells, *, signed_in=False):
    start, nobody, time = MICROSOFT[language]
    rows = [
        [
            nth + 1,
            time,
            time,
            *([f"{rater}@example.org", rater] if signed_in else [nobody, ""]),
            *cells(rater).values(),
        ]
        for nth, rater in enumerate(RATERS)
    ]
    return as_csv([[*start, *cells("ann")], *rows])


def asked(answers, write=str):
    return lambda rater: {TEXTS[item]: write(answers[item, rater]) for item in ITEMS}


@pytest.mark.parametrize("language", MICROSOFT)
@pytest.mark.parametrize("signed_in", [False, True])
def test_microsoft_forms_in_any_language(language, signed_in):
    study = read(microsoft(language, asked(STARS), signed_in=signed_in))
    assert scored(study) == expected(STARS)
    assert ("ann@example.org" in sorted(study.main.raters)) == signed_in


def test_a_quizs_points_are_no_items_in_any_language():
    def cells(rater):
        found = {"Gesamtpunktzahl": len(rater), "Quizfeedback": ""}
        for text, stars in asked(STARS)(rater).items():
            found |= {text: stars, f"Punkte - {text}": int(stars) % 2, f"Feedback - {text}": ""}
        return found

    study = read(microsoft("French", cells))
    assert (len(study.questions), scored(study)) == (1, expected(STARS))


def test_choices_that_end_in_semicolons_are_sets():
    assert scored(read(microsoft("French", asked(TAGS, lambda labels: ";".join(labels) + ";")))) == expected(
        TAGS
    )


def test_a_forms_rankings_are_refused():
    orders = {pair: [label, *(each for each in MOODS if each != label)] for pair, label in MOOD.items()}
    with pytest.raises(InputError, match="Rankings are not supported"):
        read(microsoft("English", asked(orders, lambda labels: ";".join(labels) + ";")))


@pytest.mark.parametrize("heading", GOOGLE)
def test_google_forms_in_any_language(heading):
    rows = [
        [GOOGLE[heading].format(nth), f"{rater}@example.org", f"{nth} / 8", *asked(STARS)(rater).values()]
        for nth, rater in enumerate(RATERS)
    ]
    study = read(as_csv([[heading, "Posta", "Punti", *TEXTS], *rows]))
    assert scored(study) == expected(STARS)
    assert sorted(study.main.raters) == [f"{rater}@example.org" for rater in RATERS]


def test_sheets_and_logs_that_start_with_times_are_no_forms():
    time = "2026-01-02 10:00:00"
    wide = [[time, f"s{item}", *(MOOD[item, rater] for rater in RATERS)] for item in ITEMS]
    assert scored(accepted(as_csv([["when", "clip", *RATERS], *wide]))) == expected(MOOD)
    log = [[n, time, time, "pilot", rater, item, MOOD[item, rater]] for n, (item, rater) in enumerate(PAIRS)]
    assert scored(read(as_csv([["n", "from", "to", "job", "rater", "item", "label"], *log]))) == expected(
        MOOD
    )


def test_headings_that_come_again_with_a_number_are_questions():
    def cells(rater):
        return {
            f"{heading}{2 * item + nth if item else ''}": answers[item, rater]
            for item in ITEMS
            for nth, (heading, answers) in enumerate({"Mood?": MOOD, "Topic?": TOPIC}.items())
        }

    study = read(microsoft("French", cells))
    assert (scored(study, "Mood?"), scored(study, "Topic?")) == (expected(MOOD), expected(TOPIC))


def google(answers, write=str):
    rows = [["2026/01/02 10:00:00", *asked(answers, write)(rater).values()] for rater in RATERS]
    return as_csv([["Timestamp", *TEXTS], *rows])


def test_a_linked_sheets_ticked_boxes_are_sets_and_a_choice_keeps_its_own_comma():
    boxes = ["calm", "upset (sad, angry)", "tense"]
    ticks = [[0], [0, 1], [1, 2], [0, 1, 2], [0, 2]]
    answers = {pair: [boxes[each] for each in ticks[nth % 5]] for nth, pair in enumerate(PAIRS)}
    assert scored(unasked(google(answers, ", ".join))) == expected(answers)


def test_a_scale_with_commas_is_no_set():
    words = dict(zip(MOODS, ["Yes, fully", "Yes, mostly", "No"], strict=True))
    answers = {pair: words[label] for pair, label in MOOD.items()}
    assert scored(unasked(google(answers))) == expected(answers)


def test_googles_choices_are_split_at_semicolons_and_asked_about_at_commas():
    answers = {pair: ["calm", label] if label != "calm" else [label] for pair, label in MOOD.items()}
    assert scored(read(google(answers, ";".join))) == expected(answers)
    text = google(answers, ", ".join)
    assert scored(answer(text, "several labels")) == expected(answers)


@pytest.mark.parametrize(
    "labels", [["yes", "no", "maybe"], ["I fully agree", "I do not agree", "I cannot really tell"]]
)
def test_items_whose_raters_use_no_label_of_the_others_are_still_items(labels):
    answers = {(item, rater): labels[(0, 1, 1, 0, 2, 1, 0, 0)[item]] for item, rater in PAIRS}
    answers[0, "bo"] = labels[2]
    study = read(google(answers))
    assert (len(study.questions), scored(study)) == (1, expected(answers))


def test_two_questions_that_take_turns_stay_apart():
    names = [f"{word}{item} {TEXTS[item]} {item}{word}" for item in ITEMS for word in "xy"]
    rows = [
        ["2026/01/02 10:00:00", *(each[item, rater] for item in ITEMS for each in (MOOD, TOPIC))]
        for rater in RATERS
    ]
    study = read(as_csv([["Timestamp", *names], *rows]))
    assert sorted(scored(study, each) for each in study.questions) == sorted(
        [expected(MOOD), expected(TOPIC)]
    )
