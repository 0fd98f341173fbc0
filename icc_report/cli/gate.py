"""Decide which findings make `check` fail."""

from collections.abc import Iterable

import click

from icc_report.cli.findings import BAD_FORMULA, DECISION_CODES, BankChecker, CheckFinding
from icc_report.support.errors import suggest


class Gate:
    """The flag levels (review, note) and the codes that --fail-on names."""

    def __init__(self, given: Iterable[str], checker: BankChecker) -> None:
        typed = {name.strip().casefold() for names in given for name in names.split(",")}
        self.names = {"rejected" if name == "reject" else name for name in typed}
        if mistake := _mistake(self.names, checker):
            raise click.BadParameter(mistake, param_hint="--fail-on")
        if "note" in self.names:
            self.names.add("review")

    def fails(self, finding: CheckFinding) -> bool:
        """Return whether the finding makes the check fail. An error always does, and a flag on a draft never does."""
        if finding.level == "error":
            return True
        if finding.level == "accepted" or finding.is_draft:
            return False
        return finding.level in self.names or finding.code.casefold() in self.names

    def is_worth_listing(self, finding: CheckFinding) -> bool:
        """Return whether to print the finding.

        Most items of a large bank may be undecided, so an "undecided" finding is printed only if it makes the check
        fail.
        """
        return (finding.level, finding.code) != ("decision", "undecided") or self.fails(finding)


def _mistake(names: set[str], checker: BankChecker) -> str | None:
    """Return a message if the names in --fail-on have a mistake, or else None.

    A name that could never make the check fail is a mistake too, such as "dif" when no groups were compared. That is
    not reported if a file had an error, because the error may be why no responses or groups were read.
    """
    registry = checker.registry
    found = [finding.code for finding in checker.findings]
    known = ["review", "note", BAD_FORMULA, *DECISION_CODES, *registry.flags, *found]
    if unknown := names - {name.casefold() for name in known}:
        return f"there is no flag '{min(unknown)}'. {suggest(min(unknown), known)}"
    need_responses = names & {code.casefold() for code in registry.response_flags}
    if need_responses and not (checker.has_responses or checker.has_errors):
        return f"'{min(need_responses)}' can be found only in people's answers. Pass them with --responses FILE."
    need_decisions = names.intersection(DECISION_CODES).difference(registry.flags, found)
    if need_decisions and not checker.decisions:
        return f"'{min(need_decisions)}' needs reviewers' decisions. Pass them with --decisions FILE."
    needs_groups = "dif" in names and registry.owner(registry.interpreters["dif"]).is_built_in
    if needs_groups and not (checker.has_compared_groups or checker.has_errors):
        return "no groups were compared, so 'dif' cannot be found. Pass --group COLUMN, with two large enough groups."
    return None
