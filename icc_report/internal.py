"""The private names that the built-in plugins share. They are not documented, and may change in any release."""

from icc_report.analysis.long_test_flags import advice_to_check_option
from icc_report.core.blocks import Strong
from icc_report.core.evidence import ItemEvidence, ScoreBins, Suspicion
from icc_report.core.grid import Array
from icc_report.core.items import ITEM_FIELDS
from icc_report.core.keys import key_accepting, keyed_labels, normalize_answer
from icc_report.core.pass_rates import Breakdown, LevelCounts, PassRates, Regrade, RuleChange
from icc_report.core.responses.layout import ItemIndices, Layout, RowRole, TableWithLayout
from icc_report.documents.charts import item_scatter, scale_drawings
from icc_report.documents.charts.ability_axis import AbilityAxis
from icc_report.documents.report.pass_rates import share_of, who_moved
from icc_report.documents.report.statuses import STATUS_WORDS
from icc_report.documents.report.units import Units
from icc_report.irt.connected import connected_sets
from icc_report.responses import vocabulary
from icc_report.responses.layouts.header import header_row
from icc_report.responses.layouts.long import is_long_header, long_layout
from icc_report.responses.layouts.propose import propose_layout
from icc_report.responses.layouts.rows import assign_role, find_rows, without_rows
from icc_report.responses.layouts.strings import holds_answer_strings
from icc_report.responses.totals.sums import sum_of_some
from icc_report.support.questions import Reading
from icc_report.support.tables.frames import frame_of_rows
from icc_report.support.tables.read import Row

__all__ = [
    "ITEM_FIELDS",
    "STATUS_WORDS",
    "AbilityAxis",
    "Array",
    "Breakdown",
    "ItemEvidence",
    "ItemIndices",
    "Layout",
    "LevelCounts",
    "PassRates",
    "Reading",
    "Regrade",
    "Row",
    "RowRole",
    "RuleChange",
    "ScoreBins",
    "Strong",
    "Suspicion",
    "TableWithLayout",
    "Units",
    "advice_to_check_option",
    "assign_role",
    "connected_sets",
    "find_rows",
    "frame_of_rows",
    "header_row",
    "holds_answer_strings",
    "is_long_header",
    "item_scatter",
    "key_accepting",
    "keyed_labels",
    "long_layout",
    "normalize_answer",
    "propose_layout",
    "scale_drawings",
    "share_of",
    "sum_of_some",
    "vocabulary",
    "who_moved",
    "without_rows",
]
