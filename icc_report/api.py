"""The public API, which `icc_report` re-exports."""

from icc_report.analysis.analyze import analyze
from icc_report.analysis.compare import Comparison, compare
from icc_report.analysis.results import Analysis, ItemAnalysis, ScaleAnalysis
from icc_report.bank.json_schema import json_schema
from icc_report.bank.read import load_bank, make_bank
from icc_report.bank.source import ImportOptions, Source
from icc_report.bank.types import Bank, Item, Population, Scale
from icc_report.bank.write import write_bank
from icc_report.errors import BankError, IccReportError, PluginError, Problem, Question, QuestionError
from icc_report.hooks import (
    Cutoffs,
    Estimation,
    Flag,
    Imported,
    Importer,
    Interpreter,
    Model,
    Parameter,
    Section,
    Verdict,
    WriteOptions,
    Writer,
    hookimpl,
)
from icc_report.irt.batch import Array
from icc_report.irt.checks import check_model
from icc_report.irt.traits import Trait
from icc_report.language import _ as gettext
from icc_report.registry import Registry
from icc_report.render.output import plot, write_comparison, write_figure, write_report
from icc_report.responses.calibrate import calibrate
from icc_report.responses.source import Responses

__all__ = [
    "Analysis",
    "Array",
    "Bank",
    "BankError",
    "Comparison",
    "Cutoffs",
    "Estimation",
    "Flag",
    "IccReportError",
    "ImportOptions",
    "Imported",
    "Importer",
    "Interpreter",
    "Item",
    "ItemAnalysis",
    "Model",
    "Parameter",
    "PluginError",
    "Population",
    "Problem",
    "Question",
    "QuestionError",
    "Registry",
    "Responses",
    "Scale",
    "ScaleAnalysis",
    "Section",
    "Source",
    "Trait",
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
    "load_bank",
    "make_bank",
    "plot",
    "write_bank",
    "write_comparison",
    "write_figure",
    "write_report",
]
