"""The built-in item response models."""

from icc_report.builtin.models import dichotomous, polytomous
from icc_report.hooks import Model, hookimpl


@hookimpl
def icc_models() -> list[Model]:
    return [*dichotomous.MODELS, *polytomous.MODELS]
