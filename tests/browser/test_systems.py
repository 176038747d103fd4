"""From an upload to a paper's results table."""

from playwright.sync_api import expect

from tests.files import DEMOS
from tests.results import pdf_pages


def test_an_offered_column_becomes_a_ranking_beside_published_scores(visit, tmp_path):
    (tmp_path / "paper.csv").write_text("system,score\nAlder,3.1\nElm,3.4\nFir,2.0\n")
    visitor = visit()
    visitor.upload(*DEMOS["summaries"].paths)
    visitor.click("Yes, see the scorecard")
    link = visitor.page.get_by_test_id("stTopNavLink").filter(has_text="Systems")
    expect(link).to_have_count(0)
    visitor.click("Rank the systems")
    visitor.open("Systems")
    visitor.shows("leads with")
    visitor.tab("Differences")
    visitor.shows("The chance that a rerun puts")
    visitor.tab("Reruns")
    visitor.expand("Scores of an earlier, published run")
    visitor.upload(tmp_path / "paper.csv")
    visitor.shows("Of 3 published leads")
    assert "CV*" in " ".join(pdf_pages(visitor.download("Download PDF")))
