"""Each tool's export, written from one seeded table of known answers, and the ways in which people save it again."""

import csv
import json
import math
import random
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

import xlsxwriter

TITLE = "Unit 4"
PEOPLE = 40
RETAKERS = 6
WORDS = ["Amber", "Birch", "Cedar", "Dune"]
AGREEMENT = ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"]
AGREEMENT_ZH = ["非常不同意", "不同意", "一般", "同意", "非常同意"]
PRIVATE = re.compile(r"Person \d|Family\d|Given\d|user\d|example\.org|192\.0\.2|my own words", re.IGNORECASE)
STATISTICAL_FILES = Path(__file__).with_name("statistical_files")


@dataclass(frozen=True)
class Question:
    stem: str
    key: str  # empty for an essay or a rating
    maximum: float


@dataclass(frozen=True)
class Attempt:
    person: int
    number: int
    started: datetime
    answers: list  # empty if omitted, and None if the question was not drawn
    marks: list  # None if there is no mark

    @property
    def name(self):
        return f"Person {self.person}"

    @property
    def email(self):
        return f"p{self.person}@example.org"

    @property
    def total(self):
        return sum(mark or 0 for mark in self.marks)

    @property
    def own_words(self):
        return f"In my own words, number {self.person}"


@dataclass(frozen=True)
class Truth:
    questions: list[Question]
    attempts: list[Attempt]  # the newest first

    @property
    def first(self):
        return [attempt for attempt in self.attempts if attempt.number == 1]

    @property
    def numbers(self):
        return range(1, len(self.questions) + 1)

    def mean(self, at):
        marks = [attempt.marks[at] for attempt in self.first if attempt.marks[at] is not None]
        return sum(marks) / len(marks)

    def counts(self, at):
        return Counter(attempt.answers[at] for attempt in self.first if attempt.answers[at] is not None)

    def with_question(self, question, response):
        """`response` gives an attempt's answer and mark."""
        attempts = []
        for attempt in self.attempts:
            answer, mark = response(attempt)
            attempts.append(replace(attempt, answers=[*attempt.answers, answer], marks=[*attempt.marks, mark]))
        return Truth([*self.questions, question], attempts)

    def with_pool(self):
        """Each person draws only one of the last two questions."""
        attempts = []
        for attempt in self.attempts:
            answers, marks = list(attempt.answers), list(attempt.marks)
            not_drawn = -1 - attempt.person % 2
            answers[not_drawn] = marks[not_drawn] = None
            attempts.append(replace(attempt, answers=answers, marks=marks))
        return Truth(self.questions, attempts)


def _truth(questions, people, respond):
    """Retakes are on 2 April and first attempts on 4 March, so that day and month cannot be swapped unnoticed."""
    rng = random.Random(1)
    attempts = []
    for person in range(people):
        ability = rng.gauss()
        for number in (1, 2) if person < RETAKERS else (1,):
            responses = [respond(question, ability + 3 * (number - 1), rng) for question in questions]
            answers, marks = map(list, zip(*responses, strict=True))
            day = datetime(2026, 3, 4, 9) if number == 1 else datetime(2026, 4, 2, 8)
            attempts.append(Attempt(person, number, day + timedelta(minutes=13 * (person % 2000)), answers, marks))
    return Truth(questions, sorted(attempts, key=lambda attempt: attempt.started, reverse=True))


def quiz(count=6, people=PEOPLE, options=WORDS, weights=(1, 2, 1, 1.5)):
    def respond(question, ability, rng):
        if rng.random() < 0.04:
            return "", 0
        if rng.random() < 1 / (1 + math.exp(-1.5 * ability)):
            return question.key, question.maximum
        return rng.choice([option for option in options if option != question.key][:2]), 0

    questions = [
        Question(f"Which word is number {at + 1}?", options[at % len(options)], weights[at % len(weights)])
        for at in range(count)
    ]
    return _truth(questions, people, respond)


