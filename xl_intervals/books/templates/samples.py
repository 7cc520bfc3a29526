"""Sample data. All but the trees is made up, from a generator whose sequence Python keeps the same in every version."""

import csv
import math
import random
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from importlib.resources import files
from itertools import accumulate
from statistics import NormalDist
from typing import Any

from xl_intervals.books.templates.book import TYPED
from xl_intervals.functions.declaration import Rows

MADE_UP = "The sample is made up."
_PERIOD = "[>=3000]d mmm yyyy;General"


@dataclass(frozen=True)
class Sample:
    rows: Rows  # the header first
    source: str
    formats: tuple[str, ...]

    def cells(self, first: int, last: int | None = None) -> tuple[tuple[Any, ...], ...]:
        """Columns as a worksheet function receives them, header included."""
        return tuple(tuple(row[first : (first if last is None else last) + 1]) for row in self.rows)

    def values(self, column: int) -> list[Any]:
        return [row[column] for row in self.rows[1:]]


def _draws(seed: int) -> tuple[Callable[[float, float], float], Callable[[float], float]]:
    source = random.Random(seed)
    return (
        lambda low, high: low + (high - low) * source.random(),
        lambda spread: spread * NormalDist().inv_cdf(source.random()),
    )


def trees() -> Sample:
    lines = files("xl_intervals").joinpath("data/trees.csv").read_text(encoding="utf-8").splitlines()
    rows: Rows = [[float(tree["Girth"]), float(tree["Volume"])] for tree in csv.DictReader(lines)]
    source = (
        "Girth (inches) and timber volume (cubic feet) of 31 black cherry trees, from Ryan, Joiner and Ryan (1976), "
        "The Minitab Student Handbook, as kept in R's datasets::trees."
    )
    return Sample([["Girth", "Volume"], *rows], source, ("General", "General"))


def campaigns() -> Sample:
    between, noise = _draws(3)
    spends = [round(between(6, 57), 1) for _ in range(30)]
    rows: Rows = [[spend, round(95 + 7.4 * spend + noise(44), 1)] for spend in spends]
    return Sample([["Ad spend", "Sales"], *rows], f"{MADE_UP} It shows 30 campaigns, in thousands.", ("General",) * 2)


def stores() -> Sample:
    between, noise = _draws(5)
    lifts = {"High street": 0, "Mall": 140, "Retail park": -90}
    rows: Rows = [["Store", "Sales", "Floor area", "Staff", "Location"]]
    for number in range(1, 43):
        area, staff, location = round(between(15, 90)) * 10.0, float(round(between(4, 18))), [*lifts][number % 3]
        sales = 220 + 1.1 * area + 28 * staff + lifts[location] + noise(60) - (190 if number == 17 else 0)
        rows.append([f"Store {number}", round(sales, 1), area, staff, location])
    return Sample(rows, f"{MADE_UP} It shows 42 stores, with sales in thousands.", ("General",) * 5)


def deliveries() -> Sample:
    between, noise = _draws(2)
    rows: Rows = [["Route", "Minutes", "Distance", "Stops"]]
    for number in range(1, 31):
        distance, stops = round(between(12, 95), 1), float(round(between(4, 24)))
        rows.append([f"Route {number}", round(25 + 1.4 * distance + 5.5 * stops + noise(13), 1), distance, stops])
    return Sample(rows, f"{MADE_UP} It shows 30 delivery routes.", ("General",) * 4)


def deals() -> Sample:
    between, _ = _draws(8)
    lifts = {"Inbound": 0.0, "Outbound": -0.9, "Referral": 1.0}
    rows: Rows = [["Deal", "Result", "Value", "Meetings", "Source"]]
    for number in range(1, 241):
        value, meetings, source = float(round(between(5000, 90000))), float(round(between(1, 7))), [*lifts][number % 3]
        odds = math.exp(-1.5 - value / 50_000 + 0.55 * meetings + lifts[source])
        rows.append([f"Deal {number}", "Won" if between(0, 1) < odds / (1 + odds) else "Lost", value, meetings, source])
    return Sample(rows, f"{MADE_UP} It shows 240 closed deals.", ("General",) * 5)


def buildings() -> Sample:
    between, noise = _draws(12)
    factors = {"Laboratory": 1.6, "Office": 1.0, "Warehouse": 0.55}
    rows: Rows = [["Project", "Cost", "Floor area", "Storeys", "Type"]]
    for number in range(1, 37):
        area, storeys = round(math.exp(between(6.4, 9.3)), -1), float(round(between(1, 7)))
        kind = [*factors][number % 3]
        cost = 7400 * area**0.84 * storeys**0.17 * factors[kind] * math.exp(noise(0.19))
        rows.append([f"Project {number}", round(cost, -3), area, storeys, kind])
    return Sample(
        rows, f"{MADE_UP} It shows 36 finished buildings, with costs in dollars.", ("General", TYPED, *("General",) * 3)
    )


def standards() -> Sample:
    _, noise = _draws(4)
    amounts = [amount for amount in (1.0, 2.0, 4.0, 6.0, 8.0, 10.0) for _ in range(3)]
    rows: Rows = [[amount, round(0.021 + 0.0843 * amount + noise(0.016), 4)] for amount in amounts]
    source = f"{MADE_UP} It shows six standards, each read three times."
    return Sample([["Concentration", "Absorbance"], *rows], source, ("General",) * 2)


def month_serial(year: int, month: int) -> float:
    """Excel's number for the first day of a month, which may run past 12."""
    return float((date(year + (month - 1) // 12, (month - 1) % 12 + 1, 1) - date(1899, 12, 30)).days)


def monthly_sales() -> Sample:
    _, noise = _draws(6)
    rows: Rows = [["Month", "Sales"]]
    drift = 0.0
    for month in range(3, 54):
        drift += noise(12)
        season = 1 + 0.09 * math.sin((month - 2) * math.pi / 6) + (0.12 if month % 12 == 11 else 0)
        rows.append([month_serial(2022, month + 1), round((310 + 8.5 * month + drift) * season + noise(17), 1)])
    return Sample(rows, f"{MADE_UP} It shows 51 months of sales, in thousands.", (_PERIOD, "General"))


def regional_sales() -> Sample:
    between, noise = _draws(9)
    regions = "Central", "Coast", "East", "Highlands", "Islands", "North", "South", "West"
    sizes = 310, 520, 240, 90, 60, 410, 680, 170
    economy = [*accumulate(noise(0.008) for _ in range(42))]
    rows: Rows = [["Month", "Region", "Sales"]]
    for region, size in zip(regions, sizes, strict=True):
        growth, drift = between(-0.002, 0.009), 0.0
        for month, shared in enumerate(economy):
            drift += noise(0.008)
            season = 0.08 * math.sin((month - 2) * math.pi / 6) + (0.11 if month % 12 == 11 else 0)
            sales = 1000 * size * math.exp(growth * month + season + shared + drift + noise(0.025))
            rows.append([month_serial(2023, month + 1), region, float(round(sales))])
    source = f"{MADE_UP} It shows 42 months of sales in eight regions, in dollars."
    return Sample(rows, source, (_PERIOD, "General", TYPED))
