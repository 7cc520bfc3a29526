"""A study as a report's sections. Each is made in a file of its own, from the one model that leads."""

from xl_intervals.study.answers import Answers
from xl_intervals.study.earlier import JudgedForecast
from xl_intervals.wording.document import Section
from xl_intervals.wording.report.checks import checks_sheet
from xl_intervals.wording.report.data import data_sheet
from xl_intervals.wording.report.first_page import summary
from xl_intervals.wording.report.groups import group_pages, groups_sheet
from xl_intervals.wording.report.last_forecast import last_forecast_sheet
from xl_intervals.wording.report.model import model_sheet
from xl_intervals.wording.report.scenarios import scenarios_sheet

__all__ = ["answer_sections", "background_sections", "summary"]


def answer_sections(answers: Answers, record: JudgedForecast | None = None) -> list[Section]:
    found = [summary(answers, record), groups_sheet(answers), *group_pages(answers), scenarios_sheet(answers)]
    return [section for section in (*found, last_forecast_sheet(answers, record)) if section]


def background_sections(answers: Answers) -> list[Section]:
    return [checks_sheet(answers), model_sheet(answers), data_sheet(answers)]