def survey(count=6, people=PEOPLE, options=AGREEMENT, stem="I enjoy hobby number {}."):
    def respond(question, ability, rng):
        code = min(max(round(3 + ability + rng.gauss(0, 0.8)), 1), 5)
        return options[code - 1], code

    return _truth([Question(stem.format(at + 1), "", 5) for at in range(count)], people, respond)


class Typed(str):
    """A cell as the tool writes it, with the number, date or boolean that a spreadsheet makes of it."""

    def __new__(cls, text, value):
        cell = super().__new__(cls, text)
        cell.value = value
        return cell


def number(value, style=".1f"):
    return "" if value is None else Typed(format(value, style), value)


def date(value, style="%Y-%m-%d %H:%M:%S"):
    return Typed(value.strftime(style), value)


def flat(groups):
    return [cell for group in groups for cell in group]


def responses(truth, attempt):
    return list(zip(truth.questions, attempt.answers, attempt.marks, strict=True))


def drawn(truth, attempt, shuffled=False):
    asked = [response for response in responses(truth, attempt) if response[1] is not None]
    if shuffled:
        random.Random(attempt.person).shuffle(asked)
    return asked


class MoodleWords(NamedTuple):
    lead: str  # the headers, up to the grade's
    mark: str
    parts: str
    states: str
    averages: str
    waiting: str
    time: str
    months: str = "- -"
    point: str = "."


MOODLE = {
    "en": MoodleWords(
        "Last name|First name|Email address|Status|Started|Completed|Duration|Grade", "Q. {}",
        "Question {}|Response {}|Right answer {}", "Finished|In progress", "Group average|Overall average",
        "Requires grading", "{day} {month} %Y  %I:%M %p", "March April",
    ),
    "de": MoodleWords(
        "Nachname|Vorname|E-Mail-Adresse|Status|Begonnen am|Beendet|Verbrauchte Zeit|Bewertung", "F {}",
        "Frage {}|Antwort {}|Richtige Antwort {}", "Beendet|In Bearbeitung", "Gruppendurchschnitt|Gesamtdurchschnitt",
        "Bewertung notwendig", "{day}. {month} %Y  %H:%M", "März April", ",",
    ),
    "fr": MoodleWords(
        "Nom|Prénom|Adresse de courriel|État|Commencé le|Terminé|Temps utilisé|Note", "Q. {}",
        "Question {}|Réponse {}|Réponse correcte {}", "Terminé|En cours", "Moyenne du groupe|Moyenne globale",
        "Nécessite évaluation", "{day} {month} %Y  %H:%M", "mars avril", ",",
    ),
    "es": MoodleWords(
        "Apellido(s)|Nombre|Dirección de correo|Estado|Comenzado el|Finalizado|Tiempo requerido|Calificación", "P. {}",
        "Pregunta {}|Respuesta {}|Respuesta correcta {}", "Finalizado|En curso", "Promedio del grupo|Promedio general",
        "Requiere calificación", "{day} de {month} de %Y  %H:%M", "marzo abril", ",",
    ),
    "it": MoodleWords(
        "Cognome|Nome|Indirizzo email|Stato|Iniziato|Completato|Tempo impiegato|Valutazione", "D. {}",
        "Domanda {}|Risposta data {}|Risposta giusta", "Completato|In svolgimento", "Media del gruppo|Media generale",
        "Da valutare", "{day} {month} %Y  %H:%M", "marzo aprile", ",",
    ),
    "ru": MoodleWords(
        "Фамилия|Имя|Адрес электронной почты|Состояние|Тест начат|Завершено|Затраченное время|Оценка", "В. {}",
        "Вопрос {}|Ответ {}|Правильный ответ: {}", "Завершено|В процессе", "Среднее по группе|Общее среднее",
        "Требует оценки", "{day} {month} %Y  %H:%M", "Март Апрель", ",",
    ),
    "zh": MoodleWords(
        "姓|名|电子邮件地址|状态|开始时间|完成|耗时|评分", "试题{}",
        "试题{}|回答{}|标准答案{}", "完成|进行中", "小组平均|总平均", "需要评分", "%Y年%m月{day}日 %H:%M",
    ),
    "ja": MoodleWords(
        "姓|名|メールアドレス|状態|開始日時|受験完了|所要時間|評点", "問題 {}",
        "問題 {}|解答 {}|正解 {}", "終了|進行中", "グループ平均|全平均", "要評定", "%Y年 %m月 {day}日 %H:%M",
    ),
}  # fmt: skip


