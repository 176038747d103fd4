"""Cohen's kappa and percent agreement, which two raters get without asking."""

import pandas as pd
import pytest
from click.testing import CliRunner
from sklearn.metrics import cohen_kappa_score

import reliability
from reliability.cli import commands

FIRST, SECOND = [1, 1, 2, 2, 3, 3, 1, 2, 3, 1] * 3, [1, 2, 2, 1, 3, 1, 1, 2, 3, 1] * 3
SHEET = pd.DataFrame({"item": range(30), "rater1": FIRST, "rater2": SECOND})
KAPPA = f"{cohen_kappa_score(FIRST, SECOND):.2f}"


@pytest.mark.parametrize("level", ["nominal", "ordinal"])
def test_the_terminal_and_the_methods_give_both(level, tmp_path):
    SHEET.to_csv(tmp_path / "x.csv", index=False)
    printed = CliRunner().invoke(commands, ["score", str(tmp_path / "x.csv"), "--level", level]).stdout
    assert f"Cohen’s kappa {KAPPA}" in printed
    assert "Percent agreement 70%" in printed
    methods = reliability.score(reliability.read(SHEET, level=level)).to_methods()
    assert f"Cohen’s kappa, unweighted, was {KAPPA}" in methods
    assert "Percent agreement was 70%" in methods
    quadratic = f"quadratic weights, was {cohen_kappa_score(FIRST, SECOND, weights='quadratic'):.2f}"
    assert (quadratic in methods) == (level == "ordinal")


def test_three_raters_get_no_kappa():
    study = reliability.read(SHEET.assign(rater3=FIRST[::-1]), level="nominal")
    assert "kappa" not in reliability.score(study).to_methods()
