from icc_report import Export, ItemColumn, ResponseImporter, hookimpl


def recognizes(source):
    return b"Handset,State," in source.start


def read(source):
    frame = source.frame(source.header(lambda cells: cells[0] == "Handset"))
    unfinished = frame.find("state").where(lambda text: text != "finished")
    frame = source.without(frame, unfinished, "Unfinished attempts, set aside")
    columns = [ItemColumn(name, marks=cells) for name, cells in zip(frame.header[2:], frame.columns[2:])]
    return Export("Handset export", columns, frame.lines, certain=True, blank="wrong")


@hookimpl
def icc_response_importers():
    return [ResponseImporter("handsets", recognizes, read)]
