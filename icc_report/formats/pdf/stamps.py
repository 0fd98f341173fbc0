"""Printing page numbers on the bound pages, from one sheet on which they were all laid out."""

import pikepdf
from pikepdf import Name

from icc_report.formats.pdf.marking import begin
from icc_report.formats.pdf.tags import Rectangle

POINTS = 0.75  # in a CSS pixel


class Stamps:
    """`sheet` has a line for each page's foot, and then one for each page's number."""

    def __init__(self, book: pikepdf.Pdf, sheet: pikepdf.Page) -> None:
        self.fonts = book.copy_foreign(sheet.obj.Resources.Font)
        self.height = float(sheet.mediabox[3])
        lines = _lines(sheet)
        self.feet, self.numbers = lines[: len(lines) // 2], lines[len(lines) // 2 :]
        self.blanks: dict[int, list[bytes]] = {}

    def fill(self, page: int, blank: Rectangle, shown_page: int, mark: int) -> None:
        _left, top, right, bottom = blank
        move = f"q 1 0 0 1 {right:.2f} {(top + bottom) / 2:.2f} cm".encode()
        self.blanks.setdefault(page, []).extend((move, begin(mark), self.numbers[shown_page], b"EMC Q"))

    def print_on(self, page: int, sheet: pikepdf.Page) -> None:
        for name, font in self.fonts.items():
            sheet.obj.Resources.Font[_own(name)] = font
        in_pixels = f"{POINTS} 0 0 {-POINTS} 0 {self.height} cm".encode()
        foot = b"/Artifact <</Type /Pagination /Subtype /Footer>> BDC", self.feet[page], b"EMC"
        sheet.contents_add(b"q\n", prepend=True)
        sheet.contents_add(b"\n".join((b"\nQ", in_pixels, *self.blanks.get(page, ()), *foot, b"")))


def _own(font: str) -> Name:
    """A part has other glyphs of the same font under the same name."""
    return Name(f"{font}-stamp")


def _lines(sheet: pikepdf.Page) -> list[bytes]:
    """What draws each line of text, with its colour."""
    lines: list[bytes] = []
    line: list[bytes] = []
    colour = b""
    for instruction in pikepdf.parse_content_stream(sheet, "rg Tm Tf TJ ET"):
        operands, operator = list(instruction.operands), instruction.operator
        if str(operator) == "Tf":
            operands[0] = _own(str(operands[0]))
        written = pikepdf.unparse_content_stream([(operands, operator)])
        if str(operator) == "rg":
            colour = written
        elif str(operator) == "ET":
            lines.append(b" ".join((colour, b"BT", *line, written)))
            line = []
        else:
            line.append(written)
    return lines
