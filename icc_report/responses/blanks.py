"""Blanks, which count as wrong or as not given."""

from icc_report.responses.reading import Reading
from icc_report.support.language import N_


def note_blanks(reading: Reading, count: int) -> None:
    if reading.blank == "wrong":
        reading.source.note(N_("Blanks, counted as wrong"), count)
    else:
        reading.source.note(N_("Blanks, counted as not given"), count)


def ask_what_blanks_mean(reading: Reading, found: str, line: int) -> None:
    """Unless the user or the file's kind has said."""
    if reading.blank is None:
        advice = "Pass --blank wrong, or --blank missing if the item was not given."
        reading.source.ask(f"{found} {advice}", "--blank", "wrong", line=line)
