"""Convert LaTeX to MathML, and MathML to Word's own equations (OMML)."""

import re
from collections.abc import Sequence
from unicodedata import category, normalize
from xml.etree.ElementTree import Element

from icc_report.formats.maths.latex import parsed, tidied, warn_of_failure
from icc_report.formats.word.markup import escaped, run

TOKENS = {"mi", "mn", "mo", "mtext"}
ROWS = {"math", "mrow", "mstyle", "mpadded", "mtd"}
# The roles of the children that follow the base.
SCRIPTS = {"msub": ["sub"], "msup": ["sup"], "msubsup": ["sub", "sup"]}
LIMITS = {"munder": ["sub"], "mover": ["sup"], "munderover": ["sub", "sup"]}
LARGE_OPERATORS = set("∑∏∐∫∬∭∮⋃⋂⋁⋀")
ENDS_AN_OPERAND = set("=≠<>≤≥≈≡∼→⇒+−±,;")
OPENING, CLOSING = set("([{|‖⟨⌊⌈"), set(")]}|‖⟩⌋⌉")
# For each accent, the combining character that Word uses.
ACCENTS = dict(
    zip("^ˇ~˜˙¨´`˘˚→←↔", "\u0302\u030c\u0303\u0303\u0307\u0308\u0301\u0300\u0306\u030a\u20d7\u20d6\u20e1", strict=True)
)
BARS, BRACES = set("¯―‾_"), set("⏞⏟")
ALPHABETS = ["double-struck", "script", "fraktur", "sans-serif", "monospace"]
WEIGHTS = {"normal": "p", "bold": "b", "italic": "i", "bold-italic": "bi"}
THIN_SPACE, EM_SPACE = "\u2009", "\u2003"
NO_OPERAND = "\N{ZERO WIDTH SPACE}"  # where one is missing, Word shows a box and LibreOffice a red ¿
SIGNS_OF_A_NUMBER = set("+−±∓")
LOOKALIKES = str.maketrans("|~*", "∣∼∗")  # LibreOffice takes these for commands
SPECIAL = set("_^#&%`\\")  # special to Word or LibreOffice, unless they are written as text
DOUBLE_STRUCK = str.maketrans("CNPQRZ", "ℂℕℙℚℝℤ")
NOT = re.compile(r'<mpadded width="0"><mtext>&#x029F8;</mtext></mpadded><(m[io])>([^<]+)')  # the MathML for \not
MATHS_FONT = '<w:rPr><w:rFonts w:ascii="Cambria Math" w:hAnsi="Cambria Math"/></w:rPr>'


def equation(latex: str, inline: bool = True) -> str:
    """Return LaTeX as a Word equation. If it cannot be converted, warn the user and return it as typed."""
    try:
        maths = _m("oMath", _convert(_mathml(latex, inline)))
    except Exception:  # latex2mathml raises many types
        warn_of_failure(latex)
        return run(f"${latex}$")
    return maths if inline else _m("oMathPara", _properties("oMathPara", jc="center"), maths)


def _mathml(latex: str, inline: bool) -> Element:
    from latex2mathml.converter import convert

    source = convert(tidied(latex), display="inline" if inline else "block")
    source = NOT.sub("<\\1>\\2\N{COMBINING LONG SOLIDUS OVERLAY}", source)
    source = source.replace("<mi>&</mi>", "")  # where the lines of `aligned` line up
    return parsed(source)


def _m(name: str, *children: str) -> str:
    """Return an element in the m: namespace. Its children are already XML."""
    return f"<m:{name}>{''.join(children)}</m:{name}>"


def _properties(of: str, **values: object) -> str:
    """Return the properties of the element called `of`."""
    return _m(f"{of}Pr", *(f'<m:{name} m:val="{escaped(str(value))}"/>' for name, value in values.items()))


def _convert(element: Element) -> str:
    """Convert an element as a complete expression."""
    return _row([element])


def _term(element: Element) -> str:
    """Convert an element that is one term of a row."""
    if element.tag in TOKENS:
        return _token(element)
    if element.tag in ROWS:
        return _lines(list(element))
    if element.tag in SCRIPTS:
        return _with_scripts(_convert(element[0]), element)
    if element.tag in LIMITS:
        return _with_limits(element)
    return _structure(element)


