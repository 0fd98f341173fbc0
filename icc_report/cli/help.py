"""The class of every command. It groups the options in the help, and refuses an option that is repeated by mistake."""

from collections import Counter

import click

DEFAULT_HEADING = "Options"  # for the options that are in none of the groups
GROUPS = {
    "What is shown": "--title --language --where --cards --redact --decisions --paper",
    "The model and the pass mark": "--model --D --anchor --cut",
    "Reading any table": "--sheet --map --row --transpose",
    "Reading responses": "--responses --key --items --ignore --person --cells --kind --blank --missing --match",
    "Reading a survey's ratings": "--order --reverse",
    "Comparing groups of people": "--group --reference",
    "Rarely needed": (
        "--preset --step-sign --zeros --rest-meta --valid --lowest-score --responses-sheet --encoding --priors "
        "--templates --plugin --debug"
    ),
}


class GroupedCommand(click.Command):
    """A command whose help lists each option under its heading in GROUPS."""

    def parse_args(self, context: click.Context, arguments: list[str]) -> list[str]:
        """Refuse an option that takes one value and is given several times. click would keep only the last value."""
        _values, _rest, given = self.make_parser(context).parse_args(list(arguments))
        for option, count in Counter(given).items():
            if count > 1 and isinstance(option, click.Option) and not (option.multiple or option.is_flag):
                name = max(option.opts, key=len)
                raise click.UsageError(f"{name} is given {count} times, but it takes one value. Give it once.", context)
        return super().parse_args(context, arguments)

    def format_options(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        """Write the options under their headings."""
        sections: dict[str, list[tuple[str, str]]] = {heading: [] for heading in (DEFAULT_HEADING, *GROUPS)}
        for parameter in self.get_params(context):
            if isinstance(parameter, click.Option) and (record := parameter.get_help_record(context)):
                sections[_heading_of(parameter)].append(record)
        for heading, records in sections.items():
            if records:
                with formatter.section(heading):
                    formatter.write_dl(records)


def _heading_of(option: click.Option) -> str:
    return next(
        (heading for heading, names in GROUPS.items() if set(names.split()) & set(option.opts)), DEFAULT_HEADING
    )
