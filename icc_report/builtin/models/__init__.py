"""The built-in item response models."""

from icc_report import Model, hookimpl
from icc_report.builtin.models import dichotomous, polytomous


@hookimpl
def icc_models() -> list[Model]:
    """Return the built-in dichotomous and polytomous models."""
    return [*dichotomous.MODELS, *polytomous.MODELS]
