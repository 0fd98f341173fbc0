"""A PDF draws the right letters, whatever fonts are installed. Its text can be right while its drawing is wrong."""

import os
import re
import subprocess
from collections import defaultdict
from io import BytesIO
from pathlib import Path

import pikepdf
import pytest
from fontTools.pens.recordingPen import DecomposingRecordingPen
from fontTools.ttLib import TTFont
from helpers import COMMAND, save

FONTS = Path("/usr/share/fonts/truetype")
VERSIONS = [FONTS / "liberation", FONTS / "liberation2"]
ONLY_IN_VERSION_2 = "ơ ư ǎ ɛ ŋ ə ∆ ⅓"


def outline(glyphs, name):
    pen = DecomposingRecordingPen(glyphs)
    glyphs[name].draw(pen)
    return pen.value


def drawn_in(path):
    """Yield each character of a PDF, with the outline that is drawn for it."""
    with pikepdf.open(path) as pdf:
        for font in {font.objgen: font for page in pdf.pages for font in page.Resources.Font.values()}.values():
            embedded = TTFont(BytesIO(font.DescendantFonts[0].FontDescriptor.FontFile2.read_bytes()))
            names, glyphs = embedded.getGlyphOrder(), embedded.getGlyphSet()
            for glyph, code in re.findall(r"<(\w+)> <(\w{4})>", font.ToUnicode.read_bytes().decode())[1:]:
                number = int(glyph, 16)
                yield chr(int(code, 16)), outline(glyphs, names[number]) if number < len(names) else None


def installed_outlines(folders, characters):
    found = defaultdict(list)
    for path in (path for folder in folders for path in folder.glob("*Sans*.ttf")):
        font = TTFont(path)
        names, glyphs = font.getBestCmap(), font.getGlyphSet()
        for character in characters:
            if ord(character) in names:
                found[character].append(outline(glyphs, names[ord(character)]))
    return found


@pytest.mark.skipif(not all(map(Path.exists, VERSIONS)), reason="needs fonts-liberation and fonts-liberation2")
def test_two_versions_of_a_family_each_draw_their_own_glyphs(tmp_path):
    folders = [*VERSIONS, FONTS / "dejavu"]
    listed = "".join(f"<dir>{folder}</dir>" for folder in folders)
    save("fonts.conf", f"<fontconfig>{listed}<cachedir>{tmp_path}</cachedir></fontconfig>")
    save("bank.yaml", f"items: [{{id: Q1, a: 1, b: 0, stem: 'S‑X² {ONLY_IN_VERSION_2}'}}]")
    environment = os.environ | {"FONTCONFIG_FILE": str(tmp_path / "fonts.conf")}
    subprocess.run([COMMAND, "build", "bank.yaml", "-o", "report.pdf"], env=environment, check=True)

    drawn = [(character, shape) for character, shape in drawn_in("report.pdf") if not character.isspace()]
    right = installed_outlines(folders, {character for character, _ in drawn} | {"\N{HYPHEN}"})
    right["‑"] += right["\N{HYPHEN}"]  # which stands in for it in a font that lacks it
    assert set("S‑X²ơɛ") <= {character for character, _ in drawn}
    assert [character for character, shape in drawn if shape not in right[character]] == []
