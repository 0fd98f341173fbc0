"""Distinguish a file of responses from a bank or a file of item parameters."""

from icc_report.core.plugins.registry import Registry
from icc_report.core.responses.source import ResponseSource
from icc_report.core.source import ImportOptions, Source
from icc_report.support.errors import IccReportError, PluginError
from icc_report.support.files import YAML_SUFFIXES
from icc_report.support.tables.read import SPREADSHEETS


def holds_responses(source: ResponseSource, registry: Registry) -> bool:
    """Return whether the file holds people's responses.

    The answer is False for a file that cannot be read at all, so that the importers of parameters report the reason.
    """
    assert source.path
    if source.path.suffix.casefold() in YAML_SUFFIXES:
        return False
    try:
        importer = registry.response_importer_for(source)
    except PluginError:
        raise
    except IccReportError:
        return False
    return importer is not None and (importer is not registry.plain_table or not _is_program_output(source, registry))


def _is_program_output(source: ResponseSource, registry: Registry) -> bool:
    """Return whether the file is recognised as item parameters that a particular IRT program wrote.

    Such a file may consist of round numbers, and so look like responses. For a CSV or TSV file or a spreadsheet, only
    the importers of plugins are tried, because the built-in ones would read every row.
    """
    assert source.path
    options = ImportOptions(sheet=source.options.sheet, encoding=source.options.encoding)
    is_a_table = source.path.suffix.casefold() in {".csv", ".tsv", *SPREADSHEETS}
    try:
        importer = registry.importer_for(Source(source.path, options, registry.models), built_in=not is_a_table)
    except PluginError:
        raise
    except IccReportError:
        return False
    return importer is not None and importer.name != "table"
