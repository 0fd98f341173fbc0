"""The registry of one run's plugins. It loads them, handles duplicate names, and reports which plugin failed."""

import importlib
import importlib.util
import logging
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, TypeVar

import pluggy

from icc_report.core.items import Item
from icc_report.core.plugins import hooks
from icc_report.core.plugins.declarations import (
    HOOKS,
    Contribution,
    check_declaration,
    check_hook_names,
    claimed_names,
    describe_error,
    kind_name,
)
from icc_report.core.plugins.hooks import (
    DRIFT,
    NO_PARAMETERS,
    NO_RESPONSES,
    Importer,
    Interpreter,
    Model,
    ResponseImporter,
    Section,
    Statistic,
    Writer,
)
from icc_report.core.responses.source import ResponseSource
from icc_report.core.source import Source
from icc_report.support.errors import IccReportError, PluginError, quoted, some, suggest
from icc_report.support.files import YAML_SUFFIXES

BUILTIN = [
    f"icc_report.builtin.{kind}"
    for kind in ("models", "statistics", "interpreters", "sections", "importers", "response_importers", "writers")
]

# No plugin may use these names. For any other built-in name, a plugin's value replaces the built-in one, so that a new
# built-in name never breaks a plugin.
RESERVED: dict[type, set[str]] = {
    Model: {"rasch", "1pl", "2pl", "3pl", "4pl", "normal-ogive", "normal ogive", "normal_ogive", "grm", "gpcm", "pcm"},
    Interpreter: {"discrimination", "difficulty", "guessing", "evidence"},
    Statistic: {
        *(f"{name} per item" for name in ("n", "mean", "maximum", "item_rest", "expected_item_rest", "frequencies")),
        *(f"{name} per item" for name in ("rmsd", "s_x2", "misfit_p", "points", "options")),
        *(f"{name} per scale" for name in ("n", "items", "complete", "maximum", "mean", "median", "sd", "sem")),
        *(f"{name} per scale" for name in ("alpha", "score_bins", "score_counts", "theta_mean", "theta_sd")),
        "ability_counts per scale",
    },
    ResponseImporter: {"table"},
    Writer: {".html", ".pdf", ".json", ".md", ".csv", ".xlsx"},
    Importer: {
        *("flexmirt", "bilog", "parscale", "winsteps", "py-irt", "icc-report", "mirt", "tam", "catr", "testdesign"),
        *("promis", "timss", "naep", "pisa", "enem", "table"),
    },
}

Kind = TypeVar("Kind", bound=Contribution)
log = logging.getLogger(__name__)


class Plugin(NamedTuple):
    """One loaded plugin, with the values that its hooks returned."""

    name: str
    version: str
    source: str  # "built in", "installed", or where it was loaded from
    contributions: tuple[Contribution, ...] = ()

    @property
    def is_built_in(self) -> bool:
        """Whether the plugin is part of icc-report."""
        return self.source == "built in"


