"""Studies with systems, from the files to the reports."""

import json

import numpy as np
import pandas as pd
import pytest

import reliability
from reliability import InputError
from tests.asking import offered
from tests.cards import scored_demo
from tests.files import as_csv, notices, read
from tests.results import pdf_pages, validator

RATED = {"input": "doc", "system": "system", "label": "score"}
SIDES = {"left": "left", "right": "right"}


def scores_file(**systems):
    rows = [
        (f"d{nth}", name, x) for name, own in systems.items() for nth, x in enumerate(own) if x is not None
    ]
    return as_csv([("doc", "system", "score"), *rows])


def duels(*rows):
    return as_csv([("item", "rater", "left", "right", "winner"), *(row.split() for row in rows)])


def systems_of(study, **settings):
    """Every text is made too, so that none can fail on an odd study."""
    card = reliability.score(study, power_draws=10, **settings)
    result = json.loads(card.to_json())
    validator().validate(result)
    assert "None" not in card.to_markdown() + card.to_latex()
    return result["systems"]


def by_system(study, key, **settings):
    scores = systems_of(study, **settings)["runs"][0]["scores"]
    return {each["system"]: each["score"][key] if key in each["score"] else each[key] for each in scores}


@pytest.mark.parametrize(
    ("systems", "ranks", "reason", "p_value", "sentence"),
    [
        ({"A": [1], "B": [2]}, {"B": 1, "A": 2}, "two inputs", None, "no difference can be tested"),
        ({"A": [0.1, 0.2], "B": [0.3, 0]}, {"A": 1, "B": 1}, None, 1, "“A” and “B” share the lead"),
        ({"A": [4, 4, 4], "B": [3, 3, 3]}, {"A": 1, "B": 2}, "no spread", 0.25, "cannot tell any two"),
        ({"A": [5, 4, None], "B": [None, 1, 2]}, {"A": 1, "B": 2}, None, None, "share too few inputs"),
        ({"A": [1, 2, 4]}, {"A": 1}, None, None, "is the only system"),
    ],
)
def test_odd_designs_give_a_result_or_a_reason(systems, ranks, reason, p_value, sentence):
    study = read(scores_file(**systems), **RATED, level="interval")
    (run,) = systems_of(study)["runs"]
    assert {each["system"]: each["rank"] for each in run["scores"]} == ranks
    score = run["scores"][0]["score"]
    assert reason in score["reason"] if reason else score["low"] is not None
    assert [each["p_value"] for each in run["differences"]] == [p_value] * (len(systems) - 1)
    assert sentence in " ".join(pdf_pages(reliability.score(study).to_pdf()))


def test_a_system_that_skipped_the_hard_inputs_is_called_out():
    easy = [8, 9, 7, 8, 9, 8, 7, 9]
    study = read(
        scores_file(A=[x - 1 - x % 2 / 4 for x in easy], B=[*easy, *[1] * 8]), **RATED, level="interval"
    )
    (difference,) = systems_of(study)["runs"][0]["differences"]
    assert difference["systems"] == ["A", "B"]
    assert difference["difference"]["high"] < 0
    assert "opposite order" in notices(study)["missing-outputs"]


def test_words_count_by_position_or_as_the_share_of_one():
    file = scores_file(A=["good", "good", "fair"], B=["poor", "good", "poor"])
    ordered = read(file, **RATED, level="ordinal", order=["poor", "fair", "fine", "good"])
    assert by_system(ordered, "value") == pytest.approx({"A": 10 / 3, "B": 2})
    assert by_system(read(file, **RATED, positive="Good"), "value") == pytest.approx({"A": 2 / 3, "B": 1 / 3})
    unordered = systems_of(read(scores_file(A=["x", "y"], B=["z", "y"]), **RATED))
    assert unordered["runs"] == []
    assert "--positive" in unordered["reason"]


@pytest.mark.parametrize(
    ("file", "options"),
    [
        ("doc,system,ann,bo\n1,A,4,5\n1,B,1,2\n2,A,3,3\n2,B,2,2\n", {"input": "doc", "layout": "wide"}),
        ("doc,system,score,n\n1,A,4,3\n1,A,6,1\n1,B,1.5,2\n2,A,3,2\n2,B,2,5\n", RATED | {"count": "n"}),
        ("doc,system,score\n1,A,4.5\n1,B,1.5\n2,A,3\n2,B,2\n", {"item": "doc"}),
        ("document,system,score\n1,A,4.5\n1,B,1.5\n2,A,3\n2,B,2\n", {}),
    ],
)
def test_every_layout_gives_the_same_scores(file, options):
    study = read(file, **{"system": "system", "level": "interval"} | options)
    assert by_system(study, "value") == {"A": 3.75, "B": 1.75}
    assert "systems-unpaired" not in notices(study)


