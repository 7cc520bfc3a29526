"""The spreadsheet programs: building and registering add-ins, and translating values."""

from xl_intervals.threads import use_one_core

use_one_core()
