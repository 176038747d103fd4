"""The statistics of spans, against NLTK, the definitions, and the same tokens scored one by one."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.metrics.agreement import AnnotationTask
from pytest import approx
from sklearn.metrics import cohen_kappa_score

import reliability
from reliability.spans.stats.corpus import units_by_text
from tests.spans.made import as_frame, as_multilabel, card_of, mean_f1, random_study, unit_labels


def masi(a, b):
    """With exact thirds, which NLTK's own rounds."""
    if a == b:
        return 0
    return 1 - len(a & b) / len(a | b) * (2 / 3 if a <= b or b <= a else 1 / 3)


def tokens(text):
    return [text[start:end] for start, end in next(units_by_text([text], "tokens"))]


@given(st.lists(st.text("ab_1é ,.\n\r\t😀-Жب", max_size=20), min_size=1, max_size=4))
def test_tokens_are_words_and_single_signs(texts):
    expected = [[each.span() for each in re.finditer(r"\w+|[^\w\s]", text)] for text in texts]
    assert list(units_by_text(texts, "tokens")) == expected


def test_marks_stay_on_their_letter_and_unspaced_scripts_go_by_character():
    assert tokens("cafe\u0301s हिन्दी ❤\ufe0f!") == ["cafe\u0301s", "हिन्दी", "❤\ufe0f", "!"]
    assert tokens("東京でAI ที่นี่ 서울에") == ["東", "京", "で", "AI", "ที่", "นี่", "서울에"]


@pytest.mark.parametrize(("unit", "pattern"), [("tokens", r"\w+|[^\w\s]"), ("characters", r"\S")])
@pytest.mark.parametrize("seed", range(3))
def test_alpha_is_that_of_nltk(seed, unit, pattern):
    ratings, texts = random_study(seed)
    units = unit_labels(ratings, texts, pattern)
    units = units[units.duplicated("item", keep=False)]
    task = AnnotationTask(list(zip(units["rater"], units["item"], units["label"], strict=True)), masi)
    assert card_of(ratings, texts, unit=unit).table("runs")["alpha"][0] == approx(task.alpha())


@pytest.mark.parametrize("seed", range(2))
def test_values_are_those_of_the_tokens_as_items(seed):
    ratings, texts = random_study(seed, runs=2)
    ours, plain = card_of(ratings, texts), as_multilabel(unit_labels(ratings, texts))
    for name, columns in {
        "runs": "alpha variability_mean variability_sd",
        "categories": "share alpha label_sd",
        "pairs": "xrr normalized_xrr ground_truth alpha_change",
        "category_pairs": "xrr normalized_xrr ground_truth",
        "raters": "rater_agreement alpha_without",
    }.items():
        own, theirs = (card.table(name)[columns.split()].to_numpy(float) for card in (ours, plain))
        assert own == approx(theirs, nan_ok=True), name


def test_the_jackknife_leaves_out_whole_documents():
    ratings, texts = random_study(5, runs=2)
    pair = card_of(ratings, texts)._analysis.pairs[0]
    agreement, (first, second) = pair.scored.agreement, pair.panels
    within, counted = agreement.alpha_terms(first)
    across, _ = agreement.xrr_terms(first, second, agreement.corpus.between(first, second))
    without = [
        card_of({key: spans for key, spans in ratings.items() if key[1] != gone}, texts)._analysis
        for gone in texts
    ]
    assert within.values_without == approx(np.array([each.runs[0].alpha.value for each in without])[counted])
    assert across.values_without == approx([each.pairs[0].replication.xrr.value for each in without])


def test_longer_documents_of_the_same_kind_do_not_narrow_an_interval():
    ratings, texts = random_study(1, runs=2, documents=30)
    longer = {
        key: {(start + shift, end + shift, label) for start, end, label in spans for shift in shifts}
        for key, spans in ratings.items()
        for shifts in [[nth * (len(texts[key[1]]) + 1) for nth in range(9)]]
    }
    once, repeated = (
        card_of(ratings, texts),
        card_of(longer, {key: f"{text} " * 9 for key, text in texts.items()}),
    )
    for name in ("span_runs", "span_labels", "span_raters", "pairs", "category_pairs"):
        a, b = (card.table(name).filter(regex="_low|_high").to_numpy(float) for card in (once, repeated))
        assert a == approx(b, abs=0.01, nan_ok=True), name