def test_one_rater_for_each_system_is_a_warning_and_no_ranking_holds():
    rows = [
        (n, name, rater, base + n % 3 + n % base)
        for n in range(20)
        for name, rater, base in (("A", "ann", 7), ("B", "bo", 2))
    ]
    study = read(as_csv([("doc", "system", "rater", "score"), *rows]), **RATED, level="interval")
    assert "cannot be told from a weak system" in notices(study)["uneven-raters"]
    assert not systems_of(study)["ranking"]["holds"]


def test_both_orders_of_a_pair_are_one_item(tmp_path):
    rows = [
        "1 ann A B left",
        "1 bo B A right",
        "2 ann A B right",
        "2 bo B A left",
        "3 ann B A tie",
        "3 bo B A tie",
    ]
    by_id = read(duels(*rows), item="item", **SIDES)
    by_input = read(duels(*rows), input="item", **SIDES)
    reliability.score(by_id).save(tmp_path / "saved.reliability")
    again = reliability.read(tmp_path / "saved.reliability", level="nominal")
    for study in (by_id, by_input, again):
        result = reliability.score(study).to_dict()
        assert (result["runs"][0]["items"], result["runs"][0]["alpha"]["value"]) == (3, 1)
        assert result["systems"]["runs"][0]["position"]["left_share"]["value"] == 0.5


def test_a_rater_who_follows_the_position_gives_a_tie_and_shows_the_bias():
    rows = [
        f"{n} {row}" for n in range(12) for row in ("ann A B left", "ann B A left", f"bo A B {'AB'[n % 2]}")
    ]
    study = read(duels(*rows), item="item", **SIDES)
    assert set(study.to_frame().query("rater == 'ann'")["label"]) == {"tie"}
    assert systems_of(study)["runs"][0]["position"]["left_share"]["value"] == pytest.approx(30 / 36)
    assert "prefer the left" in notices(study)["position-bias"]


def test_an_arenas_log_needs_no_item_column():
    rows = [("x", "y", "model_a"), ("y", "x", "model_b"), ("y", "x", "x"), ("x", "y", "tie (bothbad)")] * 3
    file = as_csv(
        [
            ("model_a", "model_b", "winner", "judge", "language"),
            *((*row, f"u{n % 5}", "en" if n % 3 else "de") for n, row in enumerate(rows)),
        ]
    )
    study = read(file, left="model_a", right="model_b")
    assert by_system(study, "win_rate") == {"x": 0.875, "y": 0.125}
    assert by_system(study, "items") == {"x": 12, "y": 12}


def test_letters_are_positions_unless_they_always_name_a_system_shown():
    positions = read(duels("1 r B A A", "2 r C B A", "3 r A C B"), item="item", **SIDES)
    named = read(duels("1 r B A A", "2 r C B C", "3 r A C A"), item="item", **SIDES)
    assert list(positions.to_frame()["label"]) == ["left", "left", "right"]
    assert list(named.to_frame()["label"]) == ["right", "left", "left"]
    with pytest.raises(InputError, match=r"line 3.*“C” is not left, right, tie"):
        read(duels("1 r A B left", "2 r A B C", "3 r A C left"), item="item", label="winner", **SIDES)


def test_strengths_without_a_maximum_get_a_reason():
    core = ["1 r B C left", "2 r B C right", "3 r C D tie", "4 r B D left"]
    study = read(
        duels(*core, "5 r A B left", "6 r E D right", "7 r X Y tie", "8 r B B tie"), item="item", **SIDES
    )
    assert by_system(study, "rank") == {"A": 1, "B": 2, "C": 3, "D": 4, "E": 5, "X": None, "Y": None}
    reasons = by_system(study, "reason")
    assert ("never lost" in reasons["A"], "never won" in reasons["E"], "no scale" in reasons["X"]) == (
        True,
    ) * 3
    assert sum(filter(None, by_system(study, "value").values())) == pytest.approx(0, abs=1e-9)
    assert "same-system" in notices(study)


