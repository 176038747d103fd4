"""From a pilot through a queue, a second round and decisions to the exported dataset."""

import io

import pandas as pd

from tests.files import DEMOS


def test_from_a_pilot_to_the_final_labels(visit, tmp_path):
    everyone = pd.read_csv(DEMOS["headlines"].paths[0]).query("run == '1 March'").drop(columns="run")
    nth = everyone.groupby("item").cumcount()
    everyone[nth < 3].to_csv(tmp_path / "pilot.csv", index=False)
    visitor = visit()
    visitor.upload(tmp_path / "pilot.csv")
    visitor.open("Power")
    visitor.tab("The next round")
    visitor.fill("Further ratings", "120")
    visitor.shows("120 more ratings")
    queue = pd.read_csv(io.BytesIO(visitor.download("Download the queue"))).set_index("item")
    answers = everyone[(nth >= 3) & (nth < 3 + everyone["item"].map(queue["more_ratings"]))]
    answers.to_csv(tmp_path / "answers.csv", index=False)
    visitor.open("Data")
    visitor.upload(tmp_path / "answers.csv")
    visitor.shows("Later rounds add")
    visitor.click("Yes, see the scorecard")
    visitor.open("Decide")
    first = visitor.texts("heading")[0]
    with visitor.rerun():
        visitor.page.keyboard.press("2")
    visitor.shows("1 decided so far")
    visitor.click("clickbait")
    visitor.click("Undo")
    visitor.tab("In a spreadsheet")
    (tmp_path / "decided.csv").write_text("item,label\nh001,plain\nh999,plain\n")
    visitor.upload(tmp_path / "decided.csv")
    visitor.shows("line 3: The study has no item “h999”")
    final = pd.read_csv(io.BytesIO(visitor.download("Download the final labels"))).set_index("item")
    assert final["ratings"].sum() == 3 * 120 + len(answers)
    assert final.query("source == 'decision'")["label"].to_dict() == {"h001": "plain", first[6:-1]: "plain"}
