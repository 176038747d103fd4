"""Spans are a kind of label that shared code does not name."""

from importlib import import_module
from inspect import getsource, signature
from pathlib import Path

import reliability
from reliability.stats.kinds import dispatch

PACKAGE = Path(reliability.__file__).parent


def test_every_override_takes_the_arguments_of_a_function_that_allows_one():
    for path in PACKAGE.glob("spans/*/overrides.py"):
        import_module(".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts))
    assert len(dispatch._OVERRIDES) > 30
    for (usual, module), own in dispatch._OVERRIDES.items():
        assert module.split(".")[2] == usual.__module__.split(".")[1], own
        assert "@by_kind" in getsource(usual), own
        assert len(signature(own).parameters) == len(signature(usual).parameters), own
