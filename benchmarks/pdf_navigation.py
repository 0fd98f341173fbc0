"""Whether a long PDF was bound rightly."""

import subprocess
from pathlib import Path

import pikepdf


def check_navigation(path: Path, count: int) -> None:
    """Each item's bookmark and index link must lead to the page with its card, and each page have its number."""
    texts = subprocess.run(
        ["pdftotext", "-layout", path, "-"], capture_output=True, text=True, check=True
    ).stdout.split("\f")[:-1]
    with pikepdf.open(path) as pdf, pdf.open_outline() as outline:
        numbers = {page.objgen: number for number, page in enumerate(pdf.pages)}
        marks = [mark for chapter in outline.root for mark in chapter.children if mark.title.startswith("Q0")]
        links = {(link.Dest[0].objgen, int(link.Dest[3])) for page in pdf.pages for link in page.Annots}
        places = [(mark.title, mark.destination[0].objgen, int(mark.destination[3])) for mark in marks]
    # A link leads to the rule above the heading that the bookmark leads to.
    right = sum(
        name in texts[numbers[page]] and any((page, y + above) in links for above in range(12))
        for name, page, y in places
    )
    numbered = sum(f"Page {number} of {len(texts)}" in text for number, text in enumerate(texts, 1))
    print(
        f"\nPDF: {right:,} of {count:,} items have the right bookmark and link; {numbered:,} of "
        f"{len(texts):,} pages numbered."
    )