def _structure(element: Element) -> str:
    """Convert a fraction, a root, a matrix, an enclosure, a phantom or a space. Raise ValueError for anything else."""
    match element.tag, list(element):
        case "mfrac", [above, below]:
            kind = "noBar" if element.get("linethickness") == "0" else "bar"
            return _m("f", _properties("f", type=kind), _m("num", _convert(above)), _m("den", _convert(below)))
        case "msqrt", children:
            return _m("rad", _properties("rad", degHide=1), _m("deg"), _m("e", _row(children)))
        case "mroot", [base, degree]:
            return _m("rad", _m("deg", _convert(degree)), _m("e", _convert(base)))
        case "mtable", rows:
            return _matrix(rows)
        case "menclose", children:
            return _enclosed(_row(children), element.get("notation", "box"))
        case "mphantom", children:
            return _m("phant", _properties("phant", show=0), _m("e", _row(children)))
        case "mspace", _:
            return _space(element.get("width", "0em"))
    raise ValueError(element.tag)


def _text(text: str, properties: str) -> str:
    return _m("r", properties, MATHS_FONT, f'<m:t xml:space="preserve">{escaped(text)}</m:t>')


def _upright_text(text: str) -> str:
    """Return a run of upright text that Word does not interpret as maths."""
    return _text(text, _properties("r", nor=1))


def _token(element: Element) -> str:
    """Convert an identifier, a number, an operator or a piece of text."""
    text, variant = normalize("NFC", element.text or ""), element.get("mathvariant", "")
    is_upright = variant == "normal" and text.isalpha()
    if element.tag == "mtext" or is_upright or _is_function_name(element):
        return _upright_text(text)
    text = text.translate(LOOKALIKES)
    if text in OPENING | CLOSING or set(text) & SPECIAL:  # such a bracket has no partner
        return _upright_text(text)
    if variant in ALPHABETS:
        letters = text.translate(DOUBLE_STRUCK) if variant == "double-struck" else text
        return _text(letters, _properties("r", scr=variant, sty="p"))
    return _text(text, _properties("r", sty=WEIGHTS[variant]) if variant in WEIGHTS else "")


def _is_function_name(element: Element) -> bool:
    """Return whether the element is the name of a function, such as sin."""
    text = element.text or ""
    return element.tag in ("mi", "mo") and len(text) > 1 and text[0].isalpha()


def _space(width: str) -> str:
    ems = float(width.removesuffix("em")) if width.endswith("em") else 0
    return _upright_text(EM_SPACE * round(ems) or THIN_SPACE) if ems > 0 else ""


def _scripts(element: Element) -> dict[str, str]:
    """Convert the subscript and superscript, or the lower and upper limit, and return them under "sub" and "sup"."""
    roles = (SCRIPTS | LIMITS).get(element.tag, [])
    return {role: _m(role, _convert(child)) for role, child in zip(roles, element[1:], strict=True)}


def _with_scripts(base: str, element: Element) -> str:
    name = "s" + "".join(role.title() for role in SCRIPTS[element.tag])
    return _m(name, _m("e", base), *_scripts(element).values())


def _with_limits(element: Element) -> str:
    """Convert an element that has something under or over it: a bar, a brace, an accent or a limit."""
    base = _convert(element[0])
    for role, limit in zip(LIMITS[element.tag], element[1:], strict=True):
        sign, side = _sign(limit), "top" if role == "sup" else "bot"
        if sign in BARS:
            base = _m("bar", _properties("bar", pos=side), _m("e", base))
        elif sign in BRACES:
            properties = _properties("groupChr", chr=sign, pos=side, vertJc="bot" if side == "top" else "top")
            base = _m("groupChr", properties, _m("e", base))
        elif sign in ACCENTS and side == "top":
            base = _m("acc", _properties("acc", chr=ACCENTS[sign]), _m("e", base))
        else:
            base = _m("limUpp" if side == "top" else "limLow", _m("e", base), _m("lim", _convert(limit)))
    return base


def _enclosed(content: str, notation: str) -> str:
    strikes = {"updiagonalstrike": "strikeBLTR", "downdiagonalstrike": "strikeTLBR"}
    struck = [name for word, name in strikes.items() if word in notation]
    settings = ["hideTop", "hideBot", "hideLeft", "hideRight", *struck] if struck else []
    return _m("borderBox", _properties("borderBox", **dict.fromkeys(settings, 1)), _m("e", content))


def _matrix(rows: Sequence[Element]) -> str:
    longest = max(rows, key=len)
    columns = [_m("mc", _properties("mc", count=1, mcJc=cell.get("columnalign", "center"))) for cell in longest]
    lines = [_m("mr", *(_m("e", _convert(cell)) for cell in row), _m("e") * (len(longest) - len(row))) for row in rows]
    return _m("m", _m("mPr", '<m:plcHide m:val="1"/>', _m("mcs", *columns)), *lines)


