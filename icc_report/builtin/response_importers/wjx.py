"""Import the answers that 问卷星 (Wenjuanxing) exports, by number or by text."""

import re
from collections.abc import Sequence

from icc_report import ItemColumn, ResponseSource
from icc_report.builtin.response_importers.common import importer_by_header, title_from_name
from icc_report.internal import ItemIndices, Layout, TableWithLayout
from icc_report.toolkit import N_, Frame

SUBMITTED = "提交答卷时间"
METADATA = {"序号", SUBMITTED, "所用时间", "来源", "来源详情", "来自IP", "总分", "用户ID"}
NO_ANSWER = re.compile(r"-[23]|[(（](空|跳过)[)）]")  # left empty, or skipped by the survey's logic
FILE_NAME = r"\d+_(?:按序号|按文本|\d)_(.+?)_\d+_\d+"


def _is_header(header: Sequence[str]) -> bool:
    return SUBMITTED in header


def lay_out(source: ResponseSource, frame: Frame) -> TableWithLayout:
    """Return the table and its layout, as a survey."""
    after_the_time = range(frame.header.index(SUBMITTED), len(frame.header))  # no question comes before the time
    indexes = [index for index in after_the_time if frame.header[index] not in METADATA]
    answers = {index: frame[index].map(lambda text: "" if NO_ANSWER.fullmatch(text) else text) for index in indexes}
    items = tuple(ItemIndices(ItemColumn(frame.header[index]), answer=index) for index in indexes)
    layout = Layout(N_("问卷星 export"), items, survey=True, title=title_from_name(source, FILE_NAME))
    return TableWithLayout(frame.with_columns(answers), layout)


IMPORTER = importer_by_header("wjx", _is_header, lay_out)
