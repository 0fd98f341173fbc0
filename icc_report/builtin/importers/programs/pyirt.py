"""Import py-irt's best_parameters.json, which has one array for each parameter.

The file also has people's abilities and ids, which are not read.
"""

import json

from icc_report import Imported, Source

# `lambdas` is the lower asymptote in one model and the upper in another.
ARRAYS = {
    "1pl": {"b": "diff"},
    "2pl": {"a": "disc", "b": "diff"},
    "3pl": {"a": "disc", "b": "diff", "c": "lambdas"},
    "4pl": {"a": "disc", "b": "diff", "u": "lambdas"},
}


def recognizes(source: Source) -> bool:
    """Return whether the file is JSON with py-irt's fields "irt_model" and "diff"."""
    return source.path.suffix.lower() == ".json" and '"irt_model"' in source.text and '"diff"' in source.text


def read(source: Source) -> Imported:
    """Return the items in the file."""
    try:
        data = json.loads(source.text)
        model = str(data["irt_model"]).lower()
        if model not in ARRAYS:
            source.refuse(f"py-irt's {model} model is not supported, nor any multidimensional one; 1pl to 4pl are.")
        rows = zip(*(list(data[array]) for array in ARRAYS[model].values()), strict=True)
        items = []
        for index, row in enumerate(rows):
            parameters = dict(zip(ARRAYS[model], row, strict=True))
            items.append({**parameters, "id": data["item_ids"][str(index)]})
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        source.refuse(f"This is not py-irt's best_parameters.json, or it is damaged ({type(error).__name__}: {error}).")
    if any(not isinstance(value, int | float | str) for item in items for value in item.values()):
        source.refuse("Each item needs one number for each parameter. Multidimensional models are not supported.")
    mapping = ", ".join(f"{name} = {array}" for name, array in ARRAYS[model].items())
    return Imported({"items": items}, [f"py-irt parameters, {model}: {mapping}."])