def _moodle_number(value, words):
    return Typed(f"{value:.2f}".replace(".", words.point), value)


def _moodle(truth, words, headers, cells):
    """With an attempt that is still open."""

    def time(value):
        return date(value, words.time.format(day=value.day, month=words.months.split()[value.month - 3]))

    finished, in_progress = words.states.split("|")
    out_of = sum(question.maximum for question, _, _ in drawn(truth, truth.attempts[0]))
    rows = [[*f"{words.lead}/{_moodle_number(out_of, words)}".split("|"), *headers]]
    unfinished = ["Family99", "Given99", "p99@example.org", in_progress, time(datetime(2026, 4, 3, 9)), "-", "-", "-"]
    rows.append(unfinished + ["-"] * len(headers))
    for attempt in truth.attempts:
        person = [f"Family{attempt.person}", f"Given{attempt.person}", attempt.email]
        times = [time(attempt.started), time(attempt.started + timedelta(minutes=5)), "5 min"]
        rows.append([*person, finished, *times, _moodle_number(attempt.total, words), *cells(attempt)])
    return rows


def moodle_grades(truth, language="en"):
    words = MOODLE[language]

    def cell(question, answer, mark):
        if not answer:
            return "-"
        return words.waiting if mark is None else _moodle_number(mark, words)

    maximums = [_moodle_number(question.maximum, words) for question in truth.questions]
    headers = [f"{words.mark.format(n)} /{maximum}" for n, maximum in enumerate(maximums, 1)]
    rows = _moodle(truth, words, headers, lambda attempt: [cell(*each) for each in responses(truth, attempt)])
    averages = [_moodle_number(0.55, words)] * (len(headers) + 1)
    return rows + [[label, *[""] * 6, *averages] for label in words.averages.split("|")]


def moodle_responses(truth, language="en", text=True, options=None):
    """`options` gives them as an attempt saw them."""
    words, parts = MOODLE[language], slice(0 if text else 1, None)

    def cells(attempt):
        listed = "\n: " + "\n; ".join(options(attempt)) if options else ""
        asked = drawn(truth, attempt)
        return flat([each.stem + listed, answer or "-", each.key or "-"][parts] for each, answer, _ in asked)

    slots = range(1, len(drawn(truth, truth.attempts[0])) + 1)
    headers = flat([part.format(n) for part in words.parts.split("|")][parts] for n in slots)
    return _moodle(truth, words, headers, cells)


def canvas(truth):
    lead = ["name", "id", "sis_id", "section", "section_id", "section_sis_id", "submitted", "attempt"]
    pairs = flat([f"{5100 + at}: {each.stem}", number(each.maximum)] for at, each in enumerate(truth.questions))
    rows = [[*lead, *pairs, "n correct", "n incorrect", "score"]]
    for attempt in truth.attempts:
        person = [attempt.name, 300 + attempt.person, f"user{attempt.person}", "Section A", 12, "SEC-A"]
        cells = flat([answer or "", number(mark)] for _, answer, mark in responses(truth, attempt))
        right = sum(map(bool, attempt.marks))
        totals = [right, len(attempt.marks) - right, number(attempt.total)]
        rows.append([*person, date(attempt.started, "%Y-%m-%d %H:%M:%S UTC"), attempt.number, *cells, *totals])
    return rows


