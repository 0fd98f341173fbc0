"""The limits on the size of every input, as constants such as `ITEMS` and `FILE_BYTES`.

Each limit is well above real use. The manual lists them.
"""

MEGABYTE = 1_000_000

FILE_BYTES = 40 * MEGABYTE  # for a bank, a table of parameters or a file of decisions
ITEMS = 50_000
SCALES = 1000
FORMS = 200
SITTINGS = 200
VALUES = 2_000_000  # as `count_values` counts them
TABLE_ROWS = 100_000
TABLE_COLUMNS = 500
SPREADSHEET_CELLS = 3_200_000
SPREADSHEET_BYTES = 120 * MEGABYTE  # after unzipping
SPREADSHEET_MEMORY = 420 * MEGABYTE  # for the worker that reads a spreadsheet
RESPONSE_BYTES = 300 * MEGABYTE
RESPONSE_CELLS = 150_000_000
GROUPS = 100
DECISION_FILES = 200
DECISIONS = 500_000
NESTING = 20  # levels of lists and mappings in YAML
ALIAS_VALUES = 2_000_000  # that the aliases of a YAML file expand to
ALIAS_CHARACTERS = 40_000_000
CATEGORIES = 101
OPTIONS = 100
TEXT_CHARACTERS = 20_000
NAME_CHARACTERS = 200
MAGNITUDE = 1e6  # the absolute value of a number in a bank or a table
IMAGE_BYTES = 10 * MEGABYTE
ALL_IMAGE_BYTES = 400 * MEGABYTE
IMAGE_PIXELS = 50_000_000

TOO_MANY_ITEMS = f"The bank is past the limit of {ITEMS:,} items. Split it."


def count_values(text: str) -> int:
    """Estimate the number of values in a text, by counting line breaks, separators and opening brackets.

    Counting takes milliseconds, while parsing a file that is too large would take many seconds.
    """
    return max(map(text.count, "\r\n")) + sum(map(text.count, [*",;|\t[{", "- "]))
