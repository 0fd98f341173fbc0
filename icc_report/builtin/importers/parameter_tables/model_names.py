"""Recognise the names of models in cells and titles."""

import re
from collections.abc import Collection
from functools import lru_cache
from unicodedata import normalize

# Patterns of lower-case words with single spaces. Words that match one pattern are not tried against later ones.
SPELLINGS = {
    "gpcm": "generali[sz]ed partial credit|(two|2) parameter partial credit|gpcm|2ppc|广义分部评分",
    "pcm": "partial credit|pcm|分部评分",
    "grm": "graded response|graded model|grm|等级反应",
    "nominal": "nominal response|nominal model|nrm",
    "sequential": "sequential response|sequential model",
    "normal-ogive": "normal ogive|probit",
    "rasch": "rasch|1 ?plm?|(one|1) parameter logistic",
    "2pl": "2 ?plm?|(two|2) parameter logistic",
    "3pl": "3 ?plm?|(three|3) parameter logistic",
    "4pl": "4 ?plm?|(four|4) parameter logistic",
}
MENTION = {model: re.compile(f"(?<![a-z0-9])({words})(?![a-z0-9])") for model, words in SPELLINGS.items()}
ANY_SPELLING = re.compile("|".join(SPELLINGS.values()))
# These name a model only if they are the whole cell. "Logit" names none, because it is the default link function.
CODES = {"gr": "grm", "graded": "grm", "gpc": "gpcm", "pc": "pcm", "logit": "", "logistic": ""}
LIST_PARAMETERS = {"grm": "thresholds", "gpcm": "steps", "pcm": "steps"}  # the name of each model's list parameter
POLYTOMOUS = {*LIST_PARAMETERS, "nominal", "sequential"}
LOGISTIC = {"rasch": set(), "2pl": {"a"}, "3pl": {"a", "c"}, "4pl": {"a", "c", "u"}}  # parameters other than b


def model_name(text: str, known: Collection[str]) -> str:
    """Return the standard name of the model in a cell, such as "grm" for 'Graded response'.

    A text that is in `known`, or that is not recognised, is returned as it is, without outer spaces.
    """
    if text.strip() in known:
        return text.strip()
    model = whole_name(text)
    return text.strip() if model is None else model


@lru_cache(4096)
def whole_name(text: str) -> str | None:
    """Return a model's standard name if the text names that model and says nothing else, or else None.

    'Graded response model (GRM)' gives "grm", but 'GRM estimates' gives None. 'Logit' and 'logistic' give "".
    """
    models, rest = _search(text)
    rest = re.sub(r"\b(model|irt)\b|模型", "", rest).replace(" ", "")
    if not models:
        return CODES.get(rest)
    return models[0] if len(models) == 1 and not rest else None


def mentioned(text: str) -> tuple[str, ...]:
    """Return the models that a text mentions anywhere."""
    model = whole_name(text)
    return (model,) if model else _search(text)[0]


@lru_cache(4096)
def _search(text: str) -> tuple[tuple[str, ...], str]:
    """Return the standard names of the models that a text mentions, and the text's other words in lower case."""
    words = " ".join(re.findall(r"[^\W_]+", normalize("NFKC", text[:1000]).casefold()))
    if not ANY_SPELLING.search(words):  # true of most cells, and quicker than a search for each model
        return (), words
    models = []
    for model, pattern in MENTION.items():
        words, count = pattern.subn("", words)
        if count:
            models.append(model)
    return tuple(models), words