def test_a_clean_sweep_is_a_clear_difference():
    (run,) = systems_of(read(duels(*(f"{n} r A B right" for n in range(10))), item="item", **SIDES))["runs"]
    assert [(each["system"], each["worst_rank"]) for each in run["scores"]] == [("B", 1), ("A", 2)]
    assert run["differences"][0]["p_value"] == 2**-9


def test_a_judges_file_may_name_only_the_items():
    people = duels("1 r A B left", "2 r A B right", "3 r B A right", "4 r A B left")
    files = {"people.csv": people, "model.csv": "item,winner\n1,right\n2,right\n3,left\n4,left\n"}
    (judge,) = systems_of(read(files, item="item", judge="model", **SIDES))["runs"][0]["judges"]
    assert (judge["kendall"], judge["same_order"]) == (-1, 0)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"left": "system"}, "both --left and --right"), (RATED, r"line 3.*--system is blank")],
)
def test_refusals_name_their_cause(options, message):
    with pytest.raises(InputError, match=message):
        read("doc,system,score\n1,A,3\n2,,4\n", **options)


def test_published_scores_are_a_run_whether_typed_or_in_a_file(tmp_path, cli):
    (tmp_path / "new.csv").write_text(
        scores_file(A=[5, 4, 5, 4, 5, 5], B=[2, 2, 1, 1, 3, 2], C=[2, 1, 2, 3, 1, 1])
    )
    (tmp_path / "paper.csv").write_text("System,Mean\na,3.0\nB,3.5\nC,2\nZ,1\n")
    study = reliability.read(tmp_path / "new.csv", **RATED, level="interval")
    typed = systems_of(study, published={"A": 3, "B": 3.5, "C": 2})
    assert typed["pairs"][0]["findings"] == {"held": 1, "reversed": 1, "not confirmed": 1}
    assert not typed["ranking"]["holds"]
    assert systems_of(study, published=pd.read_csv(tmp_path / "paper.csv")) == typed
    flags = [f"--{name}={value}" for name, value in RATED.items()]
    saved = tmp_path / "saved.reliability"
    result = cli(
        "score", tmp_path / "new.csv", *flags, "--published", tmp_path / "paper.csv", "--save", saved
    )
    assert "“Z”, which the study does not have" in result.stderr
    assert systems_of(reliability.read(saved))["cv"] == typed["cv"]


def test_a_column_of_systems_is_offered_and_nothing_else_is():
    files = dict.fromkeys(("first.csv", "second.csv"), scores_file(A=range(9), B=range(9)))
    study = read(files, item=("doc", "system"), label=("score",), files="runs")
    (offer,) = (each for each in study.notices if each.code == "systems-offered")
    assert offer.fixes[0].options == {"system": "system", "input": "doc", "level": "interval"}
    plain = scored_demo("tickets")
    assert plain.to_dict()["systems"] is None
    assert "system" not in (plain.to_markdown() + " ".join(notices(plain.study).values())).lower()


def test_the_demo_shows_what_was_planted():
    card = scored_demo("summaries", power_draws=10)
    found = card.to_dict()["systems"]
    (judge,) = found["runs"][0]["judges"]
    assert found["ranking"]["holds"]
    assert (judge["favours"], len(judge["corrected"]), judge["ratings_saved"] > 200) == (["Elm"], 6, True)
    assert r"1 & Birch & 3.84 (3.65 to 4.03) & 1 to 2 & 40 \\" in card.to_latex()
    assert list(card.table("systems_by_run")["cv_star"]) == [each["value"] for each in found["cv"]]


def test_advice_to_rework_the_task_says_that_the_ranking_holds():
    # Each item's two raters contradict each other, and yet every system has a level of its own.
    rows = [
        (doc, name, rater, level + sign * (20 + doc % 7) * (-1) ** doc + (doc * level) % 3)
        for doc in range(30)
        for level, name in ((50, "A"), (53, "B"), (58, "C"))
        for rater, sign in (("ann", 1), ("bo", -1))
    ]
    study = read(as_csv([("doc", "system", "rater", "score"), *rows]), **RATED, level="interval")
    result = reliability.score(study).to_dict()
    (rework,) = (each["text"] for each in result["advice"] if "rework the task" in each["text"].lower())
    assert "ranking of the systems probably holds" in rework
    assert "ranking of the systems probably holds" in result["judgement"]["certainty"]


