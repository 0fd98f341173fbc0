"""Reading a report as its reader does: by headings, captions and words, and charts by the labels on their axes.

HTML and Markdown come out as the same tree, so one test serves both. What is known of their markup is in this file.
"""

import re
from base64 import b64decode
from functools import cached_property
from html.parser import HTMLParser
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import numpy as np
from markdown_it import MarkdownIt

HEADINGS = ("h1", "h2", "h3", "h4")
INLINE = {"a", "b", "strong", "i", "em", "span", "small", "code", "output"}
UNSEEN = {"head", "script", "style", "title"}
VOID = {"meta", "link", "img", "input", "br", "hr"}
ENDS = {"td": {"td", "th"}, "th": {"td", "th"}, "tr": {"td", "th", "tr"}, "tbody": {"td", "th", "tr", "thead"}}
FRAME_X, FRAME_Y = (0, 1400), (540, 20)
# Not the digits of Q9, 3PL, NUM-01, P(1) or "95% interval".
NUMBER = re.compile(r"(?<![\w.−-])(?<!P\()(?!95% interval)(?:[−-]?\d+(?:,\d{3})*(?:\.\d+)?%?(?!\w|\.\d)|–)")


class Printed:
    """A figure, equal to any number that rounds to it. A dash equals None."""

    def __init__(self, text):
        self.text, digits = text, text.replace("−", "-").replace(",", "").rstrip("%")
        unit = 0.01 if text.endswith("%") else 1
        self.value = None if text == "–" else float(digits) * unit
        self.reach = 0.52 * unit / 10 ** len(digits.partition(".")[2])  # over a half, as both sides integrate

    def __eq__(self, other):
        return self.value is other if None in (self.value, other) else abs(self.value - other) <= self.reach

    def __repr__(self):
        return self.text


def figures(*texts):
    return [Printed(number) for text in texts for number in NUMBER.findall(text)]


class Node:
    def __init__(self, tag="", attributes=(), parent=None, children=()):
        self.tag, self.attributes, self.parent, self.children = tag, dict(attributes), parent, list(children)

    def get(self, name):
        return self.attributes.get(name) or ""

    def all(self, *tags):
        found = []
        for child in self.children:
            if isinstance(child, Node):
                found += [child, *child.all(*tags)] if not tags or child.tag in tags else child.all(*tags)
        return found

    @property
    def root(self):
        return self.parent.root if self.parent else self

    def _words(self):
        if self.tag in UNSEEN:
            return ""
        if self.tag in ("img", "svg"):
            return f"[{self.alternative}]" if self.alternative else ""
        if self.tag == "tr":
            return "\n" + " | ".join(cell.text for cell in self.all("th", "td")) + "\n"
        text = "".join(re.sub(r"\s+", " ", c) if isinstance(c, str) else c._words() for c in self.children)
        if self.tag in HEADINGS:
            text = "#" * int(self.tag[1]) + " " + text
        if self.tag == "option" or (self.tag == "a" and self.parent.parent.tag == "nav"):
            return f" {text} "
        return text if self.tag in INLINE else f"\n{text}\n"

    @cached_property
    def lines(self):
        """The visible text, a block or a table's row to a line. A picture is its [alternative]."""
        return [" ".join(line.split()) for line in self._words().splitlines() if line.strip()]

    @property
    def text(self):
        return " ".join(self.lines)

    def under(self, title):
        """What follows a heading, up to the next of its rank."""
        (heading,) = [h for h in self.all(*HEADINGS) if re.match(rf"#+ {re.escape(title)}( |$)", h.text)]
        siblings = [node for node in heading.parent.children if isinstance(node, Node)]
        ranks = HEADINGS[: HEADINGS.index(heading.tag) + 1]
        after = takewhile(lambda node: node.tag not in ranks, siblings[siblings.index(heading) + 1 :])
        return Node(parent=heading.parent, children=after)

    def line(self, words):
        """The first line that matches a pattern."""
        found = [line for line in self.lines if re.search(words, line)]
        assert found, f"Nothing says {words!r} in: {self.text[:2000]}"
        return found[0]

    def says(self, words, within=""):
        """The figures of the first sentence that matches a pattern, perhaps within the line that matches another."""
        sentences = re.split(r"(?<=\.) | · | \| ", self.line(within or words))
        return figures(next((sentence for sentence in sentences if re.search(words, sentence)), ""))

    def table(self, heading):
        """The first table with this among its headings: each row's cells by its first, the headings' row too."""
        tables = [[[cell.text for cell in row.all("th", "td")] for row in t.all("tr")] for t in self.all("table")]
        found = [rows for rows in tables if heading in rows[0] + [row[0] for row in rows]]
        assert found, f"No table has the heading {heading!r}."
        return {label: cells for label, *cells in found[0]}

    def column(self, heading):
        (_, headings), *rows = self.table(heading).items()
        return {label: cells[headings.index(heading)] for label, cells in rows}

    def key_figures(self):
        if lists := self.all("dl"):
            first = lists[0]
            return {term.text: value.text for term, value in zip(first.all("dt"), first.all("dd"), strict=True)}
        names, values = ([cell.text for cell in row.all("th", "td")] for row in self.all("tr")[:2])
        return dict(zip(names, values, strict=True))

    def svg(self, words):
        """The picture whose alternative text has these words, be it inline, embedded or in a file."""
        pictures = self.all("svg", "img")
        (node,) = [node for node in pictures if words in node.alternative]
        if node.tag == "svg":
            return node
        kind, _, data = node.get("src").partition(";base64,")
        return parse(b64decode(data).decode() if data else (self.root.folder / kind).read_text("utf-8"))

    @property
    def alternative(self):
        return self.get("alt") or self.get("aria-label") or "".join(title.children[0] for title in self.all("title"))


