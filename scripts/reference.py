"""Rewrite the generated parts of the manual from the code.

A generated part of a page in docs/ stands between `<!-- generated: NAME -->` and `<!-- end generated -->`.
NAME is a key of PARTS or of NAME_GROUPS.
"""

import inspect
import json
import math
import re
import textwrap
from pathlib import Path

import click

from icc_report import api, cli, toolkit
from icc_report.bank.schema import ITEM, bank_schema
from icc_report.core.plugins import hooks
from icc_report.core.plugins.registry import RESERVED

ROOT = Path(__file__).parent.parent
GENERATED = re.compile(r"(<!-- generated: (\S+) -->\n).*?(<!-- end generated -->)", re.DOTALL)
SHARED_FROM = 3  # an option that so many commands have is listed once
BUILT_IN = api.Registry(installed=False)

# Each group is one table. The public names that are in no group are in the tables of other names.
NAME_GROUPS = {
    "options": "Responses ImportOptions Registry",
    "errors": "IccReportError BankError Problem QuestionError Question PluginError",
    "models": "Model Parameter Estimation check_model",
    "interpreters": "Interpreter Verdict Flag Lines Cutoffs",
    "statistics": "Statistic ItemSample Sample",
    "sections": "Section",
    "blocks": "Block Heading Paragraph Table Chart Picture Formula Html Topic Strong Link Prose Number plain_text",
    "writers": "Writer WriteOptions Document Chapter",
    "importers": "Importer Source Imported",
    "response-importers": "ResponseImporter ResponseSource Export ItemColumn",
    "useful": (
        "_ ngettext N_ sentences listing some_of decimal rounded brief percent p_value standard_error item_link "
        "colour theta_axis chart_image ItemId eap maximum_likelihood Cells Frame Row to_number quoted suggest track"
    ),
}
# Users get objects of these classes and never make them, so the constructor's signature would mislead.
NEVER_CONSTRUCTED = re.compile(r".*(Error|Sample|Source)|Block|Document|Problem|Question|Cells|Places|ItemId")


def escaped(text):
    """Return text on one line, with Markdown's special characters escaped outside `code`."""
    pieces = " ".join(text.split()).split("`")
    pieces[::2] = [re.sub(r"([*|{}\[\]])", r"\\\1", piece).replace("<", "&lt;") for piece in pieces[::2]]
    return "`".join(pieces)


def code(names):
    """Return the names as a list of code spans."""
    return ", ".join(f"`{name}`" for name in names)


def table(head, rows):
    """Return a Markdown table."""
    lines = ["| " + " | ".join(row) + " |" for row in [head, *rows]]
    return "\n".join([lines[0], "|---" * len(head) + "|", *lines[1:]])


def all_commands(group=cli.commands, prefix=""):
    """Yield each command with its full name, such as "plugins list"."""
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from all_commands(command, f"{name} ")
        else:
            yield prefix + name, command


def option_rows(command):
    """Yield a row for each option of a command. A bar cannot stand in a table, so "or" separates the choices."""
    for parameter in command.params:
        if isinstance(parameter, click.Option) and not parameter.hidden:
            usage, text = parameter.get_help_record(click.Context(command))
            yield "`" + re.sub(r"[\[\]]", "", usage).replace("|", "` or `") + "`", escaped(text)


def shared_options():
    """Return the row of each option that several commands have, with the names of those commands."""
    commands_by_row = {}
    for name, command in all_commands():
        for row in option_rows(command):
            commands_by_row.setdefault(row, []).append(name)
    return {row: tuple(names) for row, names in commands_by_row.items() if len(names) >= SHARED_FROM}


def commands_part():
    """Return each command's usage, help and own options."""
    shared, paragraphs = shared_options(), []
    for name, command in all_commands():
        usage = " ".join(["icc-report", name, *command.collect_usage_pieces(click.Context(command))])
        paragraphs += [f"### {name}", f"`{usage}`"]
        for text in inspect.cleandoc(command.help).split("\n\n"):
            is_example = text.startswith("\b")  # click prints such a paragraph as it is
            paragraphs.append(f"```text\n{textwrap.dedent(text[2:])}\n```" if is_example else escaped(text))
        if rows := [row for row in option_rows(command) if row not in shared]:
            paragraphs.append(table(["Option", "Meaning"], rows))
    return "\n\n".join(paragraphs)


def shared_options_part():
    """Return a table of options for each set of commands that share some."""
    rows_by_commands = {}
    for row, names in shared_options().items():
        rows_by_commands.setdefault(names, []).append(row)
    tables = (f"For {code(names)}:\n\n{table(['Option', 'Meaning'], rows)}" for names, rows in rows_by_commands.items())
    return "\n\n".join(tables)


def public(name):
    """Return the object that has this public name."""
    return getattr(api if name in api.__all__ else toolkit, name)


def call(name):
    """Return a function's or a class's name with its parameters and their defaults, but without types."""
    signature = inspect.signature(public(name))
    parameters = [parameter.replace(annotation=parameter.empty) for parameter in signature.parameters.values()]
    text = str(signature.replace(parameters=parameters, return_annotation=signature.empty))
    return name + re.sub(r"=(<factory>|Cutoffs\(.*?\))", "=…", text)


def first_line(value):
    """Return the first line of a docstring."""
    return escaped((value.__doc__ or "").strip().partition("\n")[0])


