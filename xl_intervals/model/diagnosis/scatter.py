"""The scatter about the fit: its curve, interactions, spread and skew, with the option that cures them."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from xl_intervals.core.arrays import Mask
from xl_intervals.core.checks.curve import curve
from xl_intervals.core.checks.errors import MOST_AXES, Errors
from xl_intervals.core.checks.harm import Harm
from xl_intervals.core.checks.interaction import interaction
from xl_intervals.core.checks.skew import skew
from xl_intervals.core.checks.spread import spread
from xl_intervals.model.diagnosis.cures import cure_for
from xl_intervals.model.diagnosis.finding import DriverValue, Finding, Remedy, of_harm
from xl_intervals.model.methods import Method
from xl_intervals.model.proposals import MAX_DRIVERS

ADAPTIVE = Remedy("adaptive", "adaptive")


class Scatter:
    def __init__(self, method: Method, errors: Errors) -> None:
        self._method = method
        self._is_partial = len(errors.regression.design.numeric) > MOST_AXES  # only the fit is then looked along
        self.spread, self.curve, self.skew = spread(errors), curve(errors), skew(errors)
        self._interaction = interaction(errors)
        if (
            self._interaction
            and self.curve
            and self.curve.column is not None
            and self.curve.share > self._interaction.share
        ):
            self._interaction = None  # among drivers that move together, a bend passes for a product
        self.bends = self.curve is not None and self.curve.harm == Harm.SERIOUS

    def findings(self, held: Mask, level: float, covered: Remedy | None) -> Iterator[Finding]:
        """`held` is the leave-one-out backtest. `covered` is what deals with any fault, which is then a Note."""
        for code, harm, evidence in self._evidence(held, level):
            if not harm:
                yield Finding("OK", code, is_partial=self._is_partial)
            elif covered:
                yield Finding("Note", code, covered, harm.luck, **evidence)
            else:
                yield of_harm(harm, code, lambda: self._remedy, **evidence)

    def _evidence(self, held: Mask, level: float) -> Iterator[tuple[str, Harm, dict[str, Any]]]:
        if bend := self.curve:
            yield (
                "curve" if bend.harm else "no_curve",
                bend.harm,
                {"column": bend.column, "share": min(bend.share, 0.99)},
            )
        if pair := self._interaction:
            yield (
                "interaction",
                pair.harm,
                {"first": pair.columns[0], "second": pair.columns[1], "share": min(pair.share, 0.99)},
            )
        if (found := self.spread) and found.harm:
            evidence: dict[str, Any] = {"column": found.column, "ratio": found.ratio}
            there = held[found.widest]
            if not self._method.options.adaptive and there.mean() < 1 - 1.5 * (1 - level):
                evidence |= {"level": level, "held": np.count_nonzero(there), "tried": len(there)}
            if found.column is not None and found.label is not None:
                yield "spread_of_label", found.harm, evidence | {"label": DriverValue(found.column, found.label)}
            else:
                yield "spread_grows" if found.grows else "spread_shrinks", found.harm, evidence
        elif found:
            yield "even_spread", Harm.NONE, {}
        side = "skew_up" if self.skew.skewness > 0 else "skew_down"
        yield side if self.skew.harm else "no_skew", self.skew.harm, {"skewness": self.skew.skewness}

    @cached_property
    def _remedy(self) -> Remedy:
        if cure := cure_for(self._method, self.bends):
            return cure
        lacks_terms = self.bends or self._interaction is not None
        can_search = len(self._method.table.predictors) <= MAX_DRIVERS
        return Remedy("adaptive_or_search", "adaptive") if lacks_terms and can_search else ADAPTIVE
