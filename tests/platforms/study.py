"""A simulated study of pictures in three rounds, and what must hold however its ratings travelled."""

import io
import random
import re
from pathlib import Path

import krippendorff
from PIL import Image
from pytest import approx

import reliability
from tests.files import read

FIXTURES = Path(__file__).with_name("fixtures")
FORMATS = {"JSON": ".json", "JSON_MIN": "-min.json", "CSV": ".csv", "TSV": ".tsv"}
ITEMS, ROUNDS, BUDGET = range(16), (1, 2, 3), 6
MOODS, FLAGS = ("calm", "tense"), ("blurred", "dark")


def picture(item):
    Image.new("L", (4, 4), item).save(stream := io.BytesIO(), "png")
    return stream.getvalue()


def number_in(path):
    return int(re.search(r"harbour-(\d+)", path)[1])


def mood(item, round_number, nth):
    """The first round is tied on two items."""
    return MOODS[(item + (round_number == 1 and nth == 1 and item in (3, 8))) % 2]


def flags(item, round_number, nth):
    chance = random.Random(f"{item} {round_number} {nth}")
    return [name for bit, name in enumerate(FLAGS) if (item >> bit & 1) != (chance.random() < 0.05)]


def queue_of(files, form):
    return reliability.score(read(files, question=["mood"]), budget=BUDGET).to_queue(form=form)


def check(files, questions=("mood", "flags")):
    """With no option, the queues' answers settle the ties and leave agreement as it was."""
    study = read(files)
    assert sorted(study.questions) == sorted(questions)
    card = reliability.score(study, budget=BUDGET)
    first = [[MOODS.index(mood(item, 1, nth)) for item in ITEMS] for nth in (0, 1)]
    (run,) = reliability.score(read(files, question=questions[:1])).to_dict()["runs"]
    assert (run["items"], run["ratings"], run["later_ratings"]) == (len(ITEMS), 2 * len(ITEMS), 2 * BUDGET)
    assert run["alpha"]["value"] == approx(krippendorff.alpha(first, level_of_measurement="nominal"))
    assert run["ties"] == 0
    assert set(study.main.records["round"].tally()) == {"1", "2", "3"}
    final = card.table("final_labels")
    assert len(final) == len(ITEMS) * len(questions)
    assert final["ratings"].sum() == 2 * (len(ITEMS) + BUDGET) * len(questions)
    queue = card.table("queue")
    assert not [name for name in queue if re.search(".(more_ratings|rated_by|queue_key)", name)]
    assert queue["queue_key"].str.startswith("round4").all()
