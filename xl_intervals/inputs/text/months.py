"""The names of the months and quarters, to read and to write."""

import unicodedata
from collections.abc import Collection

_LANGUAGES = [
    names.split()
    for names in (
        "january february march april may june july august september october november december",
        "januar februar märz april mai juni juli august september oktober november dezember",
        "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
        "janv févr mars avr mai juin juil août sept oct nov déc",
        "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
        "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
        "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
        "januari februari maart april mei juni juli augustus september oktober november december",
        "januari februari mars april maj juni juli augusti september oktober november december",
        "januar februar marts april maj juni juli august september oktober november december",
        "januar februar mars april mai juni juli august september oktober november desember",
        "styczeń luty marzec kwiecień maj czerwiec lipiec sierpień wrzesień październik listopad grudzień",
        "ocak şubat mart nisan mayıs haziran temmuz ağustos eylül ekim kasım aralık",
        "январь февраль март апрель май июнь июль август сентябрь октябрь ноябрь декабрь",
    )
]
# These are read only as they stand here. Cut short, they would be other months or everyday words: "mar", "pro".
_OTHER_NAMES = (
    "leden únor březen duben květen červen červenec srpen září říjen listopad prosinec",
    "január február marec apríl máj jún júl august september október november december",
    "január február március április május június július augusztus szeptember október november december",
    "jan febr márc ápr máj jún júl aug szept okt nov dec",
    "ianuarie februarie martie aprilie mai iunie iulie august septembrie octombrie noiembrie decembrie",
    "ian feb mar apr mai iun iul aug sept oct nov dec",
    "tammikuu helmikuu maaliskuu huhtikuu toukokuu kesäkuu heinäkuu elokuu syyskuu lokakuu marraskuu joulukuu",
    "tammi helmi maalis huhti touko kesä heinä elo syys loka marras joulu",
    "gener febrer març abril maig juny juliol agost setembre octubre novembre desembre",
    "januari februari maret april mei juni juli agustus september oktober november desember",
    "jan feb mar apr mei jun jul agu sep okt nov des",
    "ιανουάριος φεβρουάριος μάρτιος απρίλιος μάιος ιούνιος ιούλιος αύγουστος σεπτέμβριος οκτώβριος νοέμβριος "
    "δεκέμβριος",
    "ιαν φεβ μαρ απρ μαϊ ιουν ιουλ αυγ σεπ οκτ νοε δεκ",
    "січень лютий березень квітень травень червень липень серпень вересень жовтень листопад грудень",
    # After a day's number:
    "stycznia lutego marca kwietnia maja czerwca lipca sierpnia września października listopada grudnia",
    "января февраля марта апреля мая июня июля августа сентября октября ноября декабря",
)
# Each way to write all twelve. "jui" would be both June and July.
_STYLES = [
    [name[:4] if name[:length] == "jui" else name[:length] for name in names]
    for names in _LANGUAGES
    for length in (3, None, 4)
] + [names.split() for names in _OTHER_NAMES]


def _plain(name: str) -> str:
    """Without capitals or accents."""
    letters = unicodedata.normalize("NFD", name.upper())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


_ALSO_SPELT = {"jänner": 1, "mrz": 3, "mrt": 3, "maerz": 3, "setiembre": 9}
_MONTHS = {_plain(name): month for style in _STYLES for month, name in enumerate(style, start=1)}
_MONTHS |= {_plain(name): month for name, month in _ALSO_SPELT.items()}

MONTH_NAME = r"(?P<name>[^\W\d_]{3,12})\.?"
# What may stand before a date or a period: "Week ending", "W/C", "As at", "Mid-".
OPENING_WORDS = (
    r"(?:(?:week|wk|month|quarter|year|period) (?:end(?:ing|ed)?|commencing|beginning|starting|of|to)"
    r"|(?:\d )?w/?[ecb]|ye|mtd|as (?:at|of)|end(?: of)?|mid)[-:. ]+"
)

_QUARTERS = [
    ("I", "II", "III", "IV"),
    ("First", "Second", "Third", "Fourth"),
    *(
        tuple(f"{first}{to}{last}" for first, last in (("Jan", "Mar"), ("Apr", "Jun"), ("Jul", "Sep"), ("Oct", "Dec")))
        for to in ("-", "–", " - ", " to ")
    ),
]
_QUARTER_STYLES = {name.lower(): style for style in _QUARTERS for name in style}
QUARTER_NAME = f"(?P<name>{'|'.join(_QUARTER_STYLES)})"


def quarter_named(name: str) -> int:
    """From 1 to 4, or 0 if it is no quarter."""
    style = [each.lower() for each in _QUARTER_STYLES.get(name.lower(), ())]
    return style.index(name.lower()) + 1 if style else 0


def month_named(name: str) -> int:
    """From 1 to 12, or 0 if it is no month."""
    return _MONTHS.get(name.upper() if name.isascii() else _plain(name), 0)


def is_foreign(name: str) -> bool:
    return bool(name) and not any(english.startswith(name.lower()) for english in _LANGUAGES[0])


def names_like(seen: Collection[str]) -> tuple[str, ...]:
    """A year's names: those that were seen, and the others in their language, length and case."""
    if quarters := _QUARTER_STYLES.get(min(seen).lower()):
        return quarters
    by_month = {month_named(name): name for name in sorted(seen)}
    style = max(_STYLES, key=lambda style: sum(style[month - 1] == name.lower() for month, name in by_month.items()))
    example = by_month[max(by_month)]
    recase = str.upper if example.isupper() else str.lower if example.islower() else str.capitalize
    return tuple(by_month.get(month, recase(name)) for month, name in enumerate(style, start=1))