def new_quizzes(truth):
    lead = ["Name", "ID", "SISID", "SectionIDs", "SectionNames", "Submitted", "ElapsedTime", "Attempt"]
    parts = flat(["ItemID", "ItemType", each.stem, "EarnedPoints", "Status"] for each in truth.questions)
    rows = [[*lead, *parts, "PointsPossible", "OverallScore"]]
    for attempt in truth.attempts:
        row = [attempt.name, 300 + attempt.person, f"user{attempt.person}", 12, "Section A"]
        row += [date(attempt.started, "%Y-%m-%d %H:%M:%S UTC"), "00:20:00", attempt.number]
        for at, (question, answer, mark) in enumerate(responses(truth, attempt)):
            row += [1000 + at, "choice" if question.key else "essay", answer or "", number(mark), "Graded"]
        rows.append([*row, number(sum(each.maximum for each in truth.questions)), number(attempt.total)])
    return rows


def blackboard(truth, shuffled=False, long=False):
    """It has no times, and lists the oldest attempt first. Essays, and every fifth person, are marked by hand."""
    lead = ["Username", "Last Name", "First Name"]
    parts = ["Question ID", "Question", "Answer", "Possible Points", "Auto Score", "Manual Score"]
    slots = range(1, len(drawn(truth, truth.attempts[0])) + 1)
    rows = [lead + (parts if long else [f"{part} {n}" for n in slots for part in parts])]
    for attempt in reversed(truth.attempts):
        person = [f"user{attempt.person}", f"Family{attempt.person}", f"Given{attempt.person}"]
        groups = []
        for n, (question, answer, mark) in enumerate(drawn(truth, attempt, shuffled), 1):
            scores = [number(mark, "g"), ""]
            if not question.key:
                scores = ["", number(mark, "g")]
            elif attempt.person % 5 == 0:
                scores = [number(question.maximum - mark, "g"), number(mark, "g")]
            asked = [f"Question ID {n}", f"<p>{question.stem}</p>", answer or "<Unanswered>"]
            groups.append([*asked, number(question.maximum, "g"), *scores])
        rows += [person + group for group in groups] if long else [person + flat(groups)]
    return rows


def google_quiz(truth):
    def out_of(mark, maximum):
        return f"{'--' if mark is None else number(mark, '.2f')} / {maximum:g}"

    truth = truth.with_question(Question("Your name", "", 0), lambda attempt: (attempt.name, None))
    truth = truth.with_question(Question("Your e-mail", "", 0), lambda attempt: (attempt.email, None))
    triples = flat([each.stem, f"{each.stem} [Score]", f"{each.stem} [Feedback]"] for each in truth.questions)
    rows = [["Timestamp", "Username", "Total score", *triples]]
    for attempt in truth.attempts:
        total = out_of(attempt.total, sum(each.maximum for each in truth.questions))
        cells = flat([answer, out_of(mark, each.maximum), ""] for each, answer, mark in responses(truth, attempt))
        rows.append([date(attempt.started, "%Y/%m/%d %I:%M:%S %p GMT+1"), attempt.email, total, *cells])
    return rows


def google_survey(truth):
    rows = [["Timestamp", "Email Address", "Name", *(each.stem for each in truth.questions), "Anything to add?"]]
    for attempt in truth.attempts:
        started = date(attempt.started, "%Y/%m/%d %I:%M:%S %p GMT+1")
        rows.append([started, attempt.email, attempt.name, *attempt.answers, attempt.own_words])
    return rows


def _microsoft(truth, headers, cells):
    rows = [["ID", "Start time", "Completion time", "Email", "Name", *headers]]
    for at, attempt in enumerate(truth.attempts):
        times = [date(attempt.started + timedelta(minutes=minutes), "%m/%d/%y %H:%M:%S") for minutes in (0, 5)]
        rows.append([len(truth.attempts) - at, *times, attempt.email, attempt.name, *cells(attempt)])
    return rows


