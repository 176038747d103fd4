"""Any bytes give a study, a question or a refusal. FUZZ_ROUNDS=2000 makes a long run of the same tests."""

import contextlib
import io
import json
import os
import random
import zipfile
from functools import cache
from pathlib import Path

import pandas as pd
import pytest

import reliability
from reliability.notices.errors import WhichReadingError
from reliability.storage.recipe import from_entries
from reliability.storage.saving import Originals, originals_in, to_saved_study
from tests.files import as_csv, read
from tests.fuzz.damage import damaged
from tests.reading import test_platforms as platforms
from tests.reading.exports.simulated import fixture
from tests.spans import test_reading as spans

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 8))
LONG = pd.DataFrame(
    [(run, n, system, who, (n + ord(system) + (who == "p")) % 4) for run in "ab" for n in range(3)
     for system in "xy" for who in "pq"],
    columns=["run", "input", "system", "rater", "label"],
)  # fmt: skip


@cache
def study(kind):
    if kind == "spans":
        return read(as_csv([spans.HEADER, *spans.table_rows()]))
    if kind == "systems":
        return reliability.read(LONG, system="system", input="input", level="interval")
    coded = LONG.assign(item=LONG.input, tags=[["u", "v"], ["v"], ["w"]] * 8).query("system == 'x'")
    both = reliability.read(
        coded[["run", "item", "rater", "label", "tags"]],
        question=["label", "tags"],
        in_question={"label": {"level": "nominal"}},
    )
    return both.merge_labels(["0", "1"]).with_provenance({"pay": "hourly"})


def saved(kind):
    return {"a.reliability": reliability.score(study(kind)).save()}


def merged(engine):
    stream = io.BytesIO()
    LONG.query("run == 'a' and system == 'x'").set_index(["input", "rater"]).to_excel(stream, engine=engine)
    return stream.getvalue()


FILES = {
    **{each.__name__: each for each in platforms.EXPORTS},
    **{
        f"spans of {name}": getattr(spans, name) for name in ("label_studio", "prodigy", "doccano", "argilla")
    },
    "spans in rows": lambda: as_csv([spans.HEADER, *spans.table_rows()]),
    "brat": lambda: {"brat.zip": spans.zipped(spans.brat_files())},
    "conll": lambda: {"a.conll": "token ann bo\nSt. B-LOC B-LOC\nIves I-LOC O\n\nAda B-PER S-PER\nran O O\n"},
    "flat label studio": lambda: fixture("label-studio-per-item.csv"),
    "delimited": lambda: 'Pilot\n\nitem;ann;bo;cy\n1;"1,5";2;\n2;3;3;2,5\n3;1;1;1\n',
    "json records": lambda: {"a.json": LONG.to_json(orient="records")},
    "json columns": lambda: {"a.json": LONG.to_json()},
    "zip": lambda: {"a.zip": spans.zipped({f"{run}.csv": own.to_csv() for run, own in LONG.groupby("run")})},
    "ods merges": lambda: {"a.ods": merged("odf")},
    "saved questions": lambda: saved("questions"),
    "saved spans": lambda: saved("spans"),
    "saved systems": lambda: saved("systems"),
    "format 1": lambda: {
        "a.reliability": (Path(__file__).parents[1] / "export/fixtures/format-1.reliability").read_bytes()
    },
}
BESIDE_A_STUDY = {
    "decisions": (
        "item,question,label,by,note\n0,label,2,me,\n1,tags,u + v,me,why\n",
        lambda path: reliability.score(
            reliability.read(study("questions"), decisions=path)
        ).to_final_labels(),
    ),
    "decided spans": (
        'item,label\nd0,"[[3, 6, ""PER""]]"\nd1,[]\n',
        lambda path: reliability.score(reliability.read(study("spans"), decisions=path)).to_final_labels(),
    ),
    "published": (
        "system,score\nx,1.5\ny,2\n",
        lambda path: reliability.score(study("systems"), published=path).to_json(),
    ),
    "cut-offs in toml": (
        'name = "ours"\n[alpha]\nlow = 0.6\nhigh = 0.8\n',
        lambda path: reliability.score(study("systems"), thresholds=path).save(),
    ),
    "cut-offs in json": (
        '{"name": "ours", "sd": {"low": 0.1, "high": 0.3}}',
        lambda path: reliability.score(study("systems"), thresholds=path).save(),
    ),
    "provenance": (
        '{"title": "Ours", "pay": "hourly", "runs": {"a": {"dates": "May"}}}',
        lambda path: reliability.score(study("systems").with_provenance(path)).save(),
    ),
}


