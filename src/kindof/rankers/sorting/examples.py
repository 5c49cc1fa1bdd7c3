"""What the user's examples teach about the things near them."""

import numpy as np

from kindof.core.arrays import Floats, Ints

RIDGE = 0.6
FAR = 0.4
"""An example says nothing for a thing whose cosine with it is lower."""


class Lesson:
    """Ridge regression from the places of examples to their categories, each of which has at least one."""

    def __init__(self, places: Floats, categories: Ints) -> None:
        order = np.argsort(categories, kind="stable")
        self._places, categories = places[order], categories[order]
        self._starts = np.unique(categories, return_index=True)[1]
        self._centre = self._places.mean(axis=0)
        centred = self._places - self._centre
        sums = np.add.reduceat(centred, self._starts)
        self._weights = np.linalg.solve(centred.T @ centred + RIDGE * np.eye(places.shape[1]), sums.T)

    def clues(self, places: Floats) -> dict[str, Floats]:
        """As in `Evidence`, with a row for each place."""
        nearest = np.maximum.reduceat(places @ self._places.T, self._starts, axis=1)
        return {"examples": (places - self._centre) @ self._weights, "nearest example": np.maximum(nearest - FAR, 0)}