def test_the_forecast_meets_the_real_rerun(public_data):
    files = sorted((public_data / "translation").glob("*.csv"))
    found = systems_of(
        reliability.read(files, files="runs", input="segment", system="system", level="interval")
    )
    for run in found["runs"]:
        assert run["order_repeats"] == pytest.approx(found["pairs"][0]["same_order"], abs=0.03)


def test_each_question_has_its_own_ranking_and_published_scores():
    rows = [
        (n, name, a + n % 2 * a, b + n % 3) for n in range(9) for name, a, b in (("A", 4, 1), ("B", 1, 4))
    ]
    file = as_csv([("doc", "system", "fluency", "accuracy"), *rows])
    study = read(file, input="doc", system="system", level="interval", question=["fluency", "accuracy"])
    card = reliability.score(study, published={"accuracy": {"A": 1, "B": 2}})
    first, second = (each["systems"] for each in card.to_dict()["questions"])
    assert [each["runs"][0]["scores"][0]["system"] for each in (first, second)] == ["A", "B"]
    assert (first["pairs"], second["pairs"][0]["same_order"]) == ([], 1)
    assert card.question("accuracy").to_dict()["systems"] == second
    assert r"A & {*} 5.78 (4.16 to 7.40) & 2.00 (1.33 to 2.67) \\" in card.to_latex()


@pytest.mark.parametrize(
    ("files", "level", "systems"),
    [
        (("summeval/ratings.csv", "summeval/gpt-4o.csv"), "interval", 16),
        (("models/side-by-side.csv", "models/gpt4.csv"), "nominal", 59),
    ],
)
def test_the_offered_choices_lead_from_an_upload_to_a_ranking_and_its_judge(
    public_data, files, level, systems
):
    paths = [public_data / name for name in files]
    options, *_ = offered(reliability.read, paths, about="an item has only one rating")
    if level == "interval":
        options |= offered(reliability.read, paths, about="may be a scale", **options)[1]
    fixes = (fix for each in reliability.read(paths, **options).notices for fix in each.fixes)
    options |= next(fix.options for fix in fixes if fix.title.startswith("Rank the systems"))
    question = reliability.read(paths, **options).main
    assert (question.level, question.judges, len(question.runs)) == (level, (paths[1].stem,), 1)
    assert question.records["system" if "system" in options else "left"].distinct >= systems - 1


def test_latex_has_symbols_that_pdflatex_knows_and_names_the_engine_for_other_scripts():
    def latex(name):
        rows = [(n, system, n % 3 + len(system)) for n in range(6) for system in (name, "base")]
        table = as_csv([("doc", "system", "score"), *rows])
        return reliability.score(read(table, input="doc", system="system", level="interval")).to_latex()

    with_symbols = latex("DPO \N{GREEK SMALL LETTER BETA}≤1")
    assert r"DPO $\beta$$\leq$1" in with_symbols
    assert "XeLaTeX" not in with_symbols
    assert "XeLaTeX" in latex("模型")


def crossed(systems=6):
    rows = [
        (n, f"model {s}", r) for n in range(12) for s in range(systems) for r in (n % 5, (n + s % 4 + 1) % 5)
    ]
    table = pd.DataFrame(rows, columns=["input", "system", "rater"])
    return table.assign(score=np.random.default_rng(0).integers(1, 6, len(table)))


def test_numbered_raters_are_raters_where_two_columns_make_the_key():
    table = crossed(30)
    run = reliability.score(read(table.to_csv(index=False))).to_dict()["runs"][0]
    assert (run["items"], run["raters"]) == (12 * 30, 5)


def test_a_judges_file_takes_the_key_of_the_peoples():
    people = crossed().rename(columns={"input": "document"}).astype({"rater": str})
    people["rater"] = "rater " + people["rater"]
    judge = people.drop_duplicates(["document", "system"]).drop(columns="rater")
    files = {"gpt-4o.csv": judge.to_csv(index=False), "people.csv": people.to_csv(index=False)}
    assert offered(read, files, about="only one rating in “gpt-4o”")[0] == {"judge": ("gpt-4o",)}
    study = read(files, files="runs")
    assert reliability.score(study).to_dict()["pairs"][0]["items"] == 12 * 6
