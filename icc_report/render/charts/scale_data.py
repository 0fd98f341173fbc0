"""The few arrays that a scale's charts are drawn from."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from icc_report.analysis.results import Analysis, ScaleAnalysis
from icc_report.bank.types import Scale
from icc_report.irt.batch import Array
from icc_report.responses.sample import ScaleEvidence


class ScaleData(NamedTuple):
    scale: Scale
    theta: Array
    information: Array
    standard_error: Array
    expected_score: Array | None
    maximum_score: int
    precise: tuple[tuple[float, float], ...]
    ids: list[str]
    difficulty: Array  # standardized; NaN where the item has none
    discrimination: Array  # standardized; NaN where the item has none, or the model fixes it
    to_review: NDArray[np.bool_]
    bands: Mapping[str, Mapping[str, float]]
    evidence: ScaleEvidence | None


def scale_data(result: ScaleAnalysis, analysis: Analysis) -> ScaleData:
    traits = [item.traits for item in result.items]
    return ScaleData(
        result.scale,
        result.theta,
        result.information,
        result.standard_error,
        result.expected_score,
        result.maximum_score,
        result.precise,
        ids=[item.item.id for item in result.items],
        difficulty=np.array([b.standardized if b else np.nan for _, b, _ in traits]),
        discrimination=np.array([a.standardized if a and not a.assumed else np.nan for a, _, _ in traits]),
        to_review=np.array([item.needs_review for item in result.items]),
        bands={name: cutoffs.bands for name, cutoffs in analysis.cutoffs.items()},
        evidence=result.evidence,
    )
