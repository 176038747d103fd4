import json

import jsonschema
import pytest

import reliability
from reliability.export.json_result import MOST_INDENTED, as_json
from tests.cards import shared_demo
from tests.files import DEMOS, read
from tests.results import published_schema, validator


def studies():
    yield from map(shared_demo, DEMOS)
    yield (
        shared_demo("reviews")
        .exclude_raters(["crowd 9"])
        .groups_as_runs("pool")
        .with_provenance({"task": "Sentiment"})
    )
    yield (
        shared_demo("tickets")
        .merge_labels(["billing", "refund"])
        .with_provenance({"runs": {"week 1": {"pay": "hourly"}}})
    )
    yield read("item,ann,bo\n1,x,x\n2,x,x\n")
    yield read({"a.csv": "item,label\n1,x\n2,y\n", "b.csv": "item,label\n1,x\n2,x\n"}, files="runs")


def test_results_are_strict_json_that_fits_the_schema():
    jsonschema.Draft202012Validator.check_schema(published_schema())
    for study in studies():
        card = reliability.score(study, cost_per_rating=0.1, fail_under={"xrr": 0.5}, power_draws=10)
        result = json.loads(card.to_json(), parse_constant=pytest.fail)
        assert [(list(each.path), each.message[:200]) for each in validator().iter_errors(result)] == []
        assert result == card.to_dict()
    assert not validator().is_valid(result | {"runs": [{"name": "a"}]})


@pytest.mark.parametrize("repeats", [1, MOST_INDENTED])
def test_json_is_ascii_and_only_a_small_document_is_indented(repeats):
    document = {"\x001\x00": "é\x1b😀" + "x" * repeats}
    written = as_json(document)
    assert written.isascii()
    assert json.loads(written) == document
    assert written.startswith(b"{\n") == (repeats == 1)
