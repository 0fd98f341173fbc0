"""Print page numbers on the joined PDF.

The PDF is laid out in parts, and a part's page numbers are not known until all the parts are done. So all the numbers
are laid out on one extra page, and copied from there.
"""

import pikepdf
from pikepdf import Name

from icc_report.formats.pdf.marked_content import begin
from icc_report.formats.pdf.tags import Rectangle

POINTS = 0.75  # in a CSS pixel


class PageNumbers:
    """Prints each page's footer, and the page numbers in the contents and the index."""

    def __init__(self, pdf: pikepdf.Pdf) -> None:
        self.pdf = pdf
        # For each page: the operations that move to each blank, and the index of the page whose number goes there.
        self.blanks: dict[int, list[tuple[bytes, int]]] = {}

    def fill(self, page: int, blank: Rectangle, shown_page: int, content_number: int) -> None:
        """Record that the number of `shown_page` is to be printed in a blank rectangle on `page`."""
        _left, top, right, bottom = blank
        move = f"q 1 0 0 1 {right:.2f} {(top + bottom) / 2:.2f} cm ".encode()
        self.blanks.setdefault(page, []).append((move + begin(content_number), shown_page))

    def print_from(self, source: pikepdf.Page) -> None:
        """Print the footers and the recorded numbers on every page.

        `source` has one line for each page's footer, and then one line for each page's number.
        """
        fonts = {str(_font_name(name)): font for name, font in self.pdf.copy_foreign(source.obj.Resources.Font).items()}
        in_pixels = f"{POINTS} 0 0 {-POINTS} 0 {float(source.mediabox[3])} cm".encode()
        lines = _lines(source)
        footers, numbers = lines[: len(lines) // 2], lines[len(lines) // 2 :]
        for page, pdf_page in enumerate(self.pdf.pages):
            for name, font in fonts.items():
                pdf_page.obj.Resources.Font[name] = font
            filled = [b"%b %b EMC Q" % (start, numbers[shown]) for start, shown in self.blanks.get(page, ())]
            footer = b"/Artifact <</Type /Pagination /Subtype /Footer>> BDC", footers[page], b"EMC"
            pdf_page.contents_add(b"q\n", prepend=True)
            pdf_page.contents_add(b"\n".join((b"\nQ", in_pixels, *filled, *footer, b"")))


def _font_name(font: str) -> Name:
    """Return a new name for a font in which the page numbers are printed.

    A page may already use the old name for a copy of that font that has different glyphs.
    """
    return Name(f"{font}-stamp")


def _lines(pdf_page: pikepdf.Page) -> list[bytes]:
    """Return, for each line of text on the page, the operations that draw it in its colour."""
    lines: list[bytes] = []
    line: list[bytes] = []
    colour = b""
    for instruction in pikepdf.parse_content_stream(pdf_page, "rg Tm Tf TJ ET"):
        operands, operator = list(instruction.operands), instruction.operator
        if str(operator) == "Tf":
            operands[0] = _font_name(str(operands[0]))
        written = pikepdf.unparse_content_stream([(operands, operator)])
        if str(operator) == "rg":
            colour = written
        elif str(operator) == "ET":
            lines.append(b" ".join((colour, b"BT", *line, written)))
            line = []
        else:
            line.append(written)
    return lines