def _sign(element: Element) -> str:
    """Return an operator's character, or "" if the element is not an operator."""
    return (element.text or "") if element.tag == "mo" else ""


def _base(element: Element) -> Element:
    """Return the element without its scripts or limits."""
    return element[0] if element.tag in SCRIPTS | LIMITS else element


def _is_operator(element: Element) -> bool:
    text = element.text or " "
    return element.tag in ("mi", "mo") and (category(text[0]) == "Sm" or text in "*/·:")


def _lines(elements: list[Element]) -> str:
    """Convert a row, which becomes an array of equations if it has line breaks."""
    lines: list[list[Element]] = [[]]
    for element in elements:
        if element.get("linebreak") == "newline":
            lines.append([])
        else:
            lines[-1].append(element)
    return _m("eqArr", *(_m("e", _row(line)) for line in lines)) if len(lines) > 1 else _row(elements)


def _no_operand() -> str:
    return _text(NO_OPERAND, "")


def _row(elements: list[Element]) -> str:
    """Convert a row of elements. An operator that lacks an operand gets an invisible one."""
    if not elements:
        return _no_operand()
    first, last = elements[0], elements[-1]
    if first.get("form") == "prefix" and first.get("fence"):
        if last.get("form") == "postfix":
            return _fenced(_sign(first), elements[1:-1], _sign(last))
        return _fenced(_sign(first), elements[1:], "")
    pieces, index = [], 0
    while index < len(elements):
        piece, used = _first_term(elements[index:])
        is_operator = used == 1 and _is_operator(elements[index])
        follows_operand = index > 0 and not _is_operator(elements[index - 1])
        if is_operator and not follows_operand and elements[index].text not in SIGNS_OF_A_NUMBER:
            piece = _no_operand() + piece
        index += used
        if is_operator and index == len(elements):
            piece += _no_operand()
        pieces.append(piece)
    return "".join(pieces)


def _first_term(elements: list[Element]) -> tuple[str, int]:
    """Convert the first term of a row, and return its XML and the number of `elements` that it uses.

    A term may use several elements. In MathML, the content of a sum or of brackets follows the ∑ or the opening
    bracket. In Word, that content must be nested inside the sum or the brackets.
    """
    first, *rest = elements
    if _sign(_base(first)) in LARGE_OPERATORS:
        operand = rest[: _operand_length(rest)]
        return _large_operator(first, _sign(_base(first)), operand), 1 + len(operand)
    if _sign(first) in OPENING and (inside := _bracketed(elements)) is not None:
        last = rest[len(inside)]
        fenced = _fenced(_sign(first), inside, _sign(_base(last)))
        return _with_scripts(fenced, last) if last.tag in SCRIPTS else fenced, len(inside) + 2
    if _is_function_name(_base(first)) and rest and _sign(rest[0]) not in OPENING:
        return _term(first) + _upright_text(THIN_SPACE), 1
    return _term(first), 1


def _operand_length(elements: Sequence[Element]) -> int:
    """Return how many of the elements after a large operator, such as ∑, are its operand."""
    depth = 0
    for index, element in enumerate(elements):
        sign = _sign(_base(element))
        depth += (sign in OPENING) - (sign in CLOSING)
        if index and (depth < 0 or (depth == 0 and sign in ENDS_AN_OPERAND)):
            return index
    return len(elements)


def _bracketed(elements: list[Element]) -> list[Element] | None:
    """Return the elements between the first one and the bracket that closes it, or None if none closes it."""
    opening, depth = _sign(elements[0]), 0
    for index, element in enumerate(elements[1:], 1):
        sign = _sign(element[0] if element.tag in SCRIPTS else element)
        if opening in CLOSING:  # a vertical bar, which only another such bar can close
            closes = sign == opening
        else:
            depth += (sign in OPENING) - (sign in CLOSING)
            closes = depth < 0
        if closes:
            return elements[1:index]
    return None


def _fenced(opening: str, inside: list[Element], closing: str) -> str:
    return _m("d", _properties("d", begChr=opening, endChr=closing), _m("e", _lines(inside)))


def _large_operator(element: Element, sign: str, operand: list[Element]) -> str:
    limits = _scripts(element)
    properties = _properties(
        "nary",
        chr=sign,
        limLoc="undOvr" if element.tag in LIMITS else "subSup",
        subHide=int("sub" not in limits),
        supHide=int("sup" not in limits),
    )
    return _m("nary", properties, limits.get("sub", _m("sub")), limits.get("sup", _m("sup")), _m("e", _row(operand)))
