"""What the built-in plugins import besides the public names. It is not documented, and may change in any release."""

from icc_report.core.evidence import ItemEvidence, ScaleEvidence, ScoreBins
from icc_report.core.items import ITEM_FIELDS
from icc_report.irt.connected import connected_sets
from icc_report.support.questions import Reading

__all__ = ["ITEM_FIELDS", "ItemEvidence", "Reading", "ScaleEvidence", "ScoreBins", "connected_sets"]
