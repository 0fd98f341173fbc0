"""Word's named styles, in the theme's colours. A reader who changes a style changes the whole document."""

from typing import NamedTuple

from icc_report.formats.templating.theme import Theme, families_in, load_theme
from icc_report.formats.word.markup import POINT, part, tag

# Word takes one font where CSS takes a list, and the reader's machine must have it.
FONT, CHINESE_FONT, CODE_FONT = "Arial", "Microsoft YaHei", "Courier New"
BODY_SIZE, TABLE_SIZE, SMALL_SIZE = 9.5, 8.5, 7.5  # points
LINE_SPACING = 264  # in 240ths of a line
CELL_MARGIN = 3 * POINT
INDENT = 14 * POINT
BULLETS = 1  # the id of their numbering
BUILT_IN = {
    *("Normal", "Title", "Subtitle", "heading 1", "heading 2", "Body Text", "List Bullet", "List Number", "Quote"),
    *("caption", "TOC Heading", "toc 1", "header", "footer", "Strong", "Emphasis", "Hyperlink"),
}


class Style(NamedTuple):
    """A paragraph or character style. Lengths are in points, and colours are names in the theme."""

    name: str
    based_on: str = "Normal"
    size: float | None = None
    colour: str = ""
    bold: bool = False
    italic: bool = False
    font: str = ""
    space: tuple[float, float] | None = None  # before and after
    keep: bool = False  # with the next paragraph
    bulleted: bool = False
    border: tuple[str, float, str] | None = None  # its side, width and colour
    fill: str = ""
    indent: float = 0
    align: str = ""
    level: int | None = None  # in the outline


PARAGRAPHS = {
    "Normal": Style("Normal", "", colour="ink"),
    "BodyText": Style("Body Text", space=(0, 6)),
    "Title": Style("Title", size=24, bold=True, space=(0, 12), keep=True),
    "Subtitle": Style("Subtitle", size=10, colour="accent", bold=True, space=(0, 4), keep=True),
    "Heading1": Style("heading 1", size=15, colour="accent", bold=True, space=(20, 7), keep=True, level=0),
    "Heading2": Style(
        "heading 2", size=11.5, bold=True, space=(12, 3), keep=True, border=("top", 0.5, "guide"), level=1
    ),
    "Lead": Style("Lead", "BodyText", size=11),
    "Note": Style("Note", "BodyText", size=9, space=(0, 4)),
    "Alert": Style("Alert", "Flag", border=("left", 2.25, "review"), fill="review-panel"),
    "ListBullet": Style("List Bullet", space=(0, 3), bulleted=True),
    "ListNumber": Style("List Number", space=(0, 3)),
    "Quote": Style("Quote", "BodyText", colour="muted", border=("left", 1.5, "rule"), indent=12),
    "CodeBlock": Style("Code Block", "BodyText", size=TABLE_SIZE, font=CODE_FONT, fill="panel"),
    "Caption": Style("caption", size=TABLE_SIZE, colour="muted", space=(2, 10)),
    "TableCaption": Style("Table Caption", "Caption", space=(8, 2), keep=True),
    "Figure": Style("Figure", space=(4, 2)),
    "Equation": Style("Equation", space=(0, 8)),
    "TableText": Style("Table Text", size=TABLE_SIZE, space=(2, 2)),
    "TableNumber": Style("Table Number", "TableText", size=TABLE_SIZE, align="right"),
    "TableRemark": Style("Table Remark", "TableText", size=TABLE_SIZE, indent=10),  # words after a column of numbers
    "SmallTableText": Style("Small Table Text", "TableText", size=SMALL_SIZE, space=(1, 1)),
    "SmallTableNumber": Style("Small Table Number", "SmallTableText", size=SMALL_SIZE, align="right"),
    "SmallTableRemark": Style("Small Table Remark", "SmallTableText", size=SMALL_SIZE, indent=4),
    "TableEnd": Style("Table End", size=1, space=(0, 8)),
    "CellEnd": Style("Cell End", size=1, space=(0, 3)),
    "KeyLabel": Style("Key Label", size=SMALL_SIZE, colour="muted", space=(6, 0), keep=True),
    "KeyFigure": Style("Key Figure", size=16, bold=True, space=(0, 5)),
    "KeyText": Style("Chart Key", size=8, space=(2, 2), keep=True),
    "Flag": Style("Flag", "Note", space=(3, 4), border=("left", 2.25, "guide"), fill="panel", indent=7),
    "CardLabel": Style("Card Label", size=8, colour="muted", space=(0, 3)),
    "Option": Style("Option", space=(0, 2), indent=7),
    "CardText": Style("Card Text", space=(0, 3)),
    "CardPoint": Style("Card Point", size=8, colour="muted", space=(0, 2), indent=7),
    "CardDetail": Style("Card Detail", size=8, space=(0, 3)),
    "Decision": Style("Decision", size=TABLE_SIZE, colour="muted", space=(4, 0)),
    "TOCHeading": Style("TOC Heading", size=11.5, bold=True, space=(10, 4), keep=True),
    "TOC1": Style("toc 1", space=(0, 3)),
    "Header": Style("header", size=SMALL_SIZE, colour="muted"),
    "Footer": Style("footer", size=SMALL_SIZE, colour="muted", align="right"),
}
CHARACTERS = {
    "Strong": Style("Strong", "", bold=True),
    "Emphasis": Style("Emphasis", "", italic=True),
    "Hyperlink": Style("Hyperlink", "", colour="accent"),
    "Code": Style("Code", "", font=CODE_FONT),
    "AlertTitle": Style("Alert Title", "", colour="review", bold=True),
    "CaptionTitle": Style("Caption Title", "", colour="ink", bold=True),
    "ColumnTitle": Style("Column Title", "", colour="muted", bold=True),
    "Key": Style("Key", "", colour="key", bold=True),
    "CheckBox": Style("Check Box", "", font="MS Gothic"),
}


