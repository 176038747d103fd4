"""Plans for a study that has no ratings yet."""

import json
from dataclasses import asdict

import pytest
from click.testing import CliRunner
from pytest import approx
from scipy.stats import norm

import reliability
from benchmarks.planning import success
from reliability.analysis import study_plan
from reliability.analysis.study_plan import Aim
from reliability.cli import commands
from tests.analysis.test_corrected_values import long


@pytest.mark.parametrize("fixed", [False, True])
def test_studies_of_the_planned_size_succeed_as_promised(fixed):
    aim = Aim(0.7, 0.5, ("0.7", "0.3"), fixed_raters=fixed)
    size = study_plan.plan(aim)
    assert size.power >= 0.8
    assert success(aim, size, 600, varied=not fixed) == approx(size.power, abs=0.05)


def test_a_large_plan_for_two_raters_follows_the_variance_of_kappa():
    # Bloch and Kraemer's variance for two equally common labels is (1 - kappa²) / n.
    needed = (norm.ppf(0.975) * (1 - 0.57**2) ** 0.5 + norm.ppf(0.8) * (1 - 0.6**2) ** 0.5) ** 2 / 0.03**2
    found = reliability.plan(expect=0.6, show=0.57, ratings_per_item=2, fixed_raters=True)
    assert found.items == approx(needed, rel=0.08)


def test_more_raters_need_fewer_items_but_never_fewer_than_a_fixed_team():
    best, plans = study_plan.trade_off(Aim())
    items = [each.items for each in plans]
    assert best in plans[1:-1]
    assert items == sorted(items, reverse=True)
    assert items[-1] > reliability.plan(fixed_raters=True).items


def test_the_command_gives_the_plan_of_the_library():
    args = ["plan", "--shares", "80%,20%", "--cost-per-rating", "0.5"]
    found = reliability.plan(shares=[0.8, 0.2], cost_per_rating=0.5)
    assert json.loads(CliRunner().invoke(commands, [*args, "--json", "-"]).stdout) == asdict(found)
    assert (found.ratings, found.cost) == (3 * found.items, 1.5 * found.items)
    assert f"{found.items:,} items and {found.raters} raters" in CliRunner().invoke(commands, args).stdout


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"expect": 0.6}, "Lower the bar"),
        ({"expect": 0.6671}, "would take more than"),
        ({"shares": [1]}, "numbers above 0"),
        ({"shares": ["a", "b"]}, "numbers above 0"),
        ({"shares": [0.5, 0.2]}, "add up to 0.7"),
        ({"ratings_per_item": 1}, "whole number from 2"),
    ],
)
def test_an_aim_that_cannot_be_planned_says_why(options, words):
    with pytest.raises(reliability.InputError, match=words):
        reliability.plan(**options)


@pytest.mark.filterwarnings("ignore::reliability.InputWarning")
def test_a_pilot_fills_in_the_aim_and_an_easier_bar_takes_fewer_repeats():
    pilot = reliability.score(reliability.read(long(a=["xxx", "xxx", "xxy", "yyy"] * 25)))._analysis.runs[0]
    known = study_plan.of_pilot(pilot)
    assert (known["expect"], known["shares"], known["ratings_per_item"]) == (0.63, ("0.667", "0.333"), 3)
    easy, middling, hard = (
        study_plan.repeats_needed(Aim(**known | {"show": bar}), pilot) for bar in (0, 0.35, 0.6)
    )
    assert easy[0] < middling[0] < hard[0]
    assert hard[1] < 0.8 <= middling[1]
