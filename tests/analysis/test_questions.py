"""A study of several questions gives what each would give alone."""

import io
import json
import re

import openpyxl
import pandas as pd
import pytest

import reliability
from tests.cards import scored_demo
from tests.files import DEMOS, demo
from tests.results import numbers, pdf_pages

(ARTICLES,) = DEMOS["articles"].paths
QUESTIONS = ["topic", "tone", "quotes a source"]


@pytest.fixture(scope="module")
def card():
    return scored_demo("articles")


@pytest.mark.parametrize("name", QUESTIONS)
def test_a_question_scores_as_its_own_file_would(card, name):
    alone = reliability.score(reliability.read(pd.read_csv(ARTICLES)[["run", "article", "coder", name]]))
    expected = alone.to_dict()
    (entry,) = [each for each in card.to_dict()["questions"] if each["name"] == name]
    assert numbers(card.question(name).to_dict()) == numbers(expected)
    assert [run["alpha"] for run in entry["runs"]] == [run["alpha"] for run in expected["runs"]]
    assert (entry["scorecard"], entry["pairs"]) == (expected["scorecard"], expected["pairs"])


def test_the_top_level_is_the_first_question_asked_for(card):
    chosen = reliability.score(demo("articles", question=["tone", "topic"])).to_dict()
    assert (card.to_dict()["question"], chosen["question"]) == ("topic", "tone")
    assert numbers(chosen) == numbers(card.question("tone").to_dict())


def test_the_overview_puts_the_weakest_first_and_finds_the_careless_coder(card):
    page, table = card.to_html(sections="none").partition("</head>")[2], card.table("questions")
    assert re.findall("<tr><td>(.*?)</td>", page.partition("</table>")[0]) == [
        "tone",
        "quotes a source",
        "topic",
    ]
    assert f"lowest alpha is {table['alpha'].min():.2f}" in page
    assert len(table) == 6
    assert card.table("raters_across_questions").query("out_of_line")["rater"].tolist() == ["coder 3"]
    assert "in several questions: “coder 3”" in card.to_html(sections="raters", show_raters=True)


@pytest.mark.parametrize(
    ("gate", "status"),
    [
        ("alpha=0.5", 0),
        ("topic:alpha=0.5", 0),
        ("tone:alpha=0.5", 1),
        ("all:alpha=0.5", 1),
        ("ton:alpha=0", 2),
    ],
)
def test_gates_test_the_questions_that_they_name(cli, gate, status):
    assert cli("score", ARTICLES, "--fail-under", gate, "--json", "-").exit_code == status


def test_an_edit_changes_and_names_its_own_question_alone(card, cli):
    result = cli("score", ARTICLES, "--merge-labels", "tone:critical,mixed=harsh", "--json", "-")
    edited, before = json.loads(result.stdout), card.to_dict()["questions"]
    assert [old == new for old, new in zip(before, edited["questions"], strict=True)] == [True, False, True]
    assert edited["edits"][0]["question"] == "tone"
    assert "In “tone”, merged" in result.stderr
    with pytest.raises(reliability.InputError, match="“tone”, name that question"):
        card.study.merge_labels(["critical", "mixed"])


def test_a_rater_leaves_every_question_or_one(card):
    def raters(study):
        return reliability.score(study).table("questions").query("run == 'pilot'")["raters"].tolist()

    assert raters(card.study.exclude_raters(["coder 3"])) == [3, 3, 3]
    assert raters(card.study.exclude_raters(["coder 3"], question="tone")) == [4, 3, 4]


def test_every_export_gives_every_question_by_name(card):
    book = openpyxl.load_workbook(io.BytesIO(card.to_xlsx()))
    rows = [
        [f"{cell:.2f}" if isinstance(cell, float) else cell for cell in row] for row in book["runs"].values
    ]
    texts = [card.to_html(), card.to_methods(), card.to_markdown(), card.to_latex(), str(rows)]
    for text in [*texts, " ".join(pdf_pages(card.to_pdf()))]:
        for name, alpha in card.table("questions")[["question", "alpha"]].values:
            assert name in text
            assert f"{alpha:.2f}" in text
