"""What the built-in plugins import besides the public names. It is not documented, and may change in any release."""

from icc_report.core.evidence import ItemEvidence, ScaleEvidence, ScoreBins
from icc_report.core.items import ITEM_FIELDS

__all__ = ["ITEM_FIELDS", "ItemEvidence", "ScaleEvidence", "ScoreBins"]