class Registry:
    """A set of loaded plugins: the built-in ones, the installed ones, and any that the caller passes.

    `plugins` may be paths of .py files, names of modules, or modules and other objects that have hooks. With
    `installed=False`, installed plugins are left out. PluginError is raised if a given plugin cannot be loaded.

    Pass a registry as `plugins` to functions such as `load_bank`, so that the plugins are loaded only once.

    - `plugins`: a record of each plugin that was loaded.
    - `broken`: a message for each installed plugin that could not be loaded.
    - `files`: the .py files among the plugins that the caller passed.
    """

    def __init__(self, plugins: Iterable[object] = (), *, installed: bool = True) -> None:
        self.plugins: list[Plugin] = []
        self.broken: list[str] = []
        self.files: list[Path] = []
        self._manager = pluggy.PluginManager(hooks.PROJECT)
        self._manager.add_hookspecs(hooks)
        self._claims: dict[tuple[type, str], list[Contribution]] = {}
        self._owners: dict[int, Plugin] = {}
        for module in BUILTIN:
            self._add(Plugin(module, "", "built in"), importlib.import_module(module))
        if installed:
            self._add_installed()
        self._installed = installed
        given = [plugins] if isinstance(plugins, str | os.PathLike) else list(plugins)
        self._loadable = [_loadable(plugin) for plugin in given]
        for plugin in given:
            self._add_given(plugin)
        for (kind, name), claims in self._claims.items():
            is_given = any(self.owner(claim).source not in ("built in", "installed") for claim in claims)
            # Raise now, or the given plugin's author could be testing the other model.
            if kind is Model and len(claims) > 1 and is_given:
                raise self._clash(kind, name)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle only where the plugins come from, so that a copy loads them again."""
        return partial(Registry, installed=self._installed), (self._loadable,)

    @property
    def clashes(self) -> list[str]:
        """A message for each name that several plugins use. Such a name causes an error only when it is needed."""
        return [str(self._clash(*key)) for key, claims in self._claims.items() if len(claims) > 1]

    def _add_installed(self) -> None:
        """Add the installed plugins. One that cannot be loaded gives a warning, and is left out."""
        for entry in sorted(entry_points(group=hooks.PROJECT), key=lambda entry: entry.value):
            name, version = (entry.dist.name, entry.dist.version) if entry.dist else (entry.name, "")
            try:
                with _loading(name):
                    self._add(Plugin(name, version, "installed"), entry.load())
            except PluginError as error:
                self.broken.append(str(error))
                log.warning("%s It is left out.", error, exc_info=log.isEnabledFor(logging.DEBUG))

    def _add_given(self, plugin: object) -> None:
        """Add a plugin that is given as a file's path, a module's name or an object."""
        if isinstance(plugin, str | os.PathLike):
            source = os.fspath(plugin)
            is_file = source.endswith(".py")
            name = Path(source).name if is_file else source
            with _loading(name):
                plugin = self._import_file(Path(source)) if is_file else importlib.import_module(source)
        else:
            name, source = getattr(plugin, "__name__", type(plugin).__name__), "Python"
        with _loading(name):
            self._add(Plugin(name, str(getattr(plugin, "__version__", "")), source), plugin)

    def _import_file(self, path: Path) -> object:
        """Import a plugin's file, or return its module if that is loaded already."""
        if not path.is_file():
            raise PluginError(f"The plugin file {path} was not found.")
        self.files.append(path)
        for loaded in self._manager.get_plugins():
            if (file := getattr(loaded, "__file__", None)) and path.samefile(file):
                return loaded
        spec: Any = importlib.util.spec_from_file_location(f"icc_report_plugin_{path.stem}", path)
        module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return module

    def _add(self, plugin: Plugin, module: object) -> None:
        """Call a plugin's hooks, check the objects that they return, and register each object under its names."""
        if self._manager.is_registered(module):
            return
        check_hook_names(module, self._manager)
        self._manager.register(module, name=str(id(module)))
        contributions = []
        for hook, kind in HOOKS.items():
            # Call this plugin alone. A call of all plugins would not show which one gave a result or an exception.
            others = [other for other in self._manager.get_plugins() if other is not module]
            for result in self._manager.subset_hook_caller(hook, others)():
                for value in [result] if isinstance(result, kind) else result:
                    check_declaration(value, kind, hook)
                    contributions.append(value)
        plugin = plugin._replace(contributions=tuple(contributions))
        self.plugins.append(plugin)
        for value in contributions:
            self._owners[id(value)] = plugin
            for name in claimed_names(value):
                claims = self._claims.setdefault((type(value), name), [])
                if claims and self.owner(claims[0]).is_built_in and _replaces_built_in(value, name):
                    claims.clear()
                claims.append(value)

    def _clash(self, kind: type, name: str) -> PluginError:
        owners = " and ".join(self.owner(claim).name for claim in self._claims[kind, name])
        hint = ", or pass replaces=True to replace a built-in one" if kind is Interpreter else ""
        return PluginError(f"The {kind_name(kind)} '{name}' is claimed by both {owners}. Rename one{hint}.")

    def _claimed(self, kind: type[Kind]) -> dict[str, Kind]:
        """Return the first object of this kind that was registered under each name, even if others have that name."""
        return {name: claims[0] for (_, name), claims in self._claims.items() if isinstance(claims[0], kind)}

    def _only(self, kind: type[Kind], name: str) -> Kind:
        """Return the object of this kind that has this name. Raise PluginError if several have it."""
        claims: list[Any] = self._claims[kind, name]
        if len(claims) > 1:
            raise self._clash(kind, name)
        only: Kind = claims[0]
        return only

    def _all(self, kind: type[Kind]) -> dict[str, Kind]:
        """Return all the objects of this kind by name. Raise PluginError if two have the same name."""
        return {value.name: self._only(kind, name) for name, value in self._claimed(kind).items()}

    @cached_property
    def models(self) -> dict[str, Model]:
        """Every `Model`, by name."""
        return {model.name: model for model in self._claimed(Model).values()}

    @cached_property
    def interpreters(self) -> dict[str, Interpreter]:
        """Every `Interpreter` by name, in the order in which they run."""
        return self._all(Interpreter)

    @cached_property
    def item_statistics(self) -> dict[str, Statistic]:
        """Every `Statistic` of an item, by name."""
        return self._statistics("item")

    @cached_property
    def scale_statistics(self) -> dict[str, Statistic]:
        """Every `Statistic` of a scale, by name."""
        return self._statistics("scale")

    def _statistics(self, per: str) -> dict[str, Statistic]:
        chosen = (self._only(Statistic, name) for name in self._claimed(Statistic))
        return {statistic.name: statistic for statistic in chosen if statistic.per == per}

    @cached_property
    def built_in_statistics(self) -> dict[str, list[Statistic]]:
        """The built-in statistics under the keys "item" and "scale", even those whose name a plugin has taken."""
        ours = [each for each in self._contributions(Statistic) if self.owner(each).is_built_in]
        return {per: [each for each in ours if each.per == per] for per in ("item", "scale")}

    @cached_property
    def plugin_statistics(self) -> dict[str, list[Statistic]]:
        """The statistics that are not built in, under the keys "item" and "scale"."""
        named = [*self.item_statistics.values(), *self.scale_statistics.values()]
        theirs = [each for each in named if not self.owner(each).is_built_in]
        return {per: [each for each in theirs if each.per == per] for per in ("item", "scale")}

    @cached_property
    def sections(self) -> dict[str, Section]:
        """Every `Section`, by name."""
        return self._all(Section)

    @cached_property
    def flags(self) -> list[str]:
        """The code of every flag that a model, an interpreter or the analysis itself can raise."""
        sources: list[Model | Interpreter] = [*self.interpreters.values(), *self.models.values()]
        return list(
            dict.fromkeys([*(code for source in sources for code in source.flags), NO_PARAMETERS, NO_RESPONSES, DRIFT])
        )

    @cached_property
    def response_flags(self) -> set[str]:
        """The codes of the flags that can be raised only with responses."""
        interpreters = [each for each in self.interpreters.values() if not each.needs_responses]
        sources: list[Model | Interpreter] = [*interpreters, *self.models.values()]
        return set(self.flags) - {NO_PARAMETERS, DRIFT} - {code for source in sources for code in source.flags}

    @cached_property
    def locales(self) -> tuple[Path, ...]:
        """The folders of the plugins' translations (.po files)."""
        folders = (getattr(value, "translations", None) for plugin in self.plugins for value in plugin.contributions)
        return tuple(dict.fromkeys(Path(folder) for folder in folders if folder))

    def model(self, name: str) -> Model:
        """Return the model that has this name or alias, in any letter case. Raise IccReportError if there is none."""
        folded = name.strip().casefold()
        if (Model, folded) not in self._claims:
            known = f"Known models: {some(self.models, 50)}. A plugin's model needs --plugin, or the plugin installed."
            raise IccReportError(" ".join([f"Unknown model {quoted(name)}.", known, *self.broken]))
        return self._only(Model, folded)

    def categories_of(self, item: Item) -> int:
        """Return how many categories an item's model has, or 0 if the item has no parameters."""
        return max(self.models[item.model].category_counts(item.parameters)) if item.parameters else 0

    def writer_for(self, path: Path, of_report: bool) -> Writer:
        """Return the writer for a path's suffix. Raise IccReportError if there is none.

        `of_report` is False for a comparison or a linking, which need a writer that has `document`.
        """
        suffix = path.suffix.casefold()
        if (Writer, suffix) not in self._claims:
            hint = suggest(suffix, self._claimed(Writer))
            raise IccReportError(" ".join([f"{path}: no format has the suffix '{suffix}'.", hint, *self.broken]))
        writer = self._only(Writer, suffix)
        if of_report or writer.document:
            return writer
        for other in self._contributions(Writer):  # a built-in writer that the plugin's replaced
            if other.suffix == suffix and other.document:
                return other
        raise IccReportError(f"{path}: the writer '{writer.name}' writes only reports. Choose another format.")

    def _contributions(self, kind: type[Kind]) -> list[Kind]:
        """Return every object of this kind, such as every `Writer`, with those of plugins before the built-in ones."""
        plugins = sorted(self.plugins, key=lambda plugin: plugin.is_built_in)
        return [value for plugin in plugins for value in plugin.contributions if isinstance(value, kind)]

    def importer_for(self, source: Source, built_in: bool = True) -> Importer | None:
        """Return the importer for a file of parameters, or None if the file is YAML or no importer recognises it.

        If the user gave --preset, it names the importer. Otherwise the plugins' importers are asked and then, if
        `built_in` is true, the built-in ones.
        """
        if preset := source.options.preset:
            if (Importer, preset.casefold()) not in self._claims:
                known = self._claimed(Importer)
                raise IccReportError(f"There is no preset {quoted(preset)}. {suggest(preset, known)}")
            return self._only(Importer, preset.casefold())
        if source.path.suffix.casefold() in YAML_SUFFIXES:
            return None
        for importer in self._contributions(Importer):
            with self.blame(importer):
                if (built_in or not self.owner(importer).is_built_in) and importer.recognizes(source):
                    return importer
        return None

    def response_importer_for(self, source: ResponseSource) -> ResponseImporter | None:
        """Return the first importer that recognises a file of responses, or None. Plugins are asked first."""
        for importer in self._contributions(ResponseImporter):
            with self.blame(importer):
                if importer.recognizes(source):
                    return importer
        return None

    @property
    def plain_table(self) -> ResponseImporter:
        """The importer for a file of responses that no importer recognises."""
        return self._only(ResponseImporter, "table")

    def owner(self, value: Contribution) -> Plugin:
        """Return the plugin that provided `value`, which is a model, an interpreter or the like."""
        return self._owners[id(value)]

    def fault(self, value: Contribution, error: BaseException, item: str | None = None) -> PluginError:
        """Return a PluginError for an exception that `value` raised. It names the plugin, the item and the cause."""
        where = f" on item {item}" if item else ""
        return _failure(self.owner(value).name, f"failed{where}, in its {kind_name(type(value))} '{value.name}'", error)

    @contextmanager
    def blame(self, value: Contribution, item: str | None = None) -> Iterator[None]:
        """Turn an exception in the `with` block into a PluginError that names the plugin which provided `value`.

        An IccReportError or a MemoryError passes through unchanged.
        """
        try:
            yield
        except (IccReportError, MemoryError):
            raise
        except (Exception, SystemExit) as error:
            raise self.fault(value, error, item) from error


