"""An output replaces only an earlier output of its kind in which nobody's work would be lost."""

import io
import json
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import reliability
from reliability.cli.score import OUTPUTS
from reliability.dashboard.exports import saved_study
from tests.files import ratings
from tests.workspace.tabs import sheet, tab, upload

pytestmark = pytest.mark.filterwarnings("ignore::reliability.InputWarning")
EVERY_OUTPUT = [part for kind in OUTPUTS for part in (f"--{kind.replace('_', '-')}", kind)]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    for week in (1, 2):
        Path(f"week{week}.csv").write_bytes(sheet(week, items=30))
    Path("decided.csv").write_text("item,label\ni1,cat\n")


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def is_refused(cli, *words):
    before, result = files(), cli(*words)
    return result.exit_code == 2 and "--overwrite" in result.stderr and files() == before


def test_untouched_outputs_are_replaced_and_changed_ones_are_kept(cli):
    assert cli("score", "week1.csv", *EVERY_OUTPUT).exit_code == 0
    first = files()
    assert cli("score", "week1.csv", "week2.csv", *EVERY_OUTPUT).exit_code == 0
    assert all(first[kind] != Path(kind).read_bytes() for kind in OUTPUTS)
    for kind in OUTPUTS.keys() - {"save"}:
        Path(kind).write_bytes(first[kind] + b"a remark\n")
    before, result = files(), cli("score", "week1.csv", *EVERY_OUTPUT)
    assert (result.exit_code, result.stderr.count("--overwrite"), files()) == (2, len(OUTPUTS), before)
    assert cli("score", "week1.csv", *EVERY_OUTPUT, "--overwrite").exit_code == 0
    assert files() == first


@pytest.mark.parametrize("flag", ["--json", "--methods", "--xlsx", "--queue", "--final-labels", "--save"])
def test_no_output_replaces_ratings_a_study_or_another_kind(flag, cli):
    cli("score", "week2.csv", "--save", "study", "--latex", "table")
    for name in ("week1.csv", "week2.csv", "study", "table"):
        assert is_refused(cli, "score", "week1.csv", flag, name), name


def test_a_forgotten_name_costs_no_study_and_no_other_output(cli):
    for week in (1, 2):
        cli("score", f"week{week}.csv", "--save", f"week{week}.reliability")
    weeks = ("week1.reliability", "week2.reliability")
    assert cli("compare", *weeks, "--json", "all.json").exit_code == 0
    assert is_refused(cli, "compare", "--json", "all.json", "--pdf", *weeks)
    assert is_refused(cli, "score", "--save", *weeks)
    assert is_refused(cli, "score", *weeks, "--json", "all.json")
    assert cli("compare", weeks[0], "--json", "all.json").exit_code == 0
    assert cli("compare", "--overwrite", "--json", *weeks).exit_code == 0
    assert len(json.loads(Path(weeks[0]).read_text())["studies"]) == 1


@pytest.mark.parametrize("flag", ["--queue", "--final-labels"])
def test_one_cell_that_was_typed_over_keeps_the_file(flag, cli):
    command = ("score", "week1.csv", "--budget", 9, flag, "out.csv")
    cli(*command)
    written = Path("out.csv").read_bytes()
    Path("out.csv").write_bytes(written.replace(b"\ni", b"\nk", 1))
    assert Path("out.csv").read_bytes() != written
    assert is_refused(cli, *command)


def test_a_workbook_that_was_typed_into_is_kept(cli):
    cli("score", "week1.csv", "--xlsx", "out.xlsx")
    book = openpyxl.load_workbook("out.xlsx")
    book.active["H1"] = "a remark"
    book.save("out.xlsx")
    assert is_refused(cli, "score", "week1.csv", "--xlsx", "out.xlsx")


def test_final_labels_do_not_lose_their_decisions(cli):
    command = ("score", "week1.csv", "--final-labels", "out.csv")
    cli(*command, "--decisions", "decided.csv")
    assert is_refused(cli, *command)
    Path("decided.csv").write_text("item,label\ni1,bird\n")
    assert cli(*command, "--decisions", "decided.csv").exit_code == 0


def test_the_same_command_can_be_repeated_where_nothing_can_be_noted(cli, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(Path("week1.csv").resolve()))
    assert [cli("score", "week1.csv", "--json", "out").exit_code for _ in range(2)] == [0, 0]
    assert is_refused(cli, "score", "week2.csv", "--json", "out")


def test_two_outputs_never_share_a_file(cli):
    assert cli("score", "week1.csv", "--json", "out", "--latex", "out", "--overwrite").exit_code == 2
    assert not Path("out").exists()


@pytest.mark.parametrize("method", [*(f"to_{kind}" for kind in OUTPUTS if kind != "save"), "save"])
def test_the_library_follows_the_same_rule(method):
    write, before = getattr(reliability.score("week1.csv"), method), files()
    with pytest.raises(reliability.InputError, match="overwrite=True"):
        write("week1.csv")
    assert files() == before
    content = write("week1.csv", overwrite=True)
    assert Path("week1.csv").read_bytes() == (content.encode() if isinstance(content, str) else content)


