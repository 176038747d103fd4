"""A study's questions are found with no options, in each of the usual shapes."""

import io
import json

import krippendorff
import numpy as np
import pandas as pd
import pytest

import reliability
from reliability import InputError
from reliability.notices.errors import WhichReadingError
from tests.files import accepted, answer, notices, ratings
from tests.files import literally as read

CODERS = ["ann", "bo", "cy"]
LABELS = {"topic": ["health", "sport", "crime"], "tone": ["neg", "neu", "pos"], "sources": list("01234")}


def coded(labels=LABELS, items=24):
    """The last question is skipped for every third item."""
    rng, rows = np.random.default_rng(0), []
    for item in range(items):
        for question, words in list(labels.items())[: -1 if item % 3 == 0 else None]:
            truth = rng.choice(words)
            rows += [
                (f"a{item}", r, question, truth if rng.random() < 0.7 else rng.choice(words)) for r in CODERS
            ]
    return pd.DataFrame(rows, columns=["article", "coder", "variable", "code"])


LONG = coded()
BY_QUESTION = LONG.pivot(index=["article", "coder"], columns="variable", values="code")[
    list(LABELS)
].reset_index()
BY_BOTH = BY_QUESTION.pivot(index="article", columns="coder")


def text(frame):
    return frame.to_csv(index=False)


def sheets():
    return {coder: part.drop(columns="coder") for coder, part in BY_QUESTION.groupby("coder")}


def workbook():
    stream = io.BytesIO()
    with pd.ExcelWriter(stream) as writer:
        for name, frame in sheets().items():
            frame.to_excel(writer, sheet_name=name, index=False)
    return {"coding.xlsx": stream.getvalue()}


def headed(form):
    return BY_BOTH.set_axis([form.format(q=q, r=r) for q, r in BY_BOTH.columns], axis=1).to_csv()


def two_rows(upper, merged):
    frame = BY_BOTH.sort_index(axis=1, level=upper, sort_remaining=False)
    top, bottom = (list(frame.columns.get_level_values(level)) for level in (upper, 1 - upper))
    top = [name * (not merged or name not in top[:nth]) for nth, name in enumerate(top)]
    return f",{','.join(top)}\narticle,{','.join(bottom)}\n{frame.to_csv(header=False)}"


SHAPES = {
    **{
        f"a question column called {name}": lambda name=name: text(LONG.rename(columns={"variable": name}))
        for name in ("variable", "question", "Criterion", "question_id", "what", "kysymys")
    },
    "a column per question": lambda: text(BY_QUESTION),
    "a file per coder": lambda: {f"{name}.csv": text(frame) for name, frame in sheets().items()},
    "a file per coder, one with a column more": lambda: {
        f"{name}.csv": text(frame.assign(id=frame.article) if name == "bo" else frame)
        for name, frame in sheets().items()
    },
    "a file per coder, whose name is in the headings": lambda: {
        f"{name}.csv": frame.set_index("article").add_suffix(f"_{name}").to_csv()
        for name, frame in sheets().items()
    },
    "a sheet per coder": workbook,
    **{form: lambda form=form: headed(form) for form in ("{r}_{q}", "{q}_{r}", "{q} ({r})", "{r}: {q}")},
    "coders above variables": lambda: two_rows(1, merged=True),
    "variables above coders": lambda: two_rows(0, merged=True),
    "two full header rows": lambda: two_rows(1, merged=False),
    "pandas' two header rows": BY_BOTH.rename_axis(columns=[None, None]).to_csv,
    "a question column and a column per coder": lambda: LONG.pivot(
        index=["article", "variable"], columns="coder", values="code"
    ).to_csv(),
    "records": lambda: {"coding.json": BY_QUESTION.to_json(orient="records")},
}


# The others have no plain word for their questions or their items, and so are asked about.
PROVED = ["a file per coder", "a sheet per coder"] + [
    shape
    for shape in SHAPES
    if shape.startswith(("a question column", "a file", "a sheet", "a column", "records"))
    and not shape.endswith(("what", "kysymys", "per coder"))
]