def microsoft_quiz(truth):
    def cells(attempt):
        triples = flat([answer, number(mark, "g"), ""] for _, answer, mark in responses(truth, attempt))
        return [number(attempt.total, "g"), attempt.own_words, attempt.name, "", "", attempt.email, 0, "", *triples]

    personal = ["Name2", "Points - Name", "Feedback - Name", "E-mail", "Points - E-mail", "Feedback - E-mail"]
    triples = flat([each.stem, f"Points - {each.stem}", f"Feedback - {each.stem}"] for each in truth.questions)
    return _microsoft(truth, ["Total points", "Quiz feedback", *personal, *triples], cells)


def microsoft_survey(truth):
    headers = [*(each.stem for each in truth.questions), "Anything to add?"]
    return _microsoft(truth, headers, lambda attempt: [*attempt.answers, attempt.own_words])


def gradescope(truth):
    lead = ["Name", "SID", "Email", "Total Score", "Max Points", "Status", "Submission ID", "View Count"]
    out_of = number(sum(each.maximum for each in truth.questions))
    rows = [lead + [f"1.{n}: {each.stem} ({each.maximum:.1f} pts)" for n, each in enumerate(truth.questions, 1)]]
    for attempt in truth.first:
        status = "Ungraded" if None in attempt.marks else "Graded"
        row = [attempt.name, 7000 + attempt.person, attempt.email, number(attempt.total), out_of, status]
        rows.append([*row, 9000 + attempt.person, attempt.person % 3, *map(number, attempt.marks)])
    missing = ["Person 99", 7099, "p99@example.org", "", out_of, "Missing", "", ""]
    return [*rows, missing + [""] * len(truth.questions)]


def zipgrade(truth, versions=1, old=False):
    """The second version has each option one letter later."""
    parts = ["Stu", "Key", "EarnedPt", "PossPt"] if old else ["Stu", "PriKey", "Points", "Mark"]
    lead = ["QuizName", "FirstName", "LastName", "StudentID", "Earned Points", "Possible Points", "Key Version"]
    rows = [lead + [f"{part}{n}" for n in truth.numbers for part in parts]]
    for attempt in truth.first:
        version = attempt.person % versions
        letters = str.maketrans("ABCD", "BCDA" if version else "ABCD")
        row = [TITLE, f"Given{attempt.person}", f"Family{attempt.person}", 400 + attempt.person]
        row += [number(attempt.total, "g"), number(sum(each.maximum for each in truth.questions), "g"), version + 1]
        for question, answer, mark in responses(truth, attempt):
            row += [answer.translate(letters), question.key.translate(letters), number(mark, "g")]
            row.append(number(question.maximum, "g") if old else "XC"[bool(mark)])
        rows.append(row)
    return rows


def qualtrics(truth, text=False, name="Q{}"):
    """With a preview, an unfinished response, two text entries and a timer."""
    columns = [
        ("StartDate", "Start Date", "startDate"),
        ("Status", "Response Type", "status"),
        ("IPAddress", "IP Address", "ipAddress"),
        ("Progress", "Progress", "progress"),
        ("Finished", "Finished", "finished"),
        ("ResponseId", "Response ID", "_recordId"),
        ("RecipientEmail", "Recipient Email", "recipientEmail"),
        ("DistributionChannel", "Distribution Channel", "distributionChannel"),
        *((name.format(n), each.stem, f"QID{n}") for n, each in enumerate(truth.questions, 1)),
        ("Q90", "Is there anything to add?", "QID90_TEXT"),
        ("Q91_4_TEXT", "Where do you live? - Other - Text", "QID91_4_TEXT"),
        ("Q92_Click Count", "Timing - Click Count", "QID92_CLICK_COUNT"),
    ]
    names, labels, ids = map(list, zip(*columns, strict=True))

    def row(attempt, preview=False, finished=True):
        status = ("Survey Preview" if preview else "IP Address") if text else int(preview)
        cells = [date(attempt.started), status, f"192.0.2.{attempt.person}", 100 if finished else 50]
        cells += [Typed(str(finished), finished) if text else int(finished), f"R_{attempt.person}x", attempt.email]
        cells += ["preview" if preview else "email", *(attempt.answers if text else attempt.marks)]
        return [*cells, attempt.own_words, attempt.own_words, attempt.person % 5 + 1]

    unreal = [row(truth.attempts[0], preview=True), row(truth.attempts[1], finished=False)]
    return [names, labels, [json.dumps({"ImportId": each}) for each in ids], *unreal, *map(row, truth.first)]


