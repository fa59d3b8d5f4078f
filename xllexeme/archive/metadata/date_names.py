"""What the name of a field says of the date in it."""

import re

from xllexeme.archive.io.cells import plain

_YEAR_WORDS = "year|yr|jahr|année|annee|año|ano|anno|jaar|år|vuosi|rok|év|год|έτος|yıl|سال|שנה|年|연도"
# These patterns are for names as `plain` gives them.
YEAR = re.compile(_YEAR_WORDS)
MAKING = re.compile(
    "creat(?:ed|ion)|publi(?!sher)|posted|written|sent$|sent(?:at|on)|issued|printed|spoken|deliver|aired"
)
DATE = re.compile(
    "(?<!man)(?<!candi)(?<!vali)date|datum|fecha|year|jahr|ann[eé]e|дата|tarih|تاريخ|تاریخ|תאריך|日期|日付|날짜|"
    f"^(?:{_YEAR_WORDS}|dato|dt)$|(?:yr|decade|century)$"
)
# These date a row only by a whole day, since their numbers are as likely to count something.
MOMENT = re.compile("^(?:time|day|when|data|tag|jour)(?:utc|gmt)?$")
_CHANGE = "updat|upload|modif|^edit|edited|revis"
# These may or may not be when the text was written, so the user has to say.
DOUBTFUL = re.compile(f"timestamp|^ts$|{_CHANGE}|chang|expir|^last|^end|end(?:date|year)|until")
# These date a person or a copy, or only mention a date. They say nothing against the path.
UNRELATED = re.compile(
    "birth|born|^dob$|death|died|geburt|sterbe|naissance|nacimiento|joined|scan|digiti[sz]|crawl|scrape|fetch"
    "|download|retriev|access|collect(?!ion)|captur|harvest|ingest|import|export|index|archived|added|generat"
    "|process(?:ed|ing)|ocr(?:date|year)|^user|account|authordates|^life|title|headline|subject|filename|folder"
)
# Headers and catalogues describe their files as well as the works.
_OF_A_FILE = re.compile(f"{_CHANGE}|ocr|load|archiv|release|author|url|link|file|path|version")
_ID = re.compile(r"(?<![a-z])id\b")


def may_date_the_work(name: str) -> bool:
    """Return whether a field of a header or a catalogue may say when its text was written."""
    words = plain(name)
    return not (UNRELATED.search(words) or _OF_A_FILE.search(words) or _ID.search(name))
