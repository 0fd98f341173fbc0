"""A command's help, with its options grouped by purpose."""

import click

OWN = "Options"  # the heading of a command's own options, which are those that no group names
GROUPS = {
    "What is shown": "--title --language --where --cards --redact --decisions --paper",
    "The model and the pass mark": "--model --D --anchor --cut",
    "Reading any table": "--sheet --map --row --transpose",
    "Reading responses": "--responses --key --items --ignore --person --cells --kind --blank --missing",
    "Reading a survey's ratings": "--order --reverse",
    "Comparing groups of people": "--group --reference",
    "Rarely needed": (
        "--preset --step-sign --zeros --rest-meta --valid --lowest-score --responses-sheet --encoding --priors "
        "--templates --plugin --debug"
    ),
}


class GroupedCommand(click.Command):
    """A command whose help lists each option under its heading in GROUPS."""

    def format_options(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {heading: [] for heading in (OWN, *GROUPS)}
        for parameter in self.get_params(context):
            if isinstance(parameter, click.Option) and (record := parameter.get_help_record(context)):
                sections[_heading_of(parameter)].append(record)
        for heading, records in sections.items():
            if records:
                with formatter.section(heading):
                    formatter.write_dl(records)


def _heading_of(option: click.Option) -> str:
    return next((heading for heading, names in GROUPS.items() if set(names.split()) & set(option.opts)), OWN)
