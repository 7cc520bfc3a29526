"""The one exception that bad input raises."""

from collections.abc import Iterator
from contextlib import contextmanager

from xl_intervals.doors import Door, worded_for

VALUE = "#VALUE!"
NUM = "#NUM!"
NA = "#N/A"

# Excel's own numbers for its errors, as VBA's CVErr takes them.
ERROR_NUMBERS = {
    "#NULL!": 2000,
    "#DIV/0!": 2007,
    VALUE: 2015,
    "#REF!": 2023,
    "#NAME?": 2029,
    NUM: 2036,
    NA: 2042,
    "#GETTING_DATA": 2043,
    "#SPILL!": 2045,
    "#CONNECT!": 2046,
    "#BLOCKED!": 2047,
    "#UNKNOWN!": 2048,
    "#FIELD!": 2049,
    "#CALC!": 2050,
    "#BUSY!": 2051,
}


class IntervalError(ValueError):
    """Input that has no answer. The message gives the cause and the remedy; `code` is the worksheet error."""

    def __init__(self, message: str, code: str = VALUE) -> None:
        super().__init__(worded_for("formula", message))
        self.code = code
        self.message = message  # with the words for every door
        self.door: Door = "formula"

    def __str__(self) -> str:
        return worded_for(self.door, self.message)


@contextmanager
def errors_worded_for(door: Door) -> Iterator[None]:
    try:
        yield
    except IntervalError as error:
        error.door = door
        raise
