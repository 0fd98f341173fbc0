"""Each format as a Writer. Its libraries load only when it is used."""

from collections.abc import Callable
from importlib import import_module

from icc_report.core.blocks import Document
from icc_report.core.hooks import Output, WriteOptions, Writer
from icc_report.formats import authorship
from icc_report.formats.word.seal import is_our_word_file


def _writer(name: str, suffix: str, module: str, recognizes: Callable[[bytes], bool]) -> Writer:
    def write(document: Document, options: WriteOptions) -> Output:
        render = getattr(import_module(f"icc_report.formats.{module}"), f"render_{name}")
        output: Output = render(document, options)
        return output

    return Writer(name, suffix, document=write, recognizes=recognizes)


WRITERS = {
    writer.name: writer
    for writer in [
        _writer("html", ".html", "html", authorship.is_our_page),
        _writer("pdf", ".pdf", "pdf.parts", authorship.is_our_pdf),
        _writer("word", ".docx", "word.document", is_our_word_file),
        _writer("json", ".json", "json", authorship.is_our_json),
        _writer("markdown", ".md", "markdown.pages", authorship.is_our_page),
        _writer("csv", ".csv", "spreadsheet", authorship.is_our_csv),
        _writer("xlsx", ".xlsx", "spreadsheet", authorship.is_our_workbook),
        _writer("text", ".txt", "plain_text", authorship.is_our_text),
    ]
}
