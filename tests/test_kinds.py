"""The shape of the package: kinds of label are added through the registry, and imports go one way."""

import re
from graphlib import TopologicalSorter
from inspect import isabstract

import grimp
import pytest

from reliability.analysis.kinds import Scoring
from reliability.dashboard.kinds import Pages
from reliability.presentation.kinds import Reporting, Wording
from reliability.reading.kinds import Reader
from reliability.registry import REGISTRY
from reliability.study.question import Notation
from tests.conftest import ROOT

PARTS = {
    "notation": Notation,
    "reader": Reader,
    "scoring": Scoring,
    "wording": Wording,
    "report": Reporting,
    "pages": Pages,
}


def test_no_import_leads_in_a_circle():
    """Imports inside functions, and those only for types, count too."""
    graph = grimp.build_graph("reliability", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports)


@pytest.mark.parametrize("level", REGISTRY)
def test_a_kind_has_all_that_the_layers_ask_of_it(level):
    code = REGISTRY[level]
    for name, protocol in PARTS.items():
        if (part := getattr(code, name)()) is not None:
            asked = [each for each in vars(protocol) if not each.startswith("_")]
            assert [each for each in asked if not callable(getattr(part, each, None))] == []
    assert not isabstract(code.scoring().run)
    assert not isabstract(code.scoring().pair)


def test_the_files_that_the_architecture_names_exist():
    named = re.findall(r"`([\w/]+(?:\.py|\.json|/))`", (ROOT / "docs/architecture.md").read_text())
    examples = {"reliability/angles.py", "kind.py"}
    missing = [
        each for each in named if not (ROOT / each).exists() and not (ROOT / "reliability" / each).exists()
    ]
    assert set(missing) == examples