class Parser(HTMLParser):
    def __init__(self):
        super().__init__()
        self.root = self.open = Node()

    def handle_starttag(self, tag, attributes):
        while self.open.tag in ENDS.get(tag, ()):
            self.open = self.open.parent
        self.open.children.append(node := Node(tag, attributes, self.open))
        if tag not in VOID:
            self.open = node

    def handle_endtag(self, tag):
        node = self.open
        while node.parent and node.tag != tag:
            node = node.parent
        self.open = node.parent or self.open

    def handle_data(self, data):
        self.open.children.append(data)


def parse(html):
    parser = Parser()
    parser.feed(html)
    return parser.root


def read(path):
    text = Path(path).read_text("utf-8")
    root = parse(MarkdownIt().enable("table").render(text) if Path(path).suffix == ".md" else text)
    root.folder = Path(path).resolve().parent
    return root


class Stroke(NamedTuple):
    """One unbroken part of a path. A circle is its centre."""

    points: np.ndarray
    kind: str  # line, dashed, closed or circle
    label: str  # the text that comes straight after its path
    dashes: str


def strokes(path):
    following = [node for node in path.parent.children if isinstance(node, Node)]
    label = "".join(node.text for node in following[following.index(path) + 1 :][:1] if node.tag == "text")
    dashed = path.get("class") in ("guide", "before") or "dasharray" in str(path.attributes)
    here, parts = np.zeros(2), []
    for command, arguments in re.findall(r"([A-Za-z])([^A-Za-z]*)", path.get("d")):
        values, name = [float(value) for value in re.findall(r"-?[\d.]+", arguments)], command.upper()
        origin = here * command.islower()
        if name == "M":
            parts.append([[], "dashed" if dashed else "line"])
        if name in "HV":
            here = np.where([name == "H", name == "V"], origin + values[0], here)
            parts[-1][0].append(here)
        elif name == "A":  # only ever half a circle
            start, here = here, origin + values[-2:]
            parts[-1] = [[(start + here) / 2], "circle"]
        elif name == "Z":
            parts[-1][1] = "closed"
        else:
            for pair in np.reshape(values, (-1, 2)):
                here = here * command.islower() + pair
                parts[-1][0].append(here)
    return [Stroke(np.array(points), kind, label, path.get("stroke-dasharray")) for points, kind in parts]


class Chart:
    """An SVG's shapes, in the units of its axes.

    `thetas` labels the tick marks of a chart that leaves that to its table. `span` gives the ends of a chart with no
    labels at all, which is taken to have the cards' frame.
    """

    def __init__(self, svg, thetas=None, span=None):
        shared = [
            node for use in svg.all("use") for node in svg.root.all("g") if use.get("href") == "#" + node.get("id")
        ]
        nodes = [node for part in (*shared, svg) for node in part.all("path", "text")]
        drawn = [stroke for node in nodes if node.tag == "path" for stroke in strokes(node)]
        texts = [(node.text, float(node.get("x")), float(node.get("y"))) for node in nodes if node.get("x")]
        if span is None:
            self.axes = self._axes(drawn, texts, thetas)
        else:
            self.axes = np.polyfit(FRAME_X, span, 1), np.polyfit(FRAME_Y, [0, 1], 1)
        self.strokes = [stroke._replace(points=self._units(stroke.points)) for stroke in drawn]
        self.texts = [(text, *self._units(np.array([[x, y]]))[0]) for text, x, y in texts]

    @staticmethod
    def _axes(drawn, texts, thetas):
        numbers = [(Printed(text).value, x, y) for text, x, y in texts if NUMBER.fullmatch(text)]
        straight = [stroke.points for stroke in drawn if len(stroke.points) == 2 and stroke.kind == "line"]
        levels = [(start[1], abs(end[0] - start[0])) for start, end in straight if start[1] == end[1]]
        rules = [y for y, length in levels if length > max(length for _, length in levels) / 2]
        left, bottom = min(x for _, x, _ in numbers), max(y for _, _, y in numbers)
        up = [(min(rules, key=lambda rule: abs(rule - y)), value) for value, x, y in numbers if x == left]
        along = [(x, value) for value, x, y in numbers if y == bottom and x != left]
        if len(along) < 3:
            marks = [start[0] for start, end in straight if start[0] == end[0] and min(start[1], end[1]) >= max(rules)]
            along = list(zip(marks, thetas, strict=True))
        return [np.polyfit(*zip(*ticks, strict=True), 1) for ticks in (along, up)]

    def _units(self, points):
        return np.column_stack([np.polyval(axis, values) for axis, values in zip(self.axes, points.T, strict=True)])

    def of(self, kind):
        return [stroke for stroke in self.strokes if stroke.kind == kind]

    @property
    def curves(self):
        return [stroke for stroke in self.of("line") if len(stroke.points) > 2]

    @property
    def labelled_lines(self):
        """Dashed or not, by their labels."""
        return {stroke.label: stroke for stroke in self.strokes if stroke.label and len(stroke.points) > 2}


def gap(points, function):
    """How far a drawn line strays from a function, at its points and between them."""
    x, y = np.transpose(points)
    between = np.linspace(x.min(), x.max(), 400)
    return max(abs(y - function(x)).max(), abs(np.interp(between, x, y) - function(between)).max())
