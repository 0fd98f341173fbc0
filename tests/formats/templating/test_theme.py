import pytest
from helpers import save

from icc_report.formats.templating.theme import load_theme

TEAL = "#008080"


def theme_of(css):
    return load_theme(save("look/theme.css", css).parent)


@pytest.mark.parametrize(
    "css",
    [
        ":root { --accent: teal }",
        "html{--accent:teal!important}",
        "body, HTML:root { --accent: /* ours; not theirs */ teal; }",
        ":root { --brand: teal; --accent: var(--brand) } .card { --accent: red }",
        "@font-face { src: url({{ asset('a.woff2') }}) } {# it's ours #} :root { --accent: teal }",
    ],
)
def test_variables_of_the_whole_page_recolour_the_charts(css):
    theme = theme_of(css)
    assert (theme["accent"], theme["series-1"]) == (TEAL, TEAL)


@pytest.mark.parametrize(
    "css",
    [
        ".card { --accent: teal }",
        ":root .card { --accent: teal }",
        ":root { .card { --accent: teal } }",
        "@media print { :root { --accent: teal } }",
        "@media print { @supports (color: red) { :root { --accent: teal } } }",
        ':root { content: "--accent: teal"; /* --accent: teal */ }',
    ],
)
def test_other_variables_leave_the_charts_alone(css):
    assert theme_of(css) == load_theme()