def fonts(theme: Theme) -> tuple[str, str]:
    """Return the fonts for Latin letters and for Chinese.

    They are the first fonts in the user's CSS variables --font and --fallback-fonts. If the user has not set a
    variable, Arial or Microsoft YaHei is used instead.
    """
    defaults = load_theme()

    def chosen(variable: str, usual: str) -> str:
        return usual if theme[variable] == defaults[variable] else families_in(theme[variable])[0]

    return chosen("font", FONT), chosen("fallback-fonts", CHINESE_FONT)


def fonts_part(theme: Theme) -> bytes:
    """Return the font table, which names a substitute for each font in case the reader's computer lacks it."""
    latin, chinese = fonts(theme)
    others = {latin: "Helvetica", chinese: "PingFang SC"}
    entries = [
        tag("font", tag("altName", val=other), tag("family", val="swiss"), name=name) for name, other in others.items()
    ]
    return part("fonts", *entries)


def styles_part(theme: Theme, language: str) -> bytes:
    """Return the part that defines all the styles.

    In a Chinese document, Latin text is declared as English. Otherwise Word would break its words anywhere.
    """
    latin, chinese = fonts(theme)
    text = tag(
        "rPr",
        tag("rFonts", ascii=latin, hAnsi=latin, eastAsia=chinese, cs=latin),
        _size(BODY_SIZE),
        tag("lang", val="en" if language.startswith("zh") else language, eastAsia="zh-CN"),
    )
    lines = tag("pPr", tag("widowControl"), tag("spacing", after=0, line=LINE_SPACING, lineRule="auto"))
    return part(
        "styles",
        tag("docDefaults", tag("rPrDefault", text), tag("pPrDefault", lines)),
        *(_style("paragraph", key, style, theme) for key, style in PARAGRAPHS.items()),
        *(_style("character", key, style, theme) for key, style in CHARACTERS.items()),
        *_table_styles(theme),
    )


def _colour(theme: Theme, name: str) -> str:
    return theme[name][1:7].upper()  # without the # before it, or an opacity after it


def _size(points: float) -> str:
    return tag("sz", val=round(2 * points)) + tag("szCs", val=round(2 * points))


