"""The words of a date: months, and the words that may stand beside a year without changing it."""

import re
import unicodedata
from functools import cache, lru_cache

from babel import Locale

# English and Latin, with early printers' spellings. Other languages come from Unicode's CLDR.
_MONTHS = [
    re.compile(names)
    for names in (
        r"[ij]an(?:uar\w*)?",
        r"feb(?:r|ruar\w*)?",
        r"mar(?:che?|ti[ijo]|tius)?",
        r"apr(?:il\w{0,3})?",
        r"ma(?:ye?|i[ij]|ius)",
        r"[ij]un(?:e|i[ijo]|ius)?",
        r"[ij]ul(?:y|i[eijo]|ius)?",
        r"aug(?:ust(?:[io]|us)?)?",
        r"sep(?:t|temb\w*)?",
        r"oct(?:ob\w*)?",
        r"nov(?:emb\w*)?",
        r"dec(?:emb\w*)?",
    )
]
_LOCALES = (
    "de de_AT fr es it pt nl ca gl ro sv da nb is fi et lv lt pl cs sk sl hr sr sr_Latn bg mk ru uk be "
    "el hu tr sq cy ga eu lb fy eo af id ms sw hy ka he ar ar_SY ar_DZ fa ur hi bn ta th"
)
_BESIDE_A_YEAR = (
    # Doubt, and the parts of a year.
    "c ca cca cir circa approx approximately about around abt probably prob possibly perhaps est estimated "
    "um etwa gegen wohl vermutlich vers env environ hacia verso omstreeks rond omkring ok около ок "
    "early mid middle late beginning end half quarter first second third last anfang mitte ende halfte "
    "debut milieu fin moitie spring summer autumn fall winter easter christmas michaelmas lent term "
    "fruhling fruhjahr sommer herbst ostern weihnachten printemps ete automne hiver primavera verano otono "
    "invierno estate autunno inverno весна лето осень зима 春 夏 秋 冬 頃 约 約 "
    # Names of the year and of what happened in it.
    "year yeare yeer yeere years anno an ano annee annees anni anos jahr jahre jahres jaar ar rok roku r "
    "год года году годы г гг date dated printed imprinted published pub publ issued written composed created "
    "posted updated released copyright cop p gedruckt erschienen reprinted fy os ns ie sic "
    "christi lord our jahrgang session semester sommersemester wintersemester ish season annual "
    "school academic fiscal financial "
    # The commonest places of printing. They may follow the year too.
    "london oxford cambridge edinburgh dublin boston york philadelphia paris lyon berlin leipzig frankfurt "
    "hamburg munchen stuttgart wien zurich basel amsterdam leiden madrid roma venezia "
    # Small words.
    "the of in on at a le la l el il de del d der den des dem im am en em van st nd rd th er e eme o "
    "monday tuesday wednesday thursday friday saturday sunday mon tue tues wed thu thur thurs fri sat sun"
)
# What catalogues number. Any other word before a year may be a place.
_COUNTED = (
    "vol vols volume part book chapter section page pages folio fol leaf sheet plate figure fig table "
    "line number num nos issue item entry record doc document file folder box carton bundle reel roll "
    "film fiche shelf room lot batch series case bill act law order form report letter message msg ticket "
    "code ref reference inv inventory accession catalogue catalog cat call mss manuscript codex cod opus "
    "version isbn issn doi ebook etext image img scan frame sample model route row index band bande teil "
    "heft seite blatt nummer akte kasten karton mappe signatur urkunde tome numero cote boite dossier "
    "liasse piece tomo pagina caja legajo expediente busta fascicolo deel doos том часть номер выпуск "
    "лист дело фонд опись"
)
COUNTED = frozenset(_COUNTED.split())
# A date with one of these has two ends.
JOINS = frozenset(("to", "through", "thru", "till", "bis", "au", "al", "tot", "по"))
OPENS = frozenset(("from", "between", "von", "zwischen", "entre", "desde", "dal", "tra", "с"))
ALTERNATIVES = frozenset(("or", "and", "oder", "und", "ou", "et", "y", "или", "и"))
_ACCENTS = re.compile("[\u0300-\u036f]")


def unaccented(text: str) -> str:
    """Return a text in lower case and without accents, as the words of dates are compared."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()))


_PLAIN = frozenset(unaccented(_BESIDE_A_YEAR).split()) | JOINS | OPENS | ALTERNATIVES


@lru_cache(maxsize=4096)
def month_of(word: str) -> int | None:
    """Return the month that a word names, 0 if languages disagree on which, or None if it names none."""
    for number, names in enumerate(_MONTHS, 1):
        if names.fullmatch(word):
            return number
    if word in _PLAIN:
        return None
    # Hebrew writes "in" as the month's first letter.
    return _from_cldr()[0].get(word.removeprefix("ב"))


def is_plain(word: str) -> bool:
    """Return whether a word belongs to dates and leaves the year as it is, as "circa" or a weekday does."""
    return word in _PLAIN or word in _from_cldr()[1]


@cache
def _from_cldr() -> tuple[dict[str, int], set[str]]:
    """Return the months by name, and the weekdays and the fixed words of each language's long date."""
    months: dict[str, int] = {}
    others: set[str] = set()
    for locale in map(Locale.parse, _LOCALES.split()):
        for context in ("format", "stand-alone"):
            for width in ("wide", "abbreviated"):
                for number, name in locale.months[context][width].items():
                    word = re.sub(r"^(?:de |d’)|[.׳]", "", unaccented(name))
                    if len(word) > 2 or not word.isascii():
                        months[word] = number if months.get(word, number) == number else 0
            for name in locale.days[context]["wide"].values():
                others.update(re.split(r"[ -]", unaccented(name)))
        fixed = re.sub(r"%\(\w+\)s|[.,]", " ", locale.date_formats["full"].format)
        others.update(unaccented(fixed).split())
    return months, others
