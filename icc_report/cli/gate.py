"""Which findings make check fail."""

from collections.abc import Iterable

import click

from icc_report.cli.findings import BAD_FORMULA, DECISION_CODES, Examination, Finding
from icc_report.support.errors import suggest


class Gate:
    """What --fail-on names."""

    def __init__(self, given: Iterable[str], examination: Examination) -> None:
        typed = {name.strip().casefold() for names in given for name in names.split(",")}
        self.names = {"rejected" if name == "reject" else name for name in typed}
        if mistake := _mistake(self.names, examination):
            raise click.BadParameter(mistake, param_hint="--fail-on")
        if "note" in self.names:
            self.names.add("review")

    def fails(self, finding: Finding) -> bool:
        if finding.level in ("error", "accepted") or finding.is_of_a_draft:
            return finding.level == "error"
        return finding.level in self.names or finding.code.casefold() in self.names

    def is_worth_listing(self, finding: Finding) -> bool:
        """Most items of a large bank may be undecided."""
        return (finding.level, finding.code) != ("decision", "undecided") or self.fails(finding)


def _mistake(names: set[str], examination: Examination) -> str | None:
    """A gate that could never fail is a mistake too, unless an error may have hidden what it looks for."""
    registry = examination.registry
    found = [finding.code for finding in examination.findings]
    known = ["review", "note", BAD_FORMULA, *DECISION_CODES, *registry.flags, *found]
    if unknown := names - {name.casefold() for name in known}:
        return f"there is no flag '{min(unknown)}'. {suggest(min(unknown), known)}"
    need_responses = names & {code.casefold() for code in registry.response_flags}
    if need_responses and not (examination.has_responses or examination.has_errors):
        return (
            f"only responses can raise '{min(need_responses)}', so this gate could never fail. Pass --responses FILE."
        )
    need_decisions = names.intersection(DECISION_CODES).difference(registry.flags, found)
    if need_decisions and not examination.decisions:
        return f"'{min(need_decisions)}' is about decisions. Pass --decisions FILE."
    needs_groups = "dif" in names and registry.owner(registry.interpreters["dif"]).is_built_in
    if needs_groups and not (examination.has_compared_groups or examination.has_errors):
        return "no groups were compared, so this gate could never fail. Pass a --group with two large enough."
    return None