def test_unmarked_text_flatters_neither_variability_nor_stability():
    ratings, texts = random_study(2, runs=2)
    short, long = (
        card_of(ratings, {key: text + " and" * n for key, text in texts.items()}) for n in (20, 500)
    )
    assert long.table("runs")["variability_mean"].tolist() == approx(
        short.table("runs")["variability_mean"].tolist()
    )
    assert long.table("pairs")["spearman"][0] == approx(short.table("pairs")["spearman"][0])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("exact", [True, False])
def test_f1s_follow_the_definition(seed, exact):
    ratings, texts = random_study(seed)
    card, column = card_of(ratings, texts), "exact_f1" if exact else "overlap_f1"

    def rows(name):
        return card.table(name).replace({np.nan: None}).to_dict("records")

    assert rows("span_runs")[0][column] == approx(mean_f1(ratings, exact=exact))
    for row in rows("span_labels"):
        own = {key: {span for span in spans if span[2] == row["label"]} for key, spans in ratings.items()}
        assert row[column] == approx(mean_f1(own, exact=exact))
    for row in rows("span_raters"):
        assert row[column] == approx(
            mean_f1(ratings, exact=exact, keep=lambda pair, row=row: row["rater"] in pair)
        )
    for row in rows("span_rater_pairs"):
        assert row[column] == approx(
            mean_f1(ratings, exact=exact, keep=(row["rater"], row["other_rater"]).__eq__)
        )
    for row in rows("span_documents"):
        own = {key: spans for key, spans in ratings.items() if key[1] == row["item"]}
        assert row[column] == approx(mean_f1(own, exact=exact))


def test_the_order_of_rows_changes_nothing():
    frame = as_frame(*random_study(3, runs=2))
    a, b = (
        reliability.score(reliability.read(each)).to_dict()
        for each in (frame, frame.sample(frac=1, random_state=0))
    )
    assert (a["runs"], a["pairs"]) == (b["runs"], b["pairs"])


def test_disagreement_is_split_by_its_kind():
    text = "The Bank of England met Paris Hilton in Rome"
    ann = {(4, 19, "ORG"), (12, 19, "LOC"), (24, 36, "PER"), (40, 44, "LOC")}
    bo = {(0, 19, "ORG"), (24, 29, "LOC"), (40, 44, "LOC")}
    card = card_of({("run", "d", "ann"): ann, ("run", "d", "bo"): bo}, {"d": text})
    assert {
        each["label"]: each["disagreement"] for each in card.to_dict()["runs"][0]["spans"]["categories"]
    } == {
        "LOC": {"same": 2, "boundary": 0, "label": 1, "missed": 1},
        "ORG": {"same": 0, "boundary": 2, "label": 0, "missed": 0},
        "PER": {"same": 0, "boundary": 0, "label": 1, "missed": 0},
    }


def test_the_power_curve_draws_whole_ratings():
    ratings, texts = random_study(4, documents=12)
    ratings = {
        (run, document, f"r0{n}"): ratings.get((run, document, f"r0{n}"), set())
        for run, document, _ in ratings
        for n in range(4)
    }
    card = card_of(ratings, texts)
    without = card.table("raters")["alpha_without"]
    point = card.table("power_curve").set_index("raters").loc[3]
    assert point["mean_alpha"] == approx(without.mean(), abs=without.std() / 3)
    assert point["alpha_sd"] == approx(without.std(ddof=0), rel=0.25)


def test_the_published_f1s(public_data):
    spans = reliability.score(reliability.read(public_data / "spans/brat.zip")).to_dict()["runs"][0]["spans"]
    assert spans["exact_f1"]["value"] == approx(0.890, abs=5e-4)
    assert [each["exact_f1"]["value"] for each in spans["categories"]] == approx(
        [0.819, 0.84, 0.906, 0.938], abs=6e-4
    )


@pytest.mark.parametrize("seed", range(3))
def test_two_raters_kappas_are_those_of_scikit_learn_on_the_tokens(seed):
    ratings, texts = random_study(seed, raters=2)
    card = card_of(ratings, texts)
    run = card.to_dict()["runs"][0]
    sets = unit_labels(ratings, texts).pivot(index="item", columns="rater", values="label").dropna()
    tasks = [(run["coefficients"], sets.map(lambda labels: "".join(sorted(labels))))]
    tasks += [
        (own, sets.map(lambda labels, own=own: own["label"] in labels)) for own in run["spans"]["categories"]
    ]
    for found, task in tasks:
        kappa = cohen_kappa_score(task["r00"], task["r01"])
        assert found["cohen_kappa"]["value"] == approx(kappa)
        assert found["percent_agreement"]["value"] == approx((task["r00"] == task["r01"]).mean())
        assert f"{kappa:z.2f} " in card.to_methods()
