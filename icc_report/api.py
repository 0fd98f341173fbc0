"""The public names. Import them from `icc_report`, which re-exports them."""

from icc_report.analysis.analyze import analyze
from icc_report.analysis.calibration.calibrate import calibrate
from icc_report.analysis.comparison.compare import Comparison, compare
from icc_report.analysis.linking.link import Linking, link
from icc_report.analysis.scores.score import score
from icc_report.bank.json_schema import json_schema
from icc_report.bank.read import load_bank, make_bank
from icc_report.bank.write import write_bank
from icc_report.core.bank import Bank
from icc_report.core.blocks import (
    Block,
    Chapter,
    Chart,
    Document,
    Formula,
    Heading,
    Html,
    Link,
    Number,
    Paragraph,
    Picture,
    Prose,
    Strong,
    Table,
    Topic,
    plain_text,
)
from icc_report.core.decisions import Decision
from icc_report.core.evidence import Evidence
from icc_report.core.grid import Array
from icc_report.core.item_results import Finding, ItemAnalysis, Trait, Unestimated
from icc_report.core.items import Item
from icc_report.core.plugins.hooks import (
    Cutoffs,
    Estimation,
    Flag,
    Imported,
    Importer,
    Interpreter,
    Lines,
    Model,
    Parameter,
    ResponseImporter,
    Section,
    Statistic,
    Verdict,
    WriteOptions,
    Writer,
    hookimpl,
)
from icc_report.core.plugins.registry import Registry
from icc_report.core.responses.data import ResponseData
from icc_report.core.responses.exports import Export, ItemColumn
from icc_report.core.responses.options import Responses
from icc_report.core.responses.sample import ItemSample, Sample
from icc_report.core.responses.source import ResponseSource
from icc_report.core.results import Analysis
from icc_report.core.scale_results import ScaleAnalysis
from icc_report.core.scales import Population, Scale
from icc_report.core.scores import PersonScores
from icc_report.core.source import ImportOptions, Source
from icc_report.formats.data.person_scores import write_scores
from icc_report.formats.figures.plotting import plot, write_figure
from icc_report.formats.html import notebook  # noqa: F401 (it lets results display themselves)
from icc_report.formats.output import write_comparison, write_linking, write_report
from icc_report.irt.model_checks import check_model
from icc_report.responses.read import read_responses
from icc_report.support.errors import BankError, IccReportError, PluginError, Problem
from icc_report.support.language import _ as gettext
from icc_report.support.questions import Question, QuestionError

__all__ = [
    "Analysis",
    "Array",
    "Bank",
    "BankError",
    "Block",
    "Chapter",
    "Chart",
    "Comparison",
    "Cutoffs",
    "Decision",
    "Document",
    "Estimation",
    "Evidence",
    "Export",
    "Finding",
    "Flag",
    "Formula",
    "Heading",
    "Html",
    "IccReportError",
    "ImportOptions",
    "Imported",
    "Importer",
    "Interpreter",
    "Item",
    "ItemAnalysis",
    "ItemColumn",
    "ItemSample",
    "Lines",
    "Link",
    "Linking",
    "Model",
    "Number",
    "Paragraph",
    "Parameter",
    "PersonScores",
    "Picture",
    "PluginError",
    "Population",
    "Problem",
    "Prose",
    "Question",
    "QuestionError",
    "Registry",
    "ResponseData",
    "ResponseImporter",
    "ResponseSource",
    "Responses",
    "Sample",
    "Scale",
    "ScaleAnalysis",
    "Section",
    "Source",
    "Statistic",
    "Strong",
    "Table",
    "Topic",
    "Trait",
    "Unestimated",
    "Verdict",
    "WriteOptions",
    "Writer",
    "analyze",
    "calibrate",
    "check_model",
    "compare",
    "gettext",
    "hookimpl",
    "json_schema",
    "link",
    "load_bank",
    "make_bank",
    "plain_text",
    "plot",
    "read_responses",
    "score",
    "write_bank",
    "write_comparison",
    "write_figure",
    "write_linking",
    "write_report",
    "write_scores",
]
