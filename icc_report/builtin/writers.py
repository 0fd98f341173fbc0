"""The built-in formats. Each loads its libraries only when it is used."""

from collections.abc import Callable, Mapping
from importlib import import_module

from icc_report.analysis.results import Analysis
from icc_report.hooks import WriteOptions, Writer, hookimpl
from icc_report.render import authorship


def _writer(name: str, suffix: str, module: str, recognizes: Callable[[bytes], bool]) -> Writer:
    def write(analysis: Analysis, options: WriteOptions) -> bytes | Mapping[str, bytes]:
        render = getattr(import_module(f"icc_report.render.{module}"), f"render_{name}")
        output: bytes | Mapping[str, bytes] = render(analysis, options)
        return output

    return Writer(name, suffix, write, recognizes=recognizes)


@hookimpl
def icc_writers() -> list[Writer]:
    return [
        _writer("html", ".html", "html", authorship.is_our_page),
        _writer("pdf", ".pdf", "pdf.document", authorship.is_our_pdf),
        _writer("json", ".json", "json", authorship.is_our_json),
        _writer("markdown", ".md", "markdown.pages", authorship.is_our_page),
        _writer("csv", ".csv", "spreadsheet", authorship.is_our_csv),
        _writer("xlsx", ".xlsx", "spreadsheet", authorship.is_our_workbook),
    ]