def test_the_library_and_the_command_know_each_other_s_outputs(cli):
    cli("compare", "week1.csv", "--json", "out")
    comparison = reliability.compare(["week2.csv"])
    assert comparison.to_json("out") == Path("out").read_text()
    with pytest.raises(reliability.InputError, match="overwrite=True"):
        comparison.to_pdf("out")


def test_the_library_keeps_an_earlier_output_that_it_has_read():
    reliability.score(["week1.csv", "week2.csv"]).to_final_labels("final.csv")
    study = reliability.read("final.csv", item="item", rater="run", label="label")
    with pytest.raises(reliability.InputError, match="ratings that were read"):
        reliability.score(study).to_final_labels("final.csv")


@pytest.mark.parametrize(
    ("work", "lost"),
    [
        (["week2.csv"], "ratings"),
        (["--drop-label", "bird"], "edits"),
        (["--decisions", "decided.csv"], "decisions"),
        (["--title", "Pets"], "a description"),
        (["--thresholds", "krippendorff"], "options"),
        (["--rename", "cat=puss"], "options"),
    ],
)
def test_a_saved_study_is_replaced_only_by_one_that_holds_all_of_it(work, lost, cli):
    assert cli("score", "week1.csv", "--seed", 4, "--save", "s").exit_code == 0
    assert cli("score", "week1.csv", *work, "--save", "s").exit_code == 0
    before, result = files(), cli("score", "week1.csv", "--save", "s")
    assert (result.exit_code, files()) == (2, before)
    assert f"holds {lost} that this study lacks" in result.stderr


def test_a_saved_study_may_grow_but_not_shrink(cli):
    cli("score", "week1.csv", "--save", "s", "--title", "Pets", "--target", 0.9)
    Path("week1.csv").write_bytes(sheet(1, items=31))
    assert cli("score", "week1.csv", "--save", "s", "--title", "Pets", "--target", 0.7).exit_code == 0
    revised = ("--title", "Animals", "--target", 0.8, "--drop-label", "bird")
    assert cli("score", "s", "week2.csv", *revised, "--save", "s").exit_code == 0
    assert reliability.read("s").run_names == ["week1", "week2"]
    assert is_refused(cli, "score", "s", "--skip-run", "week1", "--save", "s")


def test_a_study_of_a_data_frame_is_not_replaced_by_another():
    first, second = (reliability.score(pd.read_csv(f"week{week}.csv")) for week in (1, 2))
    first.save("s")
    with pytest.raises(reliability.InputError, match="holds ratings"):
        second.save("s")


def with_originals(name="week1"):
    dataset = upload(tab(None), **{name: Path(f"{name}.csv").read_bytes()})
    dataset.choose(rename_run=((name, f"pilot {name}"),))
    dataset.describe(f"pilot {name}", "pay", "hourly")
    Path(f"{name}.reliability").write_bytes(saved_study(dataset, with_originals=True))
    return f"{name}.reliability"


def originals_of(path):
    archive = zipfile.ZipFile(io.BytesIO(Path(path).read_bytes()))
    return {archive.read(name) for name in archive.namelist()} & set(files().values())


def test_saving_again_keeps_the_originals_with_the_later_work(cli):
    path = with_originals()
    work = ("--drop-label", "bird", "--decisions", "decided.csv", "--title", "Pets", "--target", 0.9)
    assert cli("score", path, *work, "--save", path).exit_code == 0
    assert cli("score", path, "--rename", "dog=hound", "--save", "renamed.reliability").exit_code == 0
    for name in (path, "renamed.reliability"):
        space, saved = tab(None), reliability.read(name)
        opened = upload(space, **{name: Path(name).read_bytes()})
        assert (space.remarks, [file.name for file in opened.files]) == ([], ["week1.csv"])
        assert ratings(opened.study) == ratings(saved)
        assert (opened.study.decisions, opened.settings) == (saved.decisions, saved.settings)
        assert opened.study.provenance == saved.provenance
        assert (saved.title, saved.provenance.runs) == ("Pets", {"pilot week1": {"pay": "hourly"}})


def test_originals_outlast_added_runs_and_other_studies(cli):
    first, second = with_originals("week1"), with_originals("week2")
    one, other = (Path(f"week{week}.csv").read_bytes() for week in (1, 2))
    reliability.score(reliability.read([first, "week2.csv"])).save("added")
    reliability.score(reliability.read([first, second]).drop_labels("bird").undo()).save("joined")
    assert (originals_of("added"), originals_of("joined")) == ({one}, {one, other})
    assert "original files" in cli("score", "week1.csv", "--save", first).stderr
    assert originals_of(first) == {one}
