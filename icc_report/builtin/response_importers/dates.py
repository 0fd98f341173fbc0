"""Read the dates and times of quiz attempts, in any language, and also after a spreadsheet has reformatted them."""

import re
from collections.abc import Collection, Iterable
from datetime import datetime

YEAR_LAST = re.compile(r"(\d\d?)([./-]) ?(\d\d?)\2 ?(\d{4}|\d\d)\b(.*)")  # 04/03/2026 9:00
YEAR_FIRST = re.compile(r"(\d{4})\D{1,2}(\d\d?)\D{1,2}(\d\d?)日?(.*)")  # 2026/03/04 9:00, or 2026年3月4日 9:00
TIME_OF_DAY = re.compile(r"(\d\d?)[:.](\d\d)(?:[:.](\d\d))?")
AFTERNOON = re.compile(r"(?<![a-z])p\.?\s?m\b|下午|午後", re.IGNORECASE)
MORNING = re.compile(r"(?<![a-z])a\.?\s?m\b|上午|午前", re.IGNORECASE)

Times = dict[str, datetime]


def possible_readings(texts: Collection[str], all_texts: Iterable[str]) -> list[Times]:
    """Return a list with one mapping from text to time for each way in which the dates in `texts` can be read.

    The list has two mappings if either the day or the month could be first, as in 04/03/2026. It is empty if a text is
    not a date. `all_texts` holds every date in the column, because one such as 25/03/2026 shows that the day is first.
    """
    numeric = [found for text in all_texts if (found := YEAR_LAST.fullmatch(text))]
    day_first_choices = []
    if all(int(found[3]) <= 12 for found in numeric):
        day_first_choices.append(True)
    # Dates with dots always have the day first.
    if numeric and all(int(found[1]) <= 12 and found[2] != "." for found in numeric):
        day_first_choices.append(False)
    try:
        return [_read(texts, is_day_first) for is_day_first in day_first_choices]
    except ValueError:
        return []


def _read(texts: Iterable[str], is_day_first: bool) -> Times:
    """Return the time for each text, or raise a `ValueError` if one is not a date."""
    times, worded = {}, []
    for text in texts:
        if found := YEAR_FIRST.fullmatch(text):
            times[text] = _from_numbers(*found.groups())
        elif found := YEAR_LAST.fullmatch(text):
            day, month = found.group(1, 3) if is_day_first else found.group(3, 1)
            times[text] = _from_numbers(found[4], month, day, found[5])
        else:
            worded.append(text)
    if worded:
        times |= _from_words(worded)
    return times


def _from_numbers(year: str, month: str, day: str, rest: str) -> datetime:
    """Return the time for a numeric date. `rest` is the text after the date, which may give the time of day."""
    clock = TIME_OF_DAY.search(rest)
    hour, minute, second = map(int, clock.groups("0")) if clock else (0, 0, 0)
    if AFTERNOON.search(rest):
        hour = hour % 12 + 12
    elif MORNING.search(rest):
        hour %= 12
    century = 2000 if len(year) == 2 else 0
    return datetime(century + int(year), int(month), int(day), hour, minute, second)


def _from_words(texts: Iterable[str]) -> Times:
    """Return the times for dates that have the month as a word, or raise a `ValueError`."""
    from dateparser.date import DateDataParser  # slow to load, and seldom needed

    parser = DateDataParser(try_previous_locales=True, settings={"PARSERS": ["absolute-time"], "STRICT_PARSING": True})
    times = {}
    for text in texts:
        time = parser.get_date_data(text).date_obj
        if time is None:
            raise ValueError("no date")
        times[text] = time.replace(tzinfo=None)
    return times
