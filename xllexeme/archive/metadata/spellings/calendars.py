"""Other calendars, whose years must never pass for years AD."""

import re
from typing import NamedTuple

from xllexeme.archive.documents import Date
from xllexeme.archive.metadata.spellings.labels import years
from xllexeme.archive.metadata.spellings.words import unaccented


def _marks(words: str, anywhere: str = "(?!)") -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W\d_])(?:{unaccented(words)})(?![^\W\d_])|{anywhere}")


# Each calendar's eras and months. Those that share a name with another language's month are left out.
_MARKS = {
    "Solar Hijri": _marks(
        r"(?<=\d )(?:s\.? ?h|h\.? ?sh?|a\.?p)|shamsi|jalali|farvardin|ordibehesht|khordad|mordad|shahrivar|"
        r"(?<=\d )(?:tir|mehr|aban|azar|dey)|bahman|esfand|ش|شمس[یي]|خورش[یي]د[یي]|فرورد[یي]ن|"
        r"ارد[یي]بهشت|خرداد|ت[یي]ر|ا?مرداد|شهر[یي]ور|مهر|[آا]بان|آذر|د[یي]|بهمن|اسفند"
    ),
    "Hijri": _marks(
        r"a\.? ?h|(?<=\d{3})h|(?<=\d{3} )h|hi[jc]ri|hijra|hegir[ae]|muharr[ae]m|safar|rabi|jumada|rajab|"
        r"sha.?ban|rama[dz]h?an|shawwal|dhu|ه|هـ|ھ|ق|هجر[یي]ة?|قمر[یي]|محرم|صفر|رب[یي]ع|جماد[ىیي]|رجب|"
        r"شعبان|رمضان|شوال|ذ[ويی]"
    ),
    "Rumi": _marks("rumi"),
    "Hebrew": _marks(
        r"anno mundi|a\.?m\.?(?= \d{4})|tishrei?|c?heshvan|kislev|tevet|shevat|adar|iyy?ar|sivan|tammuz|elul|"
        r"ב?(?:תשרי|חשו?ון|כסלו|טבת|שבט|אדר|ניסן|אייר|סיו?ון|תמוז|אלול)|(?:ה['׳])?ת[א-ת]{0,2}[\"״][א-ת]"
    ),
    "Thai Buddhist": _marks(r"b\.e|be(?= ?\d)|(?<=\d )be|buddhist", r"พ\.? ?ศ"),
    "Japanese era": _marks(
        r"meiji|taisho|showa|heisei|reiwa|[mtshr]\d\d?\.\d\d?\.\d\d?", "明治|大正|昭和|平成|令和|慶応"
    ),
    "Minguo": _marks(r"minguo|min guo|roc", "民[國国]"),
    "Chinese imperial": _marks(
        "guangxu|qianlong", "康熙|雍正|乾隆|嘉[慶庆]|道光|咸[豐丰]|同治|光[緒绪]|宣[統统]"
    ),
    "Korean": _marks("dangi|juche|단기|주체"),
    "French Republican": _marks(
        r"vendemiaire|brumaire|frimaire|nivose|pluviose|ventose|germinal|floreal|prairial|messidor|"
        r"thermidor|fructidor|an (?:[ivx]+|\d\d?(?!\d))"
    ),
    "Roman": _marks(r"a\.?u\.?c|ab urbe condita"),
    "Vikram Samvat": _marks(r"b\.?s|v\.?s|[bv]ikram|samvat|sambat", r"वि\.? ?सं|संवत"),
    "Saka": _marks("saka|shaka"),
    "Bengali": _marks("bangabda", "বঙ্গাব্দ"),
    "Ethiopian": _marks(r"e\.?c|ethiopian|meskerem", r"ዓ[./]? ?ም"),
}
# The years of these look like recent years AD.
_LIKE_OURS = ("Thai Buddhist", "Vikram Samvat", "Saka", "Ethiopian")
_RECENT_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)")
_FOUR_DIGITS = re.compile(r"(?<!\d)\d{4}(?!\d)")
_BY_YEAR = {"Thai Buddhist": range(2400, 2600), "Hebrew": range(5300, 5900)}


class _Rival(NamedTuple):
    """A rival is a calendar in which writers of one script give these years without saying so."""

    name: str
    script: re.Pattern[str]
    years: range


_RIVALS = (
    _Rival("Hijri or Solar Hijri", re.compile("[\u0600-\u06ff]"), range(1, 1461)),
    _Rival("Bengali", re.compile("[\u0980-\u09ff]"), range(1200, 1461)),
    _Rival("Minguo or Japanese era", re.compile("[\u3040-\u9fff]"), range(1, 131)),
    _Rival("Vikram Samvat", re.compile("[\u0900-\u097f]"), range(2035, 2100)),
)
_SAMPLE = 500


def named_calendar(text: str) -> str | None:
    """Return the other calendar whose era or month a date, or the name of a field, mentions."""
    return next((name for name, marks in _MARKS.items() if marks.search(text)), None)


def calendar_of_year(text: str) -> str | None:
    """Return the calendar in which a year that is yet to come would be a recent one."""
    found = [int(year) for year in _FOUR_DIGITS.findall(text)]
    return next((name for name, span in _BY_YEAR.items() if any(year in span for year in found)), None)


def stated_equivalent(text: str, calendar: str) -> Date | None:
    """Return the years AD that a date of another calendar gives too, as in "1325 AH [1907]"."""
    found = [int(year) for year in _RECENT_YEAR.findall(text)]
    if not found or (calendar in _LIKE_OURS and not calendar_of_year(text)):
        return None
    return years(min(found), max(found))


def is_same_year(other: int, year: int) -> bool:
    """Return whether a number is this year AD in the Hijri or the Solar Hijri calendar."""
    lunar = other * 0.970224 + 621.57
    return year >= 1500 and (year - other in (621, 622) or abs(year - lunar) < 1.5)


def rival_calendar(date: Date, text: str) -> str | None:
    """Return the calendar that a bare year may be in, if a text is mostly in the script of its users."""
    for rival in _RIVALS:
        if date.last_year in rival.years:
            sample = text[:_SAMPLE]
            if 2 * len(rival.script.findall(sample)) > sum(map(str.isalpha, sample)):
                return rival.name
    return None
