"""Responses, once they are read and keyed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.int8]  # NOT_GIVEN, or from 0 up
Mask = NDArray[np.bool_]

NOT_GIVEN = -1


class Choices(NamedTuple):
    labels: list[str]
    right: list[bool]
    chosen: Scores  # into `labels`

    def among(self, people: Mask) -> "Choices":
        return self._replace(chosen=self.chosen[people])


@dataclass(frozen=True)
class ResponseData:
    scores: Mapping[str, Scores]
    choices: Mapping[str, Choices]
    lowest: int
    notes: Sequence[str]