def names_table(names, signatures=True):
    """Return a table of public names, with the first line of each one's docstring."""
    rows = []
    for name in names:
        shown = call(name) if signatures and not NEVER_CONSTRUCTED.fullmatch(name) else name
        rows.append([f"`{shown}`", first_line(public(name))])
    return table(["Name", "Description"], rows)


def other_names(module, test):
    """Return a module's public names that pass the test and are in no group."""
    grouped = " ".join(NAME_GROUPS.values()).split()
    return [name for name in module.__all__ if name not in grouped and test(public(name))]


def hooks_part():
    """Return a table of the hooks."""
    names = [name for name in vars(hooks) if name.startswith("icc_")]
    return table(["Hook", "Description"], [[f"[`{name}`](#{name})", first_line(vars(hooks)[name])] for name in names])


def reserved_part():
    """Return a table of the names that no plugin may take."""
    rows = []
    for kind, names in RESERVED.items():
        names_by_scope = {}
        for name, per, scope in sorted(name.partition(" per ") for name in names):
            names_by_scope.setdefault(per + scope, []).append(name)
        rows += [[f"`{kind.__name__}`{scope}", code(own)] for scope, own in sorted(names_by_scope.items())]
    return table(["Kind", "Reserved names"], rows)


def presets_part():
    """Return the names of the built-in importers."""
    contributions = [each for plugin in BUILT_IN.plugins for each in plugin.contributions]
    return code(each.name for each in contributions if isinstance(each, api.Importer))


def keys_table(record):
    """Return a table of the keys of a bank or of an item, each with its choices or the keys under it."""
    rows = []
    for name, field in record.fields.items():
        schema = field.json()
        choices = [json.dumps(choice).strip('"') for choice in schema.get("enum", ())]
        if name in record.help:
            rows.append([f"`{name}`", escaped(record.help[name]), code(choices or schema.get("properties", ()))])
    return table(["Key", "Meaning", "Choices, or keys under it"], rows)


def flags_table(owners):
    """Return a table of the flags of some interpreters or models, with the default limits filled in."""
    rules = {}
    for owner in owners:
        limits = owner.cutoffs.limits if isinstance(owner, api.Interpreter) else {}
        rules |= {f"`{flag}`": escaped(rule.format_map(limits)) for flag, rule in owner.flags.items()}
    return table(["Flag", "Rule"], rules.items())


def parameter_flags_part():
    """Return a table of the flags that need no responses."""
    interpreters = [each for each in BUILT_IN.interpreters.values() if not each.needs_responses]
    return flags_table([*interpreters, *BUILT_IN.models.values()])


def cutoffs_part():
    """Return a table of each interpreter's default cut-offs."""

    def listed(numbers):
        shown = (f"`{name}` {number:g}" if math.isfinite(number) else f"`{name}`" for name, number in numbers.items())
        return ", ".join(shown).replace(" -", " −")

    rows = []
    for name, interpreter in BUILT_IN.interpreters.items():
        cutoffs = interpreter.cutoffs
        rows.append([f"`{name}`", listed(cutoffs.bands), listed(cutoffs.limits), escaped(cutoffs.source)])
    return table(["Name", "Labels, and where each starts", "Other limits", "Source"], rows)


def template_files_part():
    """Return a table of the template files, with the first sentence of each one's opening comment and its macros."""
    folder, rows = ROOT / "templates", []
    for pattern in ("*.j2", "html/*", "markdown/*", "word/*", "style/*", "*.js", "script/*"):
        for path in sorted(folder.glob(pattern)):
            text = path.read_text("utf-8")
            comment = re.match(r"(?:{#-?|/\*|//)(.*?\.)\s", text, re.DOTALL)
            sentence = escaped(comment[1].replace("\n//", " ")) if comment else ""
            macros = re.findall(r"{%-? macro ([a-z]\w*)", text)
            rows.append([f"`{path.relative_to(folder).as_posix()}`", sentence, code(macros)])
    return table(["File", "Description", "Macros"], rows)


PARTS = {
    "commands": commands_part,
    "shared-options": shared_options_part,
    "functions": lambda: names_table(other_names(api, inspect.isfunction)),
    "results": lambda: names_table(other_names(api, inspect.isclass), signatures=False),
    "other-functions": lambda: names_table(other_names(toolkit, inspect.isfunction)),
    "other-classes": lambda: names_table(other_names(toolkit, inspect.isclass)),
    "hooks": hooks_part,
    "reserved": reserved_part,
    "presets": presets_part,
    "bank-keys": lambda: keys_table(bank_schema(BUILT_IN)),
    "item-keys": lambda: keys_table(ITEM),
    "parameter-flags": parameter_flags_part,
    "response-flags": lambda: flags_table([BUILT_IN.interpreters["evidence"]]),
    "cutoffs": cutoffs_part,
    "template-files": template_files_part,
}


def regenerated(page):
    """Return a page's text with every generated part written again."""

    def replacement(match):
        start, name, end = match.groups()
        part = PARTS[name]() if name in PARTS else names_table(NAME_GROUPS[name].split())
        return f"{start}\n{part}\n\n{end}"

    return GENERATED.sub(replacement, page)


def main():
    """Rewrite the pages that are stale, and print their names."""
    for path in sorted((ROOT / "docs").glob("*.md")):
        old = path.read_text("utf-8")
        if (new := regenerated(old)) != old:
            path.write_text(new, "utf-8", newline="\n")
            print(f"Rewrote docs/{path.name}")


if __name__ == "__main__":
    main()
