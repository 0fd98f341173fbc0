"""From totals to scores, and people's own scores."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

Rule = tuple[str | float, ...]  # a row of the sheet that records how people were scored


class ScoreRow(NamedTuple):
    """What is known of someone from their total alone."""

    total: float
    theta: float
    se: float
    reported: float | None
    percentile: float


class Passing(NamedTuple):
    """At a cut score: the lowest total that passes, and how well people are classified by it."""

    total: float
    accuracy: float
    consistency: float


class FormSample(NamedTuple):
    """The totals on one form, among the people who were given it."""

    n: int
    mean: float | None
    sd: float | None
    reliability: float | None
    is_alpha: bool
    correlation: float | None  # with the total of all the scale's items


@dataclass(frozen=True, eq=False)
class PersonScores:
    """A row for each person and scale. It is the only result that holds people."""

    columns: Mapping[str, Sequence[Any]] = field(repr=False)  # a number that is missing is NaN
    method: str
    inputs: tuple[Path, ...] = field(repr=False)
    rules: Sequence[Rule] = field(default=(), repr=False)
    summary: Sequence[str] = field(default=(), repr=False)  # lines on what counted, and on the statuses and levels

    def __len__(self) -> int:
        return len(self.columns["person"])

    def __iter__(self) -> Iterator[dict[str, Any]]:
        for cells in zip(*self.columns.values(), strict=True):
            yield dict(zip(self.columns, cells, strict=True))
