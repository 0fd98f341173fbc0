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
        registry = examination.registry
        found = [finding.code for finding in examination.findings]
        known = ["review", "note", BAD_FORMULA, *DECISION_CODES, *registry.flags, *found]
        if unknown := sorted(self.names - {name.casefold() for name in known}):
            message = f"there is no flag '{unknown[0]}'. {suggest(unknown[0], known)}"
            raise click.BadParameter(message, param_hint="--fail-on")
        idle = sorted(self.names & {code.casefold() for code in registry.response_flags})
        has_errors = any(finding.level == "error" for finding in examination.findings)
        if idle and not (examination.has_responses or has_errors):
            message = f"only responses can raise '{idle[0]}', so this gate could never fail. Pass --responses FILE."
            raise click.BadParameter(message, param_hint="--fail-on")
        unheard = sorted(self.names.intersection(DECISION_CODES).difference(registry.flags, found))
        if unheard and not examination.decisions:
            raise click.BadParameter(
                f"'{unheard[0]}' is about decisions. Pass --decisions FILE.", param_hint="--fail-on"
            )
        is_ours = registry.owner(registry.interpreters["dif"]).is_built_in
        if "dif" in self.names and is_ours and not (examination.has_compared_groups or has_errors):
            message = "no groups were compared, so this gate could never fail. Pass a --group with two large enough."
            raise click.BadParameter(message, param_hint="--fail-on")
        if "note" in self.names:
            self.names.add("review")

    def fails(self, finding: Finding) -> bool:
        if finding.level in ("error", "accepted"):
            return finding.level == "error"
        return finding.level in self.names or finding.code.casefold() in self.names

    def is_worth_listing(self, finding: Finding) -> bool:
        """Most items of a large bank may be undecided."""
        return (finding.level, finding.code) != ("decision", "undecided") or self.fails(finding)
