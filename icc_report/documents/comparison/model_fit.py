"""Compare the fit of two calibrations of the same responses."""

from collections.abc import Mapping
from typing import Any

from icc_report.analysis.comparison.compare import Comparison
from icc_report.core.blocks import Block, Paragraph, Table
from icc_report.support.language import _, sentences

FIGURES = ("log_likelihood", "parameters", "aic", "bic")
ABOUT_EQUAL = 2  # a difference in AIC or BIC up to this size favours neither fit


def shared_fit(comparison: Comparison) -> dict[str, dict[str, Any]] | None:
    """Return the fit statistics of the old and the new bank, or None if they cannot be compared.

    Likelihoods of different responses cannot be compared. Equal values of AIC mean that one bank is an edited copy of
    the other, so that there is only one fit.
    """
    old, new = comparison.old.calibration, comparison.new.calibration
    if not all(name in each for name in (*FIGURES, "data") for each in (old, new)):
        return None
    if old["data"] != new["data"] or old["aic"] == new["aic"]:
        return None
    return {"old": _figures(old), "new": _figures(new)}


def _figures(calibration: Mapping[str, object]) -> dict[str, object]:
    return {name: calibration[name] for name in FIGURES}


def model_fit(comparison: Comparison) -> list[Block]:
    """Return the chapter that says which fit AIC and BIC prefer, or nothing if the fits cannot be compared."""
    fit = shared_fit(comparison)
    if fit is None:
        return []
    gains = [fit["old"][name] - fit["new"][name] for name in ("aic", "bic")]
    if min(gains) > ABOUT_EQUAL:
        verdict = _("AIC and BIC both prefer the new fit.")
    elif max(gains) < -ABOUT_EQUAL:
        verdict = _("AIC and BIC both prefer the old fit.")
    else:
        verdict = _("AIC and BIC do not agree that either fit is better, so the simpler one will do.")
    parts = [_("Both banks were estimated from the same responses."), verdict, _("A lower AIC or BIC is better.")]
    if any(each.calibration.get("priors") for each in (comparison.old, comparison.new)):
        parts.append(_("Because priors were used, these figures are only a rough guide."))
    rows = [[_("Old"), *fit["old"].values()], [_("New"), *fit["new"].values()]]
    head = [_("Fit"), _("Log likelihood"), _("Parameters"), "AIC", "BIC"]
    return [Paragraph(sentences(parts)), Table(head, rows, digits=1)]
