"""Telling items from other columns by evidence: a family of like headers, with like ranges."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from icc_report.core.exports import ItemColumn
from icc_report.responses.profiles import Profile, usual_profile
from icc_report.responses.totals import Sampled, copied_from
from icc_report.support.related import are_related
from icc_report.support.text import fold

# These words only ever spare a question about a column that is no family's, or raise one. They make nothing an item.
ABOUT_PEOPLE = re.compile(
    r"\b(person|student|respondent|examinee|candidate|participant|subject|pupil|user|case|[sp]?id|name|surname|e?mail|"
    r"class|group|school|grade|period|section|teacher|year|gender|sex|female|male|age|education|race|ethnicity|"
    r"country|form|version|booklet|weight|date|time|timestamp|duration|rank|percent|percentage|total|sum|score|mean|"
    r"average|correct|result|unnamed|index|no)s?\b|"
    r"%|学号|考号|姓名|考生|序号|编号|班级|学校|性别|年龄|年级|学历|总分|得分|成绩|分数|排名"
)
PERSONAL_QUESTION = re.compile(
    r"\b(your (gender|sex|age|name|class|year|grade|school|ethnicity|race)|how old)\b|^\W*(gender|sex|age)\W*$|"
    r"性别|年龄|年级|学历"
)
UNIFORM = 0.6  # of a family's members, which are alike
FEWEST_IN_A_SECOND_FAMILY, SURELY_A_FAMILY = 3, 5


class Sorted(NamedTuple):
    items: list[int]
    doubtful: dict[int, bool]  # with whether each is more likely an item


def is_about_people(column: ItemColumn) -> bool:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[_\d]", " ", column.stem or column.header)
    if column.stem:
        return bool(PERSONAL_QUESTION.search(fold(words)))
    return bool(ABOUT_PEOPLE.search(fold(words)))


def shape(name: str) -> str:
    """What the headers of one family share: Q1 and Q12b have the shape q#. It is empty for a name of its own."""
    if re.search(r"\d", name):
        return fold(re.sub(r"\d+([_.]\d+)*[a-h]?\b|\d+", "#", name))
    lettered = re.fullmatch(r"(.+[_. -])?[A-Za-z]", name)
    return f"{fold(lettered[1] or '')}@" if lettered else ""


def sort_columns(
    columns: Sequence[ItemColumn], profiles: Mapping[int, Profile], numbers: Sampled, summed: set[int], is_survey: bool
) -> Sorted:
    """Of the columns in `profiles`. A total counts those in `summed`. Any in neither list is no item."""
    candidates = [at for at, each in profiles.items() if each.kind not in ("text", "empty")]
    families: dict[str, list[int]] = {}
    for at in candidates:
        families.setdefault(shape(columns[at].id), []).append(at)
    named = [members for name, members in families.items() if name and len(members) > 1]
    keyed = [at for at in profiles if columns[at].key]
    main = max(named, key=lambda members: _weight(members, columns, profiles), default=[])
    if not keyed and len(main) < max(len(families.get("", ())) / 3, 2):
        return _without_a_family(columns, {at: profiles[at] for at in candidates}, summed)
    sorter = _Sorter(columns, profiles, keyed or main, is_survey)
    for members in families.values():
        is_second = sorter.is_second_family(members)
        for at in members:
            sorter.place(at, is_second and not (at in numbers and copied_from(numbers[at], sorter.among(numbers))))
        sorter.weigh_as_a_scale(members, numbers)
    unanswered = [
        at for at, each in profiles.items() if each.kind == "empty" and sorter.is_member(at) and not is_survey
    ]
    return Sorted(sorted({*sorter.items, *keyed, *unanswered}), sorter.doubtful)


def _weight(
    members: Sequence[int], columns: Sequence[ItemColumn], profiles: Mapping[int, Profile]
) -> tuple[int, float]:
    """Of two families of one size, such as answers and their times, the items have the narrower range."""
    count = sum(not is_about_people(columns[at]) for at in members)
    return count or len(members) - 1, -usual_profile([profiles[at] for at in members]).high


