"""The largest input accepted. Each is well above real use; docs/bank-format.md and responses.md list them."""

MEGABYTE = 1_000_000

FILE_BYTES = 40 * MEGABYTE
ITEMS = 50_000
SCALES = 1000
FORMS = 200
SITTINGS = 200
VALUES = 2_000_000
TABLE_ROWS = 100_000
TABLE_COLUMNS = 500
SPREADSHEET_CELLS = 3_200_000
SPREADSHEET_BYTES = 120 * MEGABYTE
SPREADSHEET_MEMORY = 420 * MEGABYTE
RESPONSE_BYTES = 300 * MEGABYTE
RESPONSE_CELLS = 150_000_000
GROUPS = 100
DECISION_FILES = 200
DECISIONS = 500_000
NESTING = 20
ALIAS_VALUES = 2_000_000
ALIAS_CHARACTERS = 40_000_000
CATEGORIES = 101
OPTIONS = 100
TEXT_CHARACTERS = 20_000
NAME_CHARACTERS = 200
MAGNITUDE = 1e6
IMAGE_BYTES = 10 * MEGABYTE
ALL_IMAGE_BYTES = 400 * MEGABYTE
IMAGE_PIXELS = 50_000_000

TOO_MANY_ITEMS = f"The bank is past the limit of {ITEMS:,} items. Split it."


def count_values(text: str) -> int:
    """Count what can part two values. This takes milliseconds, where parsing them would take many seconds."""
    return max(map(text.count, "\r\n")) + sum(map(text.count, [*",;|\t[{", "- "]))