def _border(theme: Theme, side: str, width: float, colour: str, space: int = 0) -> str:
    return tag(side, val="single", sz=round(8 * width), space=space, color=_colour(theme, colour))


def _style(kind: str, key: str, style: Style, theme: Theme) -> str:
    attributes: dict[str, object] = {"type": kind, "styleId": key}
    if key == "Normal":
        attributes["default"] = 1
    if style.name not in BUILT_IN:
        attributes["customStyle"] = 1
    return tag(
        "style",
        tag("name", val=style.name),
        tag("basedOn", val=style.based_on) if style.based_on else "",
        tag("next", val="BodyText") if style.keep else "",
        tag("qFormat"),
        tag("pPr", *_paragraph_properties(style, theme)) if kind == "paragraph" else "",
        tag("rPr", *_run_properties(style, theme)),
        **attributes,
    )


def _paragraph_properties(style: Style, theme: Theme) -> list[str]:
    properties = []
    if style.keep:
        properties += [tag("keepNext"), tag("keepLines")]
    if style.bulleted:
        properties.append(tag("numPr", tag("numId", val=BULLETS)))
    if style.border:
        properties.append(tag("pBdr", _border(theme, *style.border, space=4)))
    if style.fill:
        properties.append(tag("shd", val="clear", color="auto", fill=_colour(theme, style.fill)))
    if style.space:
        properties.append(tag("spacing", before=round(POINT * style.space[0]), after=round(POINT * style.space[1])))
    if style.indent:
        properties.append(tag("ind", left=round(POINT * style.indent)))
    if style.align:
        properties.append(tag("jc", val=style.align))
    if style.level is not None:
        properties.append(tag("outlineLvl", val=style.level))
    return properties


def _run_properties(style: Style, theme: Theme) -> list[str]:
    properties = []
    if style.font:
        properties.append(tag("rFonts", ascii=style.font, hAnsi=style.font))
    if style.bold:
        properties += [tag("b"), tag("bCs")]
    if style.italic:
        properties += [tag("i"), tag("iCs")]
    if style.colour:
        properties.append(tag("color", val=_colour(theme, style.colour)))
    if style.size:
        properties.append(_size(style.size))
    return properties


def _table_styles(theme: Theme) -> list[str]:
    def table_style(key: str, name: str, borders: str, margin: int, first_row: str = "") -> str:
        margins = tag("tblCellMar", tag("left", w=margin, type="dxa"), tag("right", w=margin, type="dxa"))
        properties = tag("tblPr", tag("tblBorders", borders), margins)
        return tag("style", tag("name", val=name), properties, first_row, type="table", customStyle=1, styleId=key)

    bottom, between = _border(theme, "bottom", 0.5, "rule"), _border(theme, "insideH", 0.5, "rule")
    head = tag("tblStylePr", tag("tcPr", tag("tcBorders", _border(theme, "bottom", 0.75, "ink"))), type="firstRow")
    return [
        table_style("ReportTable", "Report Table", bottom + between, CELL_MARGIN, head),
        table_style("KeyFigures", "Key Figures", _border(theme, "top", 1.5, "ink") + bottom, CELL_MARGIN),
        table_style("SideBySide", "Side by Side", "", 0),
    ]


def numbering_part(starts: list[int]) -> bytes:
    """Return the part that defines the bullets and each numbered list. `starts` has each list's first number."""

    def definition(number: int, kind: str, label: str) -> str:
        settings = [tag("start", val=1), tag("numFmt", val=kind), tag("lvlText", val=label), tag("lvlJc", val="left")]
        level = tag("lvl", *settings, tag("pPr", tag("ind", left=INDENT, hanging=INDENT)), ilvl=0)
        return tag("abstractNum", level, abstractNumId=number)

    lists = [
        tag(
            "num",
            tag("abstractNumId", val=1),
            tag("lvlOverride", tag("startOverride", val=start), ilvl=0),
            numId=number,
        )
        for number, start in enumerate(starts, BULLETS + 1)
    ]
    bullets = tag("num", tag("abstractNumId", val=0), numId=BULLETS)
    return part("numbering", definition(0, "bullet", "•"), definition(1, "decimal", "%1."), bullets, *lists)
