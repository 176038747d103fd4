"""Are these labels reliable, would a rerun give the same ones, and what should be fixed?

The names exported here are the public API; docs/python.md describes them. All submodules are internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from reliability.version import __version__

__all__ = [
    "Comparison",
    "Estimate",
    "InputError",
    "InputWarning",
    "Plan",
    "Scorecard",
    "Study",
    "__version__",
    "alpha",
    "compare",
    "plan",
    "read",
    "score",
    "xrr",
]

if TYPE_CHECKING:
    from reliability.analysis.study_plan import Plan
    from reliability.api import alpha, compare, plan, read, score, xrr
    from reliability.notices.errors import InputError, InputWarning
    from reliability.scorecard import Comparison, Scorecard
    from reliability.stats.estimate import Estimate
    from reliability.study.study import Study
else:
    # Loaded on first use, so that the command line can set its process up before NumPy starts.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        home = "notices.errors" if name.startswith("Input") else "api"
        return getattr(import_module(f"reliability.{home}"), name)

    def __dir__() -> list[str]:
        return __all__
