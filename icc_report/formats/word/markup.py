"""Build the basic elements of Word's XML. Word refuses a file whose properties are not in the schema's order."""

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
POINT = 20  # in twips, Word's unit of length, which all lengths here use
MILLIMETRE = 56.7


class RunFormat(NamedTuple):
    """The formatting of a run, which is Word's term for a piece of text with one format."""

    style: str = ""
    bold: bool = False
    italic: bool = False
    script: str = ""  # "subscript" or "superscript"


PLAIN = RunFormat()


def xml_safe(text: str) -> str:
    """Return the text with a visible symbol in place of each character that XML cannot hold."""
    return NOT_IN_XML.sub(lambda found: chr(CONTROL_PICTURES + ord(found[0])) if found[0] < " " else "\ufffd", text)


def escaped(text: str) -> str:
    """Return the text escaped for use in XML."""
    return escape(xml_safe(text))


def tag(element: str, /, *children: str, **attributes: object) -> str:
    """Return an element in the w: namespace. Its children are already XML."""
    written = "".join(f' w:{name}="{escaped(str(value))}"' for name, value in attributes.items())
    return f"<w:{element}{written}>{''.join(children)}</w:{element}>" if children else f"<w:{element}{written}/>"


def part(root: str, *children: str) -> bytes:
    """Return a whole XML part of the file, with its declaration and namespaces."""
    namespaces = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in NAMESPACES.items())
    return f'{DECLARATION}\n<w:{root} {namespaces} mc:Ignorable="w14">{"".join(children)}</w:{root}>'.encode()


def run(text: str, run_format: RunFormat = PLAIN) -> str:
    """Return the XML of text as Word's runs, which are pieces of text with one format.

    A right-to-left phrase gets its own run. Otherwise Word would put its words in the wrong order.
    """
    properties = tag("rStyle", val=run_format.style) if run_format.style else ""
    if run_format.bold:
        properties += "<w:b/>"
    if run_format.italic:
        properties += "<w:i/>"
    if run_format.script:
        properties += tag("vertAlign", val=run_format.script)
    phrases = RIGHT_TO_LEFT_PHRASE.split(LINE_END.sub("\n", text))
    return "".join(
        _run(words, properties + ("<w:rtl/>" if index % 2 else "")) for index, words in enumerate(phrases) if words
    )


def _run(text: str, properties: str) -> str:
    pieces = filter(None, re.split("([\n\t])", text))
    content = [BREAKS.get(piece) or f'<w:t xml:space="preserve">{escaped(piece)}</w:t>' for piece in pieces]
    return tag("r", tag("rPr", properties) if properties else "", *content)


def paragraph(content: str, style: str, *, keep: bool = False, more: str = "") -> str:
    """Return a paragraph in a named style.

    With `keep`, it stays on the same page as the next paragraph. `more` is the XML of further paragraph properties,
    which must be ones that Word's schema lists after keepNext.
    """
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{"<w:keepNext/>" if keep else ""}{more}</w:pPr>{content}</w:p>'


def field_start(instruction: str) -> str:
    """Return the runs that begin a field. The field's text and FIELD_END must follow."""
    code = f'<w:instrText xml:space="preserve"> {instruction} </w:instrText>'
    return (
        tag("r", tag("fldChar", fldCharType="begin"))
        + tag("r", code)
        + tag("r", tag("fldChar", fldCharType="separate"))
    )


FIELD_END = tag("r", tag("fldChar", fldCharType="end"))


def field(instruction: str, shown: str) -> str:
    """Return a Word field: text that Word computes, such as a page number. It shows `shown` until Word updates it."""
    return field_start(instruction) + run(shown) + FIELD_END


def with_fields(sentence: str, **fields: str) -> str:
    """Return a translated sentence as runs, with a field in place of each {name}."""
    pieces = re.split(r"\{(\w+)\}", sentence)
    return "".join(fields[piece] if index % 2 else run(piece) for index, piece in enumerate(pieces))


def check_box() -> str:
    """Return a check box that the reader can tick with a click."""
    states = '<w14:checkedState w14:val="2612" w14:font="MS Gothic"/>'
    states += '<w14:uncheckedState w14:val="2610" w14:font="MS Gothic"/>'
    control = f'<w14:checkbox><w14:checked w14:val="0"/>{states}</w14:checkbox>'
    return tag("sdt", tag("sdtPr", control), tag("sdtContent", run("☐", RunFormat("CheckBox"))))