def assert_holds(study, frame):
    assert sorted(study.questions) == sorted(set(frame.variable))
    for name, part in frame.groupby("variable"):
        expected = sorted(part.drop(columns="variable").itertuples(index=False, name=None))
        assert ratings(study.question(name)) == expected


@pytest.mark.parametrize("shape", SHAPES)
def test_questions_are_found_with_no_options(shape):
    is_documented = shape in PROVED
    study = (read if is_documented else accepted)(SHAPES[shape]())
    assert_holds(study, LONG)
    assert [each.message for each in study.notices if each.warning] == []


def test_each_question_is_scored_alone():
    found = reliability.score(read(text(LONG))).to_dict()["questions"]
    for each in found:
        votes = pd.crosstab(*(LONG[LONG.variable == each["name"]][name] for name in ("article", "code")))
        expected = krippendorff.alpha(value_counts=votes.to_numpy(), level_of_measurement="nominal")
        assert each["runs"][0]["alpha"]["value"] == pytest.approx(expected)
    assert [each["runs"][0]["items"] for each in found] == [24, 24, 16]


def test_a_column_that_nothing_explains_is_asked_about():
    frame = coded(dict.fromkeys(["hook", "pacing"], tuple("12345")))
    content = text(frame.rename(columns={"variable": "what"}))
    with pytest.raises(WhichReadingError) as error:
        read(content)
    (fix,) = [each for each in error.value.fixes if each.title.endswith("“what” gives the questions")]
    assert_holds(read(content, **fix.options), frame)


def test_yes_no_variables_on_coders_sheets_are_questions():
    frame = coded(dict.fromkeys(["hook", "pacing", "ending"], ("yes", "no")))
    parts = frame.pivot(index=["coder", "article"], columns="variable", values="code")
    assert_holds(accepted({f"{name}.csv": parts.loc[name].to_csv() for name in CODERS}), frame)


@pytest.mark.parametrize("name", ["has_number", "number of actors", "position", "slider"])
def test_what_a_column_holds_makes_it_a_question(name):
    values = np.random.default_rng(0).integers(0, 100 if name == "slider" else 4, len(BY_QUESTION))
    content = text(BY_QUESTION.assign(**{name: values}))
    assert (answer(content, "“slider”") if name == "slider" else read(content)).questions == [*LABELS, name]


@pytest.mark.parametrize("form", ["{}_certainty", "certainty {}"])
def test_a_second_column_for_each_coder(form):
    first = BY_BOTH["sources"].dropna()
    study = accepted(first.join(first[::-1].set_axis(first.index).rename(columns=form.format)).to_csv())
    assert (study.questions, sorted(study.main.raters)) == (["label", "certainty"], CODERS)


def test_one_coders_questions_are_not_taken_for_raters():
    frame = BY_BOTH["sources"].set_axis(["fluency", "coherence", "relevance"], axis=1)
    with pytest.raises(WhichReadingError):
        read(frame.to_csv())


def test_a_slip_makes_no_question():
    frame = coded(items=60)
    frame["team"] = frame.coder.map({"ann": "north", "bo": "north", "cy": "south"})
    frame.loc[0, ["team", "variable"]] = "North", "topic."
    study = read(text(frame))
    assert study.questions == list(LABELS)
    assert "“topic.”" in notices(study)["question-left-out"]


def test_a_question_that_all_agree_on_is_not_dropped_in_silence():
    content = text(BY_QUESTION.assign(mood=BY_QUESTION.groupby("article").tone.transform("first")))
    assert answer(content, "“mood” are questions").questions == [*LABELS, "mood"]


@pytest.mark.parametrize("frame", [LONG, BY_QUESTION])
def test_the_named_questions_come_in_their_order(frame):
    assert read(text(frame), question=["sources", "topic"]).questions == ["sources", "topic"]
    with pytest.raises(InputError, match="tone"):
        read(text(frame), question="tonne")


