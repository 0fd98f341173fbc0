"""This module lists the words by which headers, row labels and cells are recognised.

Most constants are regular expressions that are matched against the result of `words_of`. A word in a header can
suggest the column's role, or cause a question to the user. But a column whose cells look like those of the items is
never left out only because of its header.
"""

import re

from icc_report.support.text import fold


def words_of(text: str) -> str:
    """Return a text in lower case with one space between its words, so that StudentID gives "student id"."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text[:300])
    return " ".join(re.findall(r"[^\W\d_]+|\d+|[#%]", fold(parted)))


def is_one_of(pattern: str, text: str) -> bool:
    """Return whether the whole of a header or label matches the pattern."""
    return bool(re.fullmatch(pattern, words_of(text)))


def mentions(pattern: str, text: str) -> bool:
    """Return whether a header contains a word that matches the pattern, or its plural.

    Only Latin letters count as part of the same word, because Chinese has no spaces between words.
    """
    return bool(re.search(rf"(?<![a-z])({pattern})s?(?![a-z])", words_of(text)))


def is_headed_as_a_total(header: str) -> bool:
    """Return whether a header names a total, as "Total" and "Score out of 20" do."""
    return is_one_of(f"({TOTAL}){OUT_OF}", header)


# Headers of columns that identify people, from the most reliable to the least.
WHO = (
    "person|student|respondent|examinee|candidate|participant|subject|pupil|user|case|learner|model|player|test ?taker"
)
NUMBER = "id|no|nr|num|number|code|#"
PERSON_NUMBER = rf"({WHO}) ?({NUMBER})|[sp] ?id|sis ?(user ?)?id|id ?number|matrikelnummer|学号|考号|学籍号|准考证号"
OTHER_ID = r"(zip ?grade|external|custom)? ?id|external ?(data ?)?reference|user ?name|login|编号"
ADDRESS = (
    rf"({WHO}|recipient)? ?e? ?mail ?(address|adresse)?|adresse (de courriel|e ?mail)|dirección de correo|"
    r"indirizzo e ?mail|адрес электронной почты|(电子)?(邮件|邮箱)(地址)?|メールアドレス"
)
FIRST_NAME = r"(recipient ?)?(first|given|fore) ?name|vorname|prénom|nombre|nome|voornaam|имя"
LAST_NAME = (
    r"(recipient ?)?(last|family|sur) ?name|nachname|nom( de famille)?|apellidos?( s)?|cognome|sobrenome|achternaam|"
    r"фамилия|姓氏?"
)
NAME = rf"(full|{WHO})? ?name|{WHO}|姓名|考生|学生"
SERIAL = r"response ?id|no|序号"
PERSON = "|".join([PERSON_NUMBER, OTHER_ID, ADDRESS, NAME, rf"({WHO})s"])
IDENTIFYING = rf"{PERSON}|{FIRST_NAME}|{LAST_NAME}|名字?|response ?id|sis login id|section( sis)?( id)?|sections"
ASKING = r"(what (is|s) )?(your )?|(请(输入|填写))?([您你]的)?"  # as in "What is your name?"

# Headers of other columns.
ITEM = rf"(item|question|task|q)s? ?({NUMBER}|name|identifier)?|题号|题目"
ANSWER = r"resp|responses?|answers?|options?|choices?|value|rating|作答|答案"
KEY = r"(answer )?keys?|solutions?|(correct|right) (answers?|responses?|options?)|gold|(正确|标准|参考)答案"
SCORE = r"scores?|(is )?correct|points?|pts|marks?|得分"
# A long table's columns may also have the names that are usual where language models are evaluated.
LONG_ITEM = rf"{ITEM}|(doc|sample|example|instance|problem|prompt) ?(id|idx|index)"
PREDICTION = (
    r"pred(iction|icted)?( (answer|label|choice|option))?|"
    r"(model|extracted|parsed|final) (answer|response|output|choice|prediction)"
)
LONG_VALUE = f"{ANSWER}|{PREDICTION}|{SCORE}|acc|exact match"
GOLD = r"(gold|true|expected|reference|target) (answer|label)|correct (label|choice|letter)|ground ?truth|target"
MAYBE_GOLD = r"answers?|label|correct|reference|expected|truth|答案"
TOPIC = r"topic|subject|category|task( name)?|subset|domain|主题|学科"
VERSION = r"(test |exam |key )?(version|form|booklet|set)( code| id)?|卷别"
TOTAL = (
    r"((grand|overall|raw|test|exam|quiz) )?(total|sum)( (scores?|marks?|points?|correct))?|(raw )?score|"
    r"summe|gesamt(punkte|punktzahl)?|somme|totaal|totale|suma|razem|总分|总成绩|合计|合計"
)
OUT_OF = r"( (out of|of|max))? ?\d*( (marks|points|pts|分))?"  # may follow a total's name, as in "out of 20"
# A column with one of these words is set aside if it is unlike the items. If it is like them, the user is asked.
ABOUT_PEOPLE = (
    rf"{WHO}|[sp]?id|name|surname|e?mail|class|group|school|grade|period|section|teacher|year|gender|sex|female|male|"
    r"age|education|race|ethnicity|country|form|version|booklet|weight|date|time|timestamp|duration|rank|percent|"
    r"percentage|total|sum|score|mean|average|correct|result|unnamed|index|no|%|"
    r"学号|考号|姓名|考生|序号|编号|班级|学校|性别|年龄|年级|学历|总分|得分|成绩|分数|排名"
)
# A column with one of these words does not hold people's ids, unless its header also says "id".
NO_ID = (
    r"class|group|school|grade|period|section|teacher|year|gender|sex|age|country|form|version|booklet|weight|date|"
    r"time|timestamp|duration|seconds|rank|percent|percentage|total|sum|score|mean|average|correct|result|comment|"
    r"note|remark|%|班级|学校|性别|年龄|年级|总分|得分|成绩|分数|排名|时间|备注"
)
PERSONAL_QUESTION = r"your (gender|sex|age|name|class|year|grade|school|ethnicity|race)|how old|性别|年龄|年级|学历"

# Labels of rows. Max, Min and Sum are left out, because they are also people's names.
KEY_ROW = rf"({KEY})( \w)?|correct|answers|lösung|corrigé|clave|chiave|sleutel|gabarito|klucz|答案|正[答解]"
MAXIMUM_ROW = (
    r"out of|max(imum|imale?)? (points?|marks?|scores?|punkte?|punktzahl|punten|puntos)|maximum|full marks|"
    r"(points |marks )?(possible|available)|barème|满分|分值|配点"
)
SUMMARY_ROW = (
    r"((overall|grand|test|class|item|group) )?(mean|average|median|totals?|minimum)|mittelwert|s ?d|"
    r"st(andar)?d ?dev(iation)?|(number|percent|[#%]) correct|(highest|lowest)( (mark|score))?|facility|weights?|"
    r"平均[值分]?|均值|合计|总计|标准差|最[高低]分"
)

# Words and codes in cells.
TRUE = {"true", "yes", "correct", "right", "wahr", "vrai", "verdadero", "ja", "oui", "sí", "是", "对", "正确", "✓", "√"}
FALSE = {"false", "no", "incorrect", "wrong", "falsch", "faux", "falso", "nein", "non", "否", "错", "错误", "✗", "×"}
NOT_GIVEN_WORDS = r"abs|absent|excused|exempt|not (reached|given|administered)|缺考"
ABSENCE = (
    rf"{NOT_GIVEN_WORDS}|absente|did not (sit|attend)|no show|dns|sick|abwesend|ausente|assente|afwezig|缺席|请假|欠席"
)
NO_OPINION = (
    r"don ?t know|not applicable|does not apply|refused?|no answer|missing|prefer not|n a|absent|excused|exempt|"
    r"skipped|不知道|不适用|拒[绝答]"
)
USUAL_CODES = {7, 8, 9, 66, 77, 88, 97, 98, 99, 888, 997, 998, 999, 9999, -1, -7, -8, -9, -66, -77, -88, -98, -99, -999}
