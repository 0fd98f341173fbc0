"""From a row's numbers, in the terms of its layout, to our parameters."""

from collections.abc import Callable
from itertools import pairwise
from statistics import fmean

from icc_report.builtin.importers.gathering import Fields, RowError, position, tidy
from icc_report.builtin.importers.tables.presets import MODEL_NAMES, POSITIONAL
from icc_report.errors import quoted

Remark = Callable[[str], None]

ROUNDING = 0.011
LISTS = {"grm": "thresholds", "gpcm": "steps", "pcm": "steps"}
ASK_SIGN = (
    "Steps are given as offsets d from b, and programs differ in their sign. Pass --step-sign minus for b - d "
    "(TIMSS, NAEP, PARSCALE) or --step-sign plus for b + d (PISA, ConQuest, TAM), or a --preset."
)
ASK_MODEL = (
    "The table does not say whether b1, b2… are graded thresholds or partial-credit steps. "
    "Pass --model grm or --model gpcm."
)


class UnsettledError(Exception):
    """Something that an option must settle for the whole file."""


def model_name(text: str) -> str:
    name = "".join(text.casefold().split()).replace("-pl", "pl")
    return MODEL_NAMES.get(name, name if name in POSITIONAL else text.strip())


def convert(values: Fields, se: Fields, model: str, fallback: str, sign: str | None, remark: Remark) -> Fields:
    """`model` is the row's own, and `fallback` the one for positions that the row does not explain."""
    meta: Fields = {}
    if "values" in values:
        values, se = (_by_position(given.pop("values", []), model) | given for given in (values, se))
    listed = LISTS.get(model or fallback)
    for given in (values, se):  # many say thresholds for steps, so the model decides
        if listed and listed not in given and (other := "steps" if listed == "thresholds" else "thresholds") in given:
            given[listed] = given.pop(other)
    _from_intercepts(values, meta, listed)
    _from_offsets(values, se, meta, listed or "steps", sign, remark)
    if positions := values.pop("positions", None):
        if len(positions) > 1 and not listed:
            raise UnsettledError(ASK_MODEL)
        values[listed or "steps"], se[listed or "steps"] = positions, se.pop("positions", None)
    for name in ("steps", "thresholds"):
        if len(values.get(name, ())) == 1 and model not in LISTS:  # two categories: every model is the same curve
            (values["b"],), se["b"] = values.pop(name), (se.pop(name, None) or [None])[0]
    if model == "rasch" and values.get("a", 1) != 1:  # a 1PL with a common slope
        model = "2pl"
    for name, unused in (("c", 0), ("u", 1)):
        if not model and values.get(name) == unused:
            del values[name]
    meta |= {f"SE of {name}": error for name, error in se.items() if error and name not in values}
    errors = {name: error for name, error in se.items() if error is not None and name in values}
    return {**({"model": model} if model else {}), **values, "se": errors, "meta": meta}


def _by_position(numbers: list[float], model: str) -> Fields:
    if model not in POSITIONAL:
        raise RowError(
            f"The model is {quoted(model)}, so its PAR columns cannot be read. Use 1PL, 2PL, 3PL, PC, GPC or GR."
        )
    names = POSITIONAL[model]
    if model in LISTS and len(numbers) >= len(names):
        return dict(zip(names, [*numbers[: len(names) - 1], numbers[len(names) - 1 :]], strict=True))
    if len(numbers) > len(names):
        raise RowError(f"A {model} item has {len(names)} parameters, not {len(numbers)}. Clear the others.")
    return dict(zip(names, numbers, strict=False))


def _from_intercepts(values: Fields, meta: Fields, listed: str | None) -> None:
    a, scores = values.get("a", 1), values.pop("scores", None)
    if (intercept := values.pop("intercept", None)) is not None:
        if "b" in values:
            meta["intercept"] = intercept
        else:
            values["b"] = position(intercept, a)
    if sums := values.pop("sums", None):  # TAM: minus each category's intercept; `scores` are its slopes after a
        _require_even(list(scores or ())[: len(sums) - 1], [a * k for k in range(2, len(sums) + 1)])
        values["steps"] = [position(lower - upper, a) for lower, upper in pairwise([0, *sums])]
    elif (intercepts := values.pop("intercepts", None)) and (scores or "base" in values):  # mirt's partial credit
        _require_even(scores or [], list(range(len(intercepts) + 1)))
        values["steps"] = [position(high - low, a) for low, high in pairwise([values.pop("base", 0), *intercepts])]
    elif intercepts and listed == "steps":
        raise RowError("Intercepts are read as partial credit only beside mirt's ak or d0 columns. Export those too.")
    elif intercepts:
        values["thresholds"] = [position(intercept, a) for intercept in intercepts]


def _require_even(scores: list[float], even: list[float]) -> None:
    if scores and (len(scores) != len(even) or any(abs(s - e) > 0.01 for s, e in zip(scores, even, strict=True))):
        raise RowError("Its categories are not scored 0, 1, 2…: the nominal model is not supported.")


def _from_offsets(values: Fields, se: Fields, meta: Fields, listed: str, sign: str | None, remark: Remark) -> None:
    given = next((name for name in ("offsets", "steps", "thresholds", "positions") if name in values), None)
    if given is None:
        return
    if "b" not in values:
        if given == "offsets":
            raise UnsettledError(
                "The columns d1, d2… have no b beside them. Pass --map steps=d1,d2, or --map intercepts=d1,d2."
            )
        return
    numbers = values[given]
    if not any(numbers) and given == "offsets":
        del values[given]
        remark("All offsets are 0, so read as right or wrong")
        return
    location, meta["SE of location"] = values.pop("b"), se.pop("b", None)
    if given != "offsets" and not sign and abs(fmean(numbers) - location) < ROUNDING < abs(location) / 2:
        meta["location"] = location  # b is only their mean; that of offsets would be 0
        return
    if sign is None:
        raise UnsettledError(ASK_SIGN + " If they are positions already, pass --map meta=b." * (given != "offsets"))
    del values[given]
    meta["SE of offsets"] = se.pop(given, None)
    values[listed if given == "offsets" else given] = [
        tidy(location + offset if sign == "plus" else location - offset) for offset in numbers
    ]
