"""What kind of thing is this? The WordNet category that people would name.

>>> import kindof
>>> kindof.rank("rattler").answer
'snake'
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from kindof.core.errors import KindofError
from kindof.core.version import __version__

if TYPE_CHECKING:
    from kindof.answers.results import Answer
    from kindof.api.answers import label, rank
    from kindof.api.categories import cluster, utility
    from kindof.api.evaluation import evaluate
    from kindof.api.fitting import fit
    from kindof.api.groups import group
    from kindof.features.base import feature
    from kindof.rankers.base import Candidate
    from kindof.rankers.estimator import ranker

__all__ = [
    "Answer",
    "Candidate",
    "KindofError",
    "__version__",
    "cluster",
    "evaluate",
    "feature",
    "fit",
    "group",
    "label",
    "rank",
    "ranker",
    "utility",
]
# Loaded on first use, so that one answer does not wait for pandas.
_HOMES = {
    "Answer": "answers.results",
    "Candidate": "rankers.base",
    "cluster": "api.categories",
    "evaluate": "api.evaluation",
    "feature": "features.base",
    "fit": "api.fitting",
    "group": "api.groups",
    "label": "api.answers",
    "rank": "api.answers",
    "ranker": "rankers.estimator",
    "utility": "api.categories",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'kindof' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"kindof.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
