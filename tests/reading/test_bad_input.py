import contextlib
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import reliability
from tests.files import DEMOS, as_csv
from tests.files import literally as read
from tests.reading.test_round_trips import WRITERS, frame_of

CELLS = st.sampled_from(
    [
        "",
        " ",
        "a",
        "b",
        "A",
        "1",
        "2",
        "1.5",
        "1,5",
        "-1",
        "NA",
        "inf",
        "1e999",
        "[]",
        '["a"]',
        "a|b",
        "{}",
        "\n",
    ]
)
HEADERS = st.sampled_from(
    ["item", "rater", "label", "run", "count", "text", "id", "", "x", "gold", "seconds"]
)


def scored_or_refused(files, **options):
    with contextlib.suppress(reliability.InputError):
        study = read(files, **options)
        assert '"format": 1' in reliability.score(study, power_draws=10).to_json()


@settings(max_examples=300)
@given(st.binary(max_size=200), st.sampled_from([*WRITERS, "csv", "reliability"]))
def test_arbitrary_bytes(data, suffix):
    scored_or_refused({f"file.{suffix}": data})


@settings(max_examples=400)
@given(
    st.integers(1, 5).flatmap(
        lambda width: st.tuples(
            st.lists(HEADERS, min_size=width, max_size=width),
            st.lists(st.lists(CELLS, min_size=width, max_size=width), min_size=1, max_size=8),
        )
    ),
    st.sampled_from([None, None, "nominal", "ordinal", "interval", "ratio", "multilabel"]),
    st.sampled_from([None, None, "long", "wide", "by-rater", "counts", "lists"]),
)
def test_arbitrary_tables(table, level, layout):
    scored_or_refused(as_csv([table[0], *table[1]]), level=level, layout=layout, duplicates="first")


@pytest.mark.parametrize("suffix", [*WRITERS, "reliability"])
def test_damaged_files(suffix):
    frame, rng = frame_of(0), random.Random(0)
    whole = WRITERS[suffix](frame) if suffix in WRITERS else reliability.score(reliability.read(frame)).save()
    whole = whole.encode() if isinstance(whole, str) else whole
    for _ in range(60):
        at = rng.randrange(len(whole))
        damaged = rng.choice((whole[:at], whole[:at] + rng.randbytes(4) + whole[at + 4 :]))
        scored_or_refused({f"file.{suffix}": damaged})


BAD_FILES = {
    "empty.csv": (b"", "empty"),
    "header.csv": (b"item,rater,label\n", "no rows"),
    "picture.csv": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "picture"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_gets_one_message_on_the_command_line(name, cli, tmp_path):
    data, cause = BAD_FILES[name]
    (tmp_path / name).write_bytes(data)
    result = cli("score", tmp_path / name)
    assert (result.exit_code, result.stdout) == (2, "")
    (message,) = result.stderr.splitlines()
    assert name in message
    assert cause in message.replace(name, "")


def test_a_wrong_column_is_answered_with_the_right_one(cli):
    result = cli("score", *DEMOS["headlines"].paths, "--label", "lable")
    assert result.exit_code == 2
    (message,) = result.stderr.splitlines()
    assert "“lable”" in message
    assert "Did you mean “label”?" in message


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"label": "text"}, "label"),
        ({"run": "item", "item": "text"}, "run"),
        ({"level": "interval", "label": "label"}, "--order"),
    ],
)
def test_a_column_in_the_wrong_role_is_explained(options, words):
    rows = [[f"i{n // 3}", f"r{n % 3}", "ab"[n % 2], f"free text number {n}"] for n in range(900)]
    with pytest.raises(reliability.InputError, match=words):
        read(as_csv([["item", "rater", "label", "text"], *rows]), **options)


RECORDS = '[{"item":1,"rater":"a","label":"x"},\n{"item":1,"rater":"b","label":"x"}]\n'


@pytest.mark.parametrize("name", ["ratings.json", "ratings.txt"])
@pytest.mark.parametrize("comment", ["// export", "# export", "/* an\nexport */"])
def test_json_under_a_comment_is_not_taken_for_a_table(name, comment):
    with pytest.raises(reliability.InputError, match=r"line 1: this is not valid JSON \(A comment"):
        read({name: f"{comment}\n{RECORDS}"})


@pytest.mark.parametrize("words", ["Here are the labels:\n", "ratings = "])
def test_json_after_other_words_is_not_taken_for_a_table(words):
    with pytest.raises(reliability.InputError, match="line 1: this is not valid JSON"):
        read({"ratings.json": words + RECORDS})


def test_a_header_that_starts_like_a_comment_is_a_header():
    rows = "tags,item,rater\n[],1,a\n[],1,b\nx|y,2,a\nx,2,b\ny,3,a\ny,3,b\n"
    marked, plain = (reliability.score(read(text)).to_dict()["runs"][0] for text in (f"#{rows}", rows))
    assert (marked["items"], marked["alpha"]) == (3, plain["alpha"])


def test_an_empty_label_column_is_named():
    with pytest.raises(reliability.InputError, match="an empty column “label”"):
        read("item,rater,label\n1,a,\n1,b,\n2,a,\n2,b,\n")


def test_colour_codes_make_no_new_label():
    card = reliability.score(read("item,rater,label\n1,a,\x1b[31mx\x1b[0m\n1,b,x\n2,a,y\n2,b,y\n"))
    assert card.to_dict()["runs"][0]["alpha"]["value"] == 1
