"""问卷星's download of answers, by number or by text."""

import re
from collections.abc import Sequence

from icc_report import Export, ItemColumn, ResponseImporter, ResponseSource
from icc_report.builtin.response_importers.marked import title_from_name
from icc_report.toolkit import N_

METADATA = {"序号", "提交答卷时间", "所用时间", "来源", "来源详情", "来自IP", "总分", "用户ID"}
NO_ANSWER = re.compile(r"-[23]|[(（](空|跳过)[)）]")  # left empty, or skipped by the survey's logic
FILE_NAME = r"\d+_(?:按序号|按文本|\d)_(.+?)_\d+_\d+"


def _is_header(header: Sequence[str]) -> bool:
    return "提交答卷时间" in header


def read(source: ResponseSource) -> Export:
    header = source.header(_is_header)
    assert header
    frame = source.frame(header)
    columns = [
        ItemColumn(name, cells.map(lambda text: "" if NO_ANSWER.fullmatch(text) else text))
        for name, cells in zip(frame.header, frame.columns, strict=True)
        if name not in METADATA
    ]
    return Export(N_("问卷星 export"), columns, frame.lines, survey=True, title=title_from_name(source, FILE_NAME))


IMPORTER = ResponseImporter("wjx", lambda source: source.header(_is_header) is not None, read)
