"""WordprocessingML's small elements. Word refuses a file whose properties are out of the schema's order."""

import re
from html import escape
from typing import NamedTuple

from icc_report.formats.html.prose import SEPARATORS

NAMESPACES = {
    "w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "r": "http://schemas.openxmlformats.org/officeDocument/2006/relationships",
    "m": "http://schemas.openxmlformats.org/officeDocument/2006/math",
    "wp": "http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing",
    "a": "http://schemas.openxmlformats.org/drawingml/2006/main",
    "pic": "http://schemas.openxmlformats.org/drawingml/2006/picture",
    "mc": "http://schemas.openxmlformats.org/markup-compatibility/2006",
    "w14": "http://schemas.microsoft.com/office/word/2010/wordml",
}
DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>'
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
CONTROL_PICTURES = 0x2400  # from here Unicode has a sign for each control character
RIGHT_TO_LEFT = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
RIGHT_TO_LEFT_PHRASE = re.compile(rf"({RIGHT_TO_LEFT}(?:[ ,.:]*{RIGHT_TO_LEFT})*)")
LINE_END = re.compile(rf"\r\n?|{SEPARATORS.pattern}")
BREAKS = {"\n": "<w:br/>", "\t": "<w:tab/>"}
POINT = 20  # in twips, the unit of all lengths here
MILLIMETRE = 56.7


class Look(NamedTuple):
    """Of a run of text."""

    style: str = ""
    bold: bool = False
    italic: bool = False
    script: str = ""  # "subscript" or "superscript"


USUAL = Look()


def legible(text: str) -> str:
    """With a visible sign for each character that XML cannot hold."""
    return NOT_IN_XML.sub(lambda found: chr(CONTROL_PICTURES + ord(found[0])) if found[0] < " " else "\ufffd", text)


def escaped(text: str) -> str:
    return escape(legible(text))


def tag(element: str, /, *children: str, **attributes: object) -> str:
    """An element of the w: namespace. Its children are XML already."""
    written = "".join(f' w:{name}="{escaped(str(value))}"' for name, value in attributes.items())
    return f"<w:{element}{written}>{''.join(children)}</w:{element}>" if children else f"<w:{element}{written}/>"


def part(root: str, *children: str) -> bytes:
    namespaces = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in NAMESPACES.items())
    return f'{DECLARATION}\n<w:{root} {namespaces} mc:Ignorable="w14">{"".join(children)}</w:{root}>'.encode()


def run(text: str, look: Look = USUAL) -> str:
    """Words that read from right to left get a run of their own, or Word would put them in the wrong order."""
    properties = tag("rStyle", val=look.style) if look.style else ""
    if look.bold:
        properties += "<w:b/>"
    if look.italic:
        properties += "<w:i/>"
    if look.script:
        properties += tag("vertAlign", val=look.script)
    phrases = RIGHT_TO_LEFT_PHRASE.split(LINE_END.sub("\n", text))
    return "".join(
        _run(words, properties + ("<w:rtl/>" if at % 2 else "")) for at, words in enumerate(phrases) if words
    )


def _run(text: str, properties: str) -> str:
    pieces = filter(None, re.split("([\n\t])", text))
    content = [BREAKS.get(piece) or f'<w:t xml:space="preserve">{escaped(piece)}</w:t>' for piece in pieces]
    return tag("r", tag("rPr", properties) if properties else "", *content)


def paragraph(content: str, style: str, *, keep: bool = False, more: str = "") -> str:
    """With `keep`, it stays on the page of what follows. `more` has properties that come later in the schema."""
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{"<w:keepNext/>" if keep else ""}{more}</w:pPr>{content}</w:p>'


def field_start(instruction: str) -> str:
    code = f'<w:instrText xml:space="preserve"> {instruction} </w:instrText>'
    return (
        tag("r", tag("fldChar", fldCharType="begin"))
        + tag("r", code)
        + tag("r", tag("fldChar", fldCharType="separate"))
    )


FIELD_END = tag("r", tag("fldChar", fldCharType="end"))


def field(instruction: str, shown: str) -> str:
    return field_start(instruction) + run(shown) + FIELD_END


def with_fields(sentence: str, **fields: str) -> str:
    """A translated sentence, with a field in the place of each {name}."""
    pieces = re.split(r"\{(\w+)\}", sentence)
    return "".join(fields[piece] if at % 2 else run(piece) for at, piece in enumerate(pieces))


def check_box() -> str:
    """One that a click ticks."""
    states = '<w14:checkedState w14:val="2612" w14:font="MS Gothic"/>'
    states += '<w14:uncheckedState w14:val="2610" w14:font="MS Gothic"/>'
    control = f'<w14:checkbox><w14:checked w14:val="0"/>{states}</w14:checkbox>'
    return tag("sdt", tag("sdtPr", control), tag("sdtContent", run("☐", Look("CheckBox"))))
