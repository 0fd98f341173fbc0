"""The types for scores: the table that converts totals to scores, and the scores of individual people."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

Rule = tuple[str | float, ...]  # one row of the sheet that records how people were scored


class ScoreRow(NamedTuple):
    """One row of a scale's `score_table`, which converts a total to a score.

    - `total`: the total.
    - `theta`, `se`: the estimate of θ for a person with this total, and its standard error.
    - `reported`: that θ as a reported score, or None if the scale has no reported scores.
    - `percentile`: the percentile rank of the total in the population.
    """

    total: float
    theta: float
    se: float
    reported: float | None
    percentile: float


class Passing(NamedTuple):
    """The lowest total that reaches a cut score, and the accuracy and consistency of classifying people by it."""

    total: float
    accuracy: float
    consistency: float


class FormSample(NamedTuple):
    """The statistics of the totals on one form, among the people who were given it."""

    n: int
    mean: float | None
    sd: float | None
    reliability: float | None
    is_alpha: bool  # whether the reliability is Cronbach's alpha; otherwise it is the reliability of θ
    correlation: float | None  # with the total of all the scale's items


@dataclass(frozen=True, eq=False)
class PersonScores:
    """The result of `score`: a table of people's scores. It is the only result that holds data on individuals.

    `len` gives the number of rows, and iteration gives a dict for each row. Save it with `write_scores`.

    - `columns`: each column by its name, as a DataFrame takes them. A missing number is NaN.
    - `method`: the scoring method, such as "eap".
    - `inputs`: the files that were read, which no output may replace.
    - `rules`: the rows of the workbook's sheet that records how people were scored.
    - `summary`: lines of text that say which items counted, and how many people have each `status` (such as scored) and
      each `level` (such as pass).
    """

    columns: Mapping[str, Sequence[Any]] = field(repr=False)
    method: str
    inputs: tuple[Path, ...] = field(repr=False)
    rules: Sequence[Rule] = field(default=(), repr=False)
    summary: Sequence[str] = field(default=(), repr=False)

    def __len__(self) -> int:
        return len(self.columns["person"])

    def __iter__(self) -> Iterator[dict[str, Any]]:
        for cells in zip(*self.columns.values(), strict=True):
            yield dict(zip(self.columns, cells, strict=True))
