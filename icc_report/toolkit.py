"""Public helpers for writing plugins: translation, printing numbers, charts, statistics and tables."""

from icc_report.core.charting import colour, theta_axis
from icc_report.core.evidence import (
    ENOUGH_TO_JUDGE,
    OMITTED,
    OTHER,
    ChiSquare,
    DependentPair,
    Dimensions,
    Frequency,
    ObservedPoint,
    OpposedSets,
    OptionEvidence,
    Twins,
)
from icc_report.core.grid import BIN_EDGES, CHART_REACH, MIDDLE, TABLE, normal_weights
from icc_report.core.groups import Dif, Group, GroupComparison, GroupPoint, Groups
from icc_report.core.item_results import Z_95
from icc_report.core.items import ItemId
from icc_report.core.plugins.hooks import CURVE, Level
from icc_report.core.printing import category_names, compact, information_label, information_unit, standard_error
from icc_report.core.responses.data import NO_GROUP, NOT_GIVEN, Grouping
from icc_report.core.scores import ScoreRow
from icc_report.documents.cards.card import item_link
from icc_report.documents.report.scale_words import (
    describe_precision,
    describe_quality,
    describe_sample,
    describe_weakness,
    scale_title,
)
from icc_report.formats.output import chart_image
from icc_report.formats.writers import WRITERS
from icc_report.irt.abilities import Abilities, eap, maximum_likelihood, posterior_of
from icc_report.irt.batch import expected_score
from icc_report.irt.directions import directions, standardized_scores
from icc_report.irt.search import find_root
from icc_report.irt.summed_scores import summed_score_tables
from icc_report.support import limits
from icc_report.support.errors import quoted, some, suggest
from icc_report.support.labels import short_labels
from icc_report.support.language import (
    N_,
    _,
    brief,
    decimal,
    listing,
    ngettext,
    p_value,
    percent,
    rounded,
    sentences,
    some_of,
)
from icc_report.support.processes.workers import in_a_worker
from icc_report.support.progress import track
from icc_report.support.tables.cells import ABSENT, Cells, Mask, Places, identities
from icc_report.support.tables.frames import Frame, refuse_too_many
from icc_report.support.tables.long_tables import spread_long
from icc_report.support.tables.read import (
    HEADER_DEPTH,
    MISSING,
    SPREADSHEETS,
    SUMMARY,
    Row,
    padded,
    unguarded,
    whole_numbers,
)
from icc_report.support.tables.related import are_related
from icc_report.support.tables.spreadsheets import as_text
from icc_report.support.tables.unsupported import SPSS, STATA
from icc_report.support.text import fold, to_number

__all__ = [
    "ABSENT",
    "BIN_EDGES",
    "CHART_REACH",
    "CURVE",
    "ENOUGH_TO_JUDGE",
    "HEADER_DEPTH",
    "MIDDLE",
    "MISSING",
    "NOT_GIVEN",
    "NO_GROUP",
    "N_",
    "OMITTED",
    "OTHER",
    "SPREADSHEETS",
    "SPSS",
    "STATA",
    "SUMMARY",
    "TABLE",
    "WRITERS",
    "Z_95",
    "Abilities",
    "Cells",
    "ChiSquare",
    "DependentPair",
    "Dif",
    "Dimensions",
    "Frame",
    "Frequency",
    "Group",
    "GroupComparison",
    "GroupPoint",
    "Grouping",
    "Groups",
    "ItemId",
    "Level",
    "Mask",
    "ObservedPoint",
    "OpposedSets",
    "OptionEvidence",
    "Places",
    "Row",
    "ScoreRow",
    "Twins",
    "_",
    "are_related",
    "as_text",
    "brief",
    "category_names",
    "chart_image",
    "colour",
    "compact",
    "decimal",
    "describe_precision",
    "describe_quality",
    "describe_sample",
    "describe_weakness",
    "directions",
    "eap",
    "expected_score",
    "find_root",
    "fold",
    "identities",
    "in_a_worker",
    "information_label",
    "information_unit",
    "item_link",
    "limits",
    "listing",
    "maximum_likelihood",
    "ngettext",
    "normal_weights",
    "p_value",
    "padded",
    "percent",
    "posterior_of",
    "quoted",
    "refuse_too_many",
    "rounded",
    "scale_title",
    "sentences",
    "short_labels",
    "some",
    "some_of",
    "spread_long",
    "standard_error",
    "standardized_scores",
    "suggest",
    "summed_score_tables",
    "theta_axis",
    "to_number",
    "track",
    "unguarded",
    "whole_numbers",
]