def qualtrics_legacy(truth):
    lead = ["ResponseID", "ResponseSet", "Name", "ExternalDataReference", "EmailAddress", "IPAddress", "Status"]
    lead += ["StartDate", "EndDate", "Finished"]
    place = ["LocationLatitude", "LocationLongitude", "LocationAccuracy", ""]

    def row(attempt, status=0, finished=1):
        person = [f"R_{attempt.person}x", "Default Response Set", attempt.name, "", attempt.email, "192.0.2.1"]
        return [*person, status, date(attempt.started), date(attempt.started), finished, *attempt.marks, 0, 0, -1, ""]

    names = [*(f"V{n}" for n in range(1, 11)), *(f"Q{n}" for n in truth.numbers), *place]
    labels = [*lead, *(each.stem for each in truth.questions), *place]
    return [names, labels, row(truth.attempts[0], 1), row(truth.attempts[1], 0, 0), *map(row, truth.first)]


def wjx(truth, text=False):
    questions = [f"{n}、{each.stem}" for n, each in enumerate(truth.questions, 1)]
    rows = [["序号", "提交答卷时间", "所用时间", "来源", "来源详情", "来自IP", *questions, "99、其他建议", "总分"]]
    for n, attempt in enumerate(truth.first, 1):
        lead = [n, date(attempt.started, "%Y/%m/%d %H:%M:%S"), f"{60 + n}秒", "微信", "N/A", f"192.0.2.{n}(某省-某市)"]
        remark = attempt.own_words if n % 2 else "(空)"
        rows.append([*lead, *(attempt.answers if text else attempt.marks), remark, attempt.total])
    return rows


def json_lines(truth):
    lines = []
    for attempt in truth.first:
        marks = {f"q{n}": mark for n, mark in enumerate(attempt.marks, 1) if mark is not None}
        lines.append(json.dumps({"subject_id": attempt.name, "responses": marks}) + "\n")
    return "".join(lines)


class Layout(NamedTuple):
    kind: str
    file: str  # as the tool names it, without the suffix
    rows: Callable
    truth: Callable = quiz
    holds: str = "title stems options"  # besides the marks


def _unweighted(count=6, people=PEOPLE):
    return quiz(count, people, weights=[1])


def _lettered(count=6, people=PEOPLE):
    return quiz(count, people, "ABCD")


def _in_chinese(count=6, people=PEOPLE):
    return survey(count, people, AGREEMENT_ZH, "我喜欢第{}种爱好。")


