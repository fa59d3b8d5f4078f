"""What a TEI file says of a work, apart from its date."""

from xllexeme.archive.formats.markup import XML, Element, text_of
from xllexeme.archive.metadata.fields import Fields

_FIELDS = {
    "title": "{*}teiHeader/{*}fileDesc/{*}titleStmt/{*}title",
    "author": "{*}teiHeader/{*}fileDesc/{*}titleStmt/{*}author",
    "genre": "{*}teiHeader/{*}profileDesc/{*}textClass/{*}keywords/{*}term",
}


def describe(work: Element, inherited_language: str = "") -> Fields:
    """Return the title, author, genre and language of a work, as far as it states them."""
    fields = {name: text_of(work.find(path)) for name, path in _FIELDS.items()}
    fields["language"] = _language(work) or inherited_language
    return {name: value for name, value in fields.items() if value}


def language_of(element: Element) -> str:
    """Return the language that an element itself states, in the manner of P5 or of P4."""
    return element.get(f"{XML}lang") or element.get("lang", "")


def _language(work: Element) -> str:
    """Return the language stated nearest to the text, since that of the root may be just the header's."""
    divisions = work.findall("{*}text/{*}body/{*}div[@type='edition']") or work.findall("{*}text/{*}body/*")
    of_divisions = set(map(language_of, divisions))
    stated = list(of_divisions) if len(of_divisions) == 1 else []
    stated += map(language_of, (*work.iterfind("{*}text/{*}body"), *work.iterfind("{*}text")))
    stated += [_main_language(work), language_of(work)]
    return next(filter(None, stated), "")


def _main_language(work: Element) -> str:
    """Return the most used of the header's languages, or else the root's if it is listed, or the first."""
    shares = {}
    for language in work.iterfind("{*}teiHeader//{*}language"):
        if name := language.get("ident") or language.get("id"):
            usage = language.get("usage", "")
            shares[name] = int(usage) if usage.isdecimal() else 0
    return max(shares, key=lambda name: (shares[name], name == language_of(work)), default="")