class _Sorter:
    def __init__(
        self, columns: Sequence[ItemColumn], profiles: Mapping[int, Profile], main: Sequence[int], is_survey: bool
    ) -> None:
        self.columns, self.profiles, self.main, self.is_survey = columns, profiles, main, is_survey
        self.shapes = {shape(columns[at].id) for at in main} - {""}
        self.usual = usual_profile([profiles[at] for at in main])
        self.is_uniform = sum(profiles[at].is_like(self.usual) for at in main) >= UNIFORM * len(main)
        self.has_keys = any(columns[at].key for at in main)
        self.items: list[int] = []
        self.doubtful: dict[int, bool] = {}

    def among(self, numbers: Sampled) -> Sampled:
        return {at: numbers[at] for at in self.main if at in numbers}

    def is_member(self, at: int) -> bool:
        return shape(self.columns[at].id) in self.shapes

    def is_second_family(self, members: Sequence[int]) -> bool:
        """Such as a questionnaire's second scale."""
        name = shape(self.columns[members[0]].id)
        if not name or name in self.shapes or any(is_about_people(self.columns[at]) for at in members):
            return False
        if sum(self.profiles[at].is_like(self.usual) for at in members) < len(members):
            return False
        is_large = len(members) >= min(max(len(self.main) / 2, FEWEST_IN_A_SECOND_FAMILY), SURELY_A_FAMILY)
        return is_large or self._shares_the_numbering(members)

    def _shares_the_numbering(self, members: Sequence[int]) -> bool:
        """As in R1, R2, P3, P4, or Q1, Q2R, Q3."""
        numbers = [re.sub(r"\D", "", self.columns[at].id) for at in sorted([*self.main, *members])]
        return numbers == [str(number) for number in range(1, len(numbers) + 1)]

    def place(self, at: int, is_of_second_family: bool) -> None:
        column, profile = self.columns[at], self.profiles[at]
        is_like = profile.is_like(self.usual)
        if column.key:
            return
        if is_of_second_family or (self.is_member(at) and self._belongs(column, profile)):
            self.items.append(at)
        elif self.is_member(at):
            if is_like or profile.is_ordered or profile.kind == "letters":
                self.doubtful[at] = not self.is_survey and not is_about_people(column) and profile.kind == "numbers"
        elif (is_like or profile.is_ordered) and _could_be_an_item(column, profile):
            is_named = re.search(r"essay|task|problem|question|item|作文", fold(column.header))
            self.doubtful[at] = bool(is_named) or (is_like and profile.kind == "words")

    def weigh_as_a_scale(self, members: Sequence[int], numbers: Sampled) -> None:
        """A family in doubt is more likely a scale with a range of its own if its members rise together."""
        if len(members) < FEWEST_IN_A_SECOND_FAMILY or not all(at in self.doubtful and at in numbers for at in members):
            return
        is_copied = any(copied_from(numbers[at], self.among(numbers)) for at in members)
        if shape(self.columns[members[0]].id) and not is_copied and are_related([numbers[at] for at in members]):
            self.doubtful |= dict.fromkeys(members, True)

    def _belongs(self, column: ItemColumn, profile: Profile) -> bool:
        usual = self.usual
        if column.stem and is_about_people(column):
            return False
        if self.has_keys or profile.kind != usual.kind:
            return self.has_keys and profile.kind == "numbers" and profile.low <= 1
        if profile.is_like(usual) or not (self.is_uniform or self.is_survey) or profile.kind == "letters":
            return True
        # A test may have a few questions that are worth more than the rest, and on those someone scores little.
        is_marks = profile.kind == "numbers" and usual.low <= 0 and not self.is_survey
        return is_marks and (profile.low <= 0 or profile.high <= usual.high)


def _could_be_an_item(column: ItemColumn, profile: Profile) -> bool:
    is_constant = profile.kind == "numbers" and profile.low == profile.high
    return not (is_about_people(column) or profile.numbers_people or is_constant)


def _without_a_family(columns: Sequence[ItemColumn], profiles: Mapping[int, Profile], summed: set[int]) -> Sorted:
    """A total and like ranges are then the only evidence, so any column that could go either way is asked about."""
    possible = [at for at, each in profiles.items() if not each.numbers_people and not is_about_people(columns[at])]
    ordered = [at for at in possible if profiles[at].is_ordered]
    if len(summed & profiles.keys()) > 2:
        return Sorted([at for at in profiles if at in summed], {at: False for at in ordered if at not in summed})
    if not possible:
        return Sorted([], {})
    usual = usual_profile([profiles[at] for at in (ordered if len(ordered) > 1 else possible)])
    alike = [at for at, each in profiles.items() if each.is_like(usual)]
    items = [at for at in alike if at in possible]
    doubtful = {at: at in alike or len(items) < 2 for at in profiles if at not in items and at in {*alike, *ordered}}
    if len(doubtful) < len(items):
        doubtful = dict.fromkeys(doubtful, False)
    return Sorted(items or ([] if doubtful else possible), doubtful)