def _replaces_built_in(value: Contribution, name: str) -> bool:
    """Return whether `value`, from a plugin, may replace the built-in object that has this name."""
    is_reserved = name in RESERVED.get(type(value), ())
    return not is_reserved or (isinstance(value, Interpreter) and value.replaces)


def _loadable(plugin: object) -> object:
    """Return a plugin in a form that can be pickled and loaded again from any working directory."""
    if isinstance(plugin, ModuleType):
        return plugin.__name__
    is_file = isinstance(plugin, str | os.PathLike) and os.fspath(plugin).endswith(".py")
    return os.path.abspath(str(plugin)) if is_file else plugin


def as_registry(plugins: Registry | Iterable[object]) -> Registry:
    """Return `plugins` if it is a registry already, or else a new registry with those plugins."""
    return plugins if isinstance(plugins, Registry) else Registry(plugins)


@contextmanager
def _loading(plugin: str) -> Iterator[None]:
    """Turn an exception in the `with` block into a PluginError that says that the plugin could not be loaded."""
    try:
        yield
    except PluginError:
        raise
    except (Exception, SystemExit) as error:
        raise _failure(plugin, "could not be loaded", error) from error


def _failure(plugin: str, what: str, error: BaseException) -> PluginError:
    """Return a PluginError, with a hint if the plugin seems to treat arrays as single numbers."""
    cause = describe_error(error)
    for_arrays = re.search("0-dimensional arrays|length-1 arrays|truth value of an array", cause)
    hint = " The arguments are arrays: use np.exp and np.where, not math.exp and if." if for_arrays else ""
    return PluginError(f"Plugin {plugin} {what}: {cause}.{hint}")