def test_choices_for_one_question(cli, tmp_path):
    (tmp_path / "coding.csv").write_text(text(BY_QUESTION))
    choices = ["tone:level=ordinal", "tone:order=neg,neu,pos", "sources:level=ratio", "sources:missing=4"]
    flags = [word for each in [*choices, "topic:positive=sport"] for word in ("--in-question", each)]
    found = json.loads(cli("score", tmp_path / "coding.csv", *flags, "--json", "-").stdout)["questions"]
    assert [each["level"] for each in found] == ["nominal", "ordinal", "ratio"]
    assert found[2]["runs"][0]["ratings"] == (BY_QUESTION.sources.dropna() != "4").sum()
    sport = BY_BOTH["topic"].eq("sport").astype(int).to_numpy().T
    assert found[0]["runs"][0]["alpha"]["value"] == pytest.approx(krippendorff.alpha(sport))


@pytest.mark.parametrize(("choice", "words"), [("tonne:level", "tone"), ("tone:item", "--in-question takes")])
def test_a_wrong_choice_for_one_question(choice, words):
    with pytest.raises(InputError, match=words):
        read(text(BY_QUESTION), in_question={choice: "ordinal"})


@pytest.mark.parametrize(
    ("names", "options"),
    [(["original", "repeat"], {}), (["run 1", "run 2"], {}), (["may", "june"], {"columns": "runs"})],
)
def test_two_columns_of_one_file_are_two_runs(names, options):
    frame = BY_BOTH["tone"][["ann", "bo"]].set_axis(names, axis=1)
    study = read(frame.to_csv(), **options)
    assert study.run_names == names
    assert "same-file" not in notices(study)
    files = {f"{name}.csv": frame[name].rename("label").to_csv() for name in names}
    assert ratings(study, "run", "item", "label") == ratings(
        read(files, files="runs"), "run", "item", "label"
    )


def test_two_runs_beside_the_raters_column():
    frame = BY_QUESTION[["article", "coder"]].assign(
        test=BY_QUESTION.tone, retest=BY_QUESTION.tone[::-1].to_numpy()
    )
    study = read(text(frame))
    assert (study.run_names, sorted(study.main.raters)) == (["test", "retest"], CODERS)


@pytest.mark.parametrize(
    ("encoding", "words"),
    [("cp1251", ["да", "нет"]), ("shift_jis", ["はい", "いいえ"]), ("mac_roman", ["sûr", "été"])],
)
def test_a_named_encoding(encoding, words):
    content = text(coded({"tone": words, "topic": words})).encode(encoding)
    assert sorted(read(content, encoding=encoding).labels) == sorted(words)


@pytest.mark.parametrize(
    ("frame", "options"),
    [
        (BY_QUESTION, {"level": "interval"}),
        (BY_QUESTION, {"question": "tonne"}),
        (BY_QUESTION, {"positive": "nothing"}),
        (BY_QUESTION, {"judge": "nobody"}),
        (BY_QUESTION[BY_QUESTION.coder == "ann"], {"item": "article", "label": "tone"}),
    ],
)
def test_a_refusal_states_its_reading(frame, options):
    with pytest.raises(
        InputError, match=r"Read ratings.csv as: a row per rating; items from “article”; raters from “coder”"
    ):
        read(text(frame), **options)


def test_a_rubric_of_four_criteria(public_data):
    study = reliability.read(public_data / "summeval" / "ratings.csv", level="ordinal")
    assert study.questions == ["coherence", "consistency", "fluency", "relevance"]
    assert len(study.main.items) == 1600


def test_word_pairs_that_share_words_stay_items(public_data):
    study = accepted((public_data / "wordsim" / "set2.csv").read_bytes())
    assert (len(study.main.items), len(study.main.raters)) == (200, 16)


@pytest.mark.parametrize(
    ("encoding", "rows"),
    [
        ("cp1251", ["Доставка опоздала на два дня,негатив", "Спасибо за быстрый ответ,позитив"]),
        ("gbk", ["这个产品的质量很好,正面", "我们等了很长时间也没有人回答,负面"]),
        ("cp1252", ["Die Lieferung kam zu spät,ärgerlich", "Danke für die schöne Überraschung,fröhlich"]),
    ],
)
def test_a_csv_as_excel_saves_it_needs_no_encoding(encoding, rows):
    content = "item,rater,text,label\n" + "".join(
        f"{n // 2},r{n % 2},{rows[n // 2 % 2]}\n" for n in range(40)
    )
    assert sorted(read(content.encode(encoding)).labels) == sorted(row.partition(",")[2] for row in rows)
