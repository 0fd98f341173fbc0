"""Which model a cell or a title names."""

import re
from collections.abc import Collection
from functools import lru_cache
from unicodedata import normalize

# Patterns of lower-case words, parted by single spaces. An earlier one claims its words first.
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
# These mean a model only as a whole cell. The logit is the link of any model that names no other.
CODES = {"gr": "grm", "graded": "grm", "gpc": "gpcm", "pc": "pcm", "logit": "", "logistic": ""}
LISTS = {"grm": "thresholds", "gpcm": "steps", "pcm": "steps"}
POLYTOMOUS = {*LISTS, "nominal", "sequential"}
LOGISTIC = {"rasch": set(), "2pl": {"a"}, "3pl": {"a", "c"}, "4pl": {"a", "c", "u"}}  # with their parameters beside b


def model_name(text: str, known: Collection[str]) -> str:
    """The name of the model in a cell that should hold one, or the text itself if we know no such name."""
    if text.strip() in known:
        return text.strip()
    model = whole_name(text)
    return text.strip() if model is None else model


@lru_cache(4096)
def whole_name(text: str) -> str | None:
    """The model, if the text says nothing else, as in 'Graded response model (GRM)'."""
    models, rest = _search(text)
    rest = re.sub(r"\b(model|irt)\b|模型", "", rest).replace(" ", "")
    if not models:
        return CODES.get(rest)
    return models[0] if len(models) == 1 and not rest else None


def mentioned(text: str) -> tuple[str, ...]:
    model = whole_name(text)
    return (model,) if model else _search(text)[0]


@lru_cache(4096)
def _search(text: str) -> tuple[tuple[str, ...], str]:
    """The models that a text mentions, and its other words."""
    words = " ".join(re.findall(r"[^\W_]+", normalize("NFKC", text[:1000]).casefold()))
    if not ANY_SPELLING.search(words):  # most cells, which this spares a search for each model
        return (), words
    models = []
    for model, pattern in MENTION.items():
        words, count = pattern.subn("", words)
        if count:
            models.append(model)
    return tuple(models), words