CANVAS_FILE = f"{TITLE} Quiz Student Analysis Report"
QUALTRICS_FILE = f"{TITLE}_March 4, 2026_09.30"
RATINGS = "title stems"
EXPORTS = {
    "moodle-grades": Layout("Moodle grades", f"{TITLE}-grades", moodle_grades, holds="title"),
    "moodle-responses": Layout("Moodle responses", f"{TITLE}-responses", moodle_responses, _unweighted),
    "canvas": Layout("Canvas student analysis", CANVAS_FILE, canvas),
    "new-quizzes": Layout("Canvas student analysis", CANVAS_FILE, new_quizzes),
    "blackboard": Layout("Blackboard results", "download", blackboard, holds="stems options"),
    "blackboard-long": Layout(
        "Blackboard results", "downloadlong", lambda truth: blackboard(truth, long=True), holds="stems options"
    ),
    "google-quiz": Layout("Google Forms quiz", f"{TITLE} (Responses)", google_quiz),
    "google-survey": Layout("Google Forms survey", f"{TITLE} (Responses)", google_survey, survey, RATINGS),
    "microsoft-quiz": Layout("Microsoft Forms quiz", f"{TITLE}(1-46)", microsoft_quiz),
    "microsoft-survey": Layout("Microsoft Forms survey", f"{TITLE}(1-46)", microsoft_survey, survey, RATINGS),
    "gradescope": Layout("Gradescope grades", "Unit_4_scores", gradescope, holds="title stems"),
    "zipgrade": Layout("ZipGrade export", "quiz", zipgrade, _lettered, "title options"),
    "zipgrade-2018": Layout(
        "ZipGrade export", "quiz", lambda truth: zipgrade(truth, old=True), _lettered, "title options"
    ),
    "qualtrics": Layout("Qualtrics export", QUALTRICS_FILE, qualtrics, survey, RATINGS),
    "qualtrics-text": Layout("Qualtrics export", QUALTRICS_FILE, lambda truth: qualtrics(truth, True), survey, RATINGS),
    "qualtrics-legacy": Layout("Qualtrics export", QUALTRICS_FILE, qualtrics_legacy, survey, RATINGS),
    "wjx": Layout("问卷星 export", f"123_按序号_{TITLE}_40_40", wjx, _in_chinese, RATINGS),
    "wjx-text": Layout(
        "问卷星 export", f"123_按文本_{TITLE}_40_40", lambda truth: wjx(truth, True), _in_chinese, RATINGS
    ),
}


def as_csv(name, rows, encoding="utf-8", delimiter=","):
    path = Path(f"{name}.csv")
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)
    return path


def with_semicolons(name, rows):
    """As a German spreadsheet writes numbers and dates."""

    def localized(cell):
        value = getattr(cell, "value", None)
        if isinstance(value, datetime):
            return value.strftime("%d.%m.%Y %H:%M")
        if isinstance(value, bool):
            return "WAHR" if value else "FALSCH"
        return re.sub(r"(?<=\d)\.(?=\d)", ",", str(cell))

    return as_csv(name, [list(map(localized, row)) for row in rows], "utf-8-sig", ";")


def as_workbook(name, rows):
    path = Path(f"{name}.xlsx")
    with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yy hh:mm", "strings_to_urls": False}) as book:
        sheet = book.add_worksheet()
        for line, row in enumerate(rows):
            sheet.write_row(line, 0, [getattr(cell, "value", cell) for cell in row])
    return path


def under_a_title(name, rows):
    padding = [""] * (len(rows[0]) - 1)
    return as_csv(name, [["Results of the spring term", *padding], ["", *padding], *rows])


def with_extra_columns(name, rows):
    body = [[f"Marker {'AB'[at % 2]}", *row, f"In my own words, {at}"] for at, row in enumerate(rows[1:])]
    return as_csv(name, [["Checked by", *rows[0], "Notes"], *body])


def over_totals(name, rows):
    def total(cells):
        values = [getattr(cell, "value", cell) for cell in cells]
        return sum(value for value in values if isinstance(value, int | float)) or ""

    totals = [total(cells) for cells in zip(*rows[1:], strict=True)]
    return as_csv(name, [*rows, ["Total", *totals[1:]], ["", *totals[1:]]])


def through_pandas(name, rows):
    """It numbers the rows, and each header that it has seen before."""
    seen, header = Counter(), [""]
    for at, cell in enumerate(rows[0]):
        while seen[cell] and f"{cell}.{seen[cell]}" in rows[0]:
            seen[cell] += 1
        header.append(f"{cell}.{seen[cell]}" if seen[cell] else cell or f"Unnamed: {at}")
        seen[cell] += 1
    return as_csv(name, [header, *([at, *row] for at, row in enumerate(rows[1:]))])


SAVERS = {
    "csv": as_csv,
    "semicolons": with_semicolons,
    "xlsx": as_workbook,
    "utf-16": lambda name, rows: as_csv(name, rows, "utf-16", "\t"),
    "title": under_a_title,
    "extra-columns": with_extra_columns,
    "totals": over_totals,
    "pandas": through_pandas,
}
