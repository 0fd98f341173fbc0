from icc_report import Imported, Importer, hookimpl


def read(source):
    return Imported({"items": [{"b": word} for word in source.text.split()]}, ["Read as Rasch difficulties."])


@hookimpl
def icc_importers():
    return [Importer("difficulties", lambda source: source.path.suffix == ".dif", read)]
