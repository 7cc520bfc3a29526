"""How much a failed assumption hurts the interval."""

from dataclasses import dataclass, field, replace
from typing import ClassVar

from xl_intervals.core.special import fdtrc, ndtr

# Harm is judged on a 95% range whatever the level asked for: rarer misses cannot be seen in most data.
USUAL_Z = 1.96


@dataclass(frozen=True, order=True)
class Harm:
    """False if there is none."""

    grade: int
    # Its chance where the assumption holds, over the largest that counts. It is 0 for a plain fact, such as few rows.
    luck: float = field(default=0.0, compare=False)

    NONE: ClassVar["Harm"]
    SLIGHT: ClassVar["Harm"]
    SERIOUS: ClassVar["Harm"]

    def __bool__(self) -> bool:
        return self.grade > 0


Harm.NONE, Harm.SLIGHT, Harm.SERIOUS = map(Harm, range(3))


def judge(chance: float, size: float, slight: float, serious: float, rarity: float = 0.01) -> Harm:
    """Harm must be both large and beyond luck: few rows alone make it look large, and many make any trifle certain.

    `chance` is that of seeing as much where the assumption holds. Over all checks, `rarity` adds up to under 1 in 10.
    """
    if not (chance < rarity and size >= slight):
        return Harm.NONE
    return replace(Harm.SERIOUS if size >= serious else Harm.SLIGHT, luck=chance / rarity)


def gain_of_terms(share: float, terms: int, df: int) -> tuple[float, float]:
    """The F test of terms that explain this share of the squared errors: its chance, and the share beyond luck."""
    share = min(share, 1 - 1e-15)
    chance = fdtrc(terms, df - terms, share / (1 - share) * (df - terms) / terms)
    return float(chance), 1 - (1 - share) * df / (df - terms)


def two_sided(z: float) -> float:
    return float(2 * ndtr(-abs(z)))
