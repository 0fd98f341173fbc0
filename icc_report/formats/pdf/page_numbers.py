"""Printing page numbers on the bound pages, from one sheet on which they were all laid out."""

import pikepdf
from pikepdf import Name

from icc_report.formats.pdf.marked_content import begin
from icc_report.formats.pdf.tags import Rectangle

POINTS = 0.75  # in a CSS pixel


class Stamps:
    def __init__(self, book: pikepdf.Pdf) -> None:
        self.book = book
        self.blanks: dict[int, list[tuple[bytes, int]]] = {}  # by page: what leads to each, and the page that it shows

    def fill(self, page: int, blank: Rectangle, shown_page: int, mark: int) -> None:
        _left, top, right, bottom = blank
        move = f"q 1 0 0 1 {right:.2f} {(top + bottom) / 2:.2f} cm ".encode()
        self.blanks.setdefault(page, []).append((move + begin(mark), shown_page))

    def print_from(self, source: pikepdf.Page) -> None:
        """Print on every page. `source` has a line for each page's foot, and then one for each page's number."""
        fonts = {str(_own(name)): font for name, font in self.book.copy_foreign(source.obj.Resources.Font).items()}
        in_pixels = f"{POINTS} 0 0 {-POINTS} 0 {float(source.mediabox[3])} cm".encode()
        lines = _lines(source)
        feet, numbers = lines[: len(lines) // 2], lines[len(lines) // 2 :]
        for page, sheet in enumerate(self.book.pages):
            for name, font in fonts.items():
                sheet.obj.Resources.Font[name] = font
            filled = [b"%b %b EMC Q" % (start, numbers[shown]) for start, shown in self.blanks.get(page, ())]
            foot = b"/Artifact <</Type /Pagination /Subtype /Footer>> BDC", feet[page], b"EMC"
            sheet.contents_add(b"q\n", prepend=True)
            sheet.contents_add(b"\n".join((b"\nQ", in_pixels, *filled, *foot, b"")))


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
