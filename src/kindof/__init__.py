"""What kind of thing is this? The WordNet category that people would name.

>>> import kindof
>>> kindof.rank("rattler").answer
'snake'
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from kindof.errors import KindofError
from kindof.version import __version__

if TYPE_CHECKING:
    from kindof.answers.api import label, rank
    from kindof.answers.results import Answer, Candidate
    from kindof.categories.api import group, utility
    from kindof.evaluation.api import evaluate
    from kindof.extractors.base import feature

__all__ = [
    "Answer",
    "Candidate",
    "KindofError",
    "__version__",
    "evaluate",
    "feature",
    "group",
    "label",
    "rank",
    "utility",
]
# Loaded on first use, so that one answer does not wait for pandas.
_HOMES = {
    "Answer": "answers.results",
    "Candidate": "answers.results",
    "evaluate": "evaluation.api",
    "feature": "extractors.base",
    "group": "categories.api",
    "label": "answers.api",
    "rank": "answers.api",
    "utility": "categories.api",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'kindof' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"kindof.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