def contents(kind):
    made = FILES[kind]()
    files = made if isinstance(made, dict) else {"ratings.csv": made}
    return {name: data.encode() if isinstance(data, str) else data for name, data in files.items()}


def variants(data, name):
    for seed in range(ROUNDS):
        rng, changed = random.Random(f"{name} {seed}"), data
        for _ in range(rng.choice((1, 1, 3))):
            changed = damaged(changed, rng)
        yield changed


def read_as_first_offered(files):
    """A question that still comes after four answers would never end."""
    options = {}
    for _ in range(4):
        try:
            return read(files, **options)
        except WhichReadingError as question:
            options |= question.readings[0]["keywords"]
    return read(files, **options)


def is_usable_or_refused(files):
    try:
        found = read_as_first_offered(files)
    except WhichReadingError:
        return False
    except reliability.InputError as error:
        return bool(str(error))
    again = read({"again.reliability": reliability.score(found).save()})
    alphas = [reliability.score(each).table("runs").alpha for each in (found, again)]
    return alphas[0].equals(alphas[1])


@pytest.mark.parametrize("kind", FILES)
def test_a_damaged_file(kind):
    files = contents(kind)
    read_as_first_offered(files)
    name = max(files, key=lambda name: len(files[name]))
    for data in variants(files[name], kind):
        assert is_usable_or_refused(files | {name: data})


@pytest.mark.parametrize("kind", BESIDE_A_STUDY)
def test_a_damaged_file_beside_a_study(kind, tmp_path):
    (text, use), path = BESIDE_A_STUDY[kind], tmp_path / "given"
    path.write_text(text)
    assert use(path)
    for data in variants(text.encode(), kind):
        path.write_bytes(data)
        with contextlib.suppress(reliability.InputError):
            assert use(path)


def test_damaged_original_files_are_left_aside():
    digest = "2d711642b726b04401627ca9fbac32f5c8530fb1903cc4db02258717921a4881"
    entries = {
        "files/1": {"place": 0, "name": "a.csv", "sha256": digest, "size": 1},
        "edits/2": {"place": 0, "kind": "drop_labels", "names": ["x"]},
        "options/in_file": [["a.csv:item", "id"]],
        "settings/thresholds": {"alpha": {"low": 0.5, "high": 0.7}},
        f"decisions/{json.dumps(['label', '1'])}": ["x", "me", ""],
    }
    own = study("systems")
    data = to_saved_study(own, own.settings, Originals(from_entries(entries), {digest: b"x"}))
    for changed in (data, *variants(data, "originals")):
        found = originals_in("a.reliability", changed)
        assert found.contents == {digest: b"x"} if found else changed != data


def test_a_small_ods_that_repeats_a_cell_without_end_is_refused():
    with zipfile.ZipFile(io.BytesIO(merged("odf"))) as archive:
        members = {name: archive.read(name).decode() for name in archive.namelist()}
    members["content.xml"] = (
        members["content.xml"]
        .replace("<table:table-row>", '<table:table-row table:number-rows-repeated="1000000">', 1)
        .replace("<table:table-cell ", '<table:table-cell table:number-columns-repeated="900" ', 1)
    )
    with pytest.raises(reliability.InputError, match="cells in a sheet"):
        read({"a.ods": spans.zipped(members)})
