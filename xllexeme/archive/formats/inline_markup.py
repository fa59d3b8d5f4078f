"""The tags and entities that are left in a field of text. A parser would eat prose such as "a <b and c"."""

import html
import re
from html.entities import html5

# No part of a tag may hold "<", which keeps the search linear.
_VALUED = r"""\s++[\w:.-]++\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s"'<>]++)"""
_BARE = r"\s++[\w-]++(?!\s*=)"
_TAG = re.compile(
    rf"<(?P<end>/)?(?P<name>[A-Za-z][\w-]*+(?::[\w-]++)?)"
    rf"(?P<attributes>(?:{_BARE})?{_VALUED}(?:{_VALUED}|{_BARE})*+)?\s*+(?P<empty>/)?>"
)
_END_TAG = re.compile(r"</([\w:-]++)\s*+>")
_DECLARATION = re.compile(r"<!--(?:(?!<!--).)*?-->|<(?:!doctype|\?xml)[^<>]*+>", re.DOTALL | re.IGNORECASE)
_CDATA = re.compile(r"<!\[CDATA\[((?:(?!<!\[CDATA\[).)*?)\]\]>", re.DOTALL)
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7};|#[xX][\da-fA-F]{1,6};|[A-Za-z][A-Za-z\d]{1,31};)")
_SPACES = re.compile(r"\s{2,}")

_BLOCKS = (
    "p h h1 h2 h3 h4 h5 h6 div hr li ul ol dl dt dd table tr caption blockquote pre section article header "
    "footer aside nav figure figcaption title head headline body para paragraph lg sp"
)
_WITHIN_WORDS = "a abbr b big code em emph font hi i mark rb ruby s small span strong sub sup tt u wbr"
_REPLACEMENTS = (
    dict.fromkeys(_BLOCKS.split(), "\n\n")
    | dict.fromkeys(_WITHIN_WORDS.split(), "")
    | dict.fromkeys(("br", "lb", "l"), "\n")
)
# Any other lone name in angle brackets, such as <sic> or <laughter>, may be the author's.
_NEED_NO_END = frozenset(("p", "h", "br", "hr", "li", "dt", "dd", "tr", "td", "th", "wbr", "div"))
_NOT_TEXT = frozenset(("script", "style", "rt", "rp"))


def without_markup(text: str) -> str:
    """Return a text without its tags and with its entities decoded. Plain text comes back as it is."""
    untagged = _without_tags(text)
    decoded = without_entities(untagged)
    # Feeds escape a whole page. Beside real tags, an escaped one is something that the author wrote.
    if decoded != untagged and untagged == text:
        return _without_tags(decoded)
    return decoded


def without_entities(text: str) -> str:
    """Return a text with its entities decoded, however often they were escaped."""
    return _ENTITY.sub(_character, text) if "&" in text else text


def _character(entity: re.Match[str]) -> str:
    name = entity[1]
    if name.startswith("#"):
        return html.unescape("&" + name)
    return html5.get(name, "&" + name)


def _without_tags(text: str) -> str:
    if "<" not in text:
        return text
    source = _CDATA.sub(r"\1", _DECLARATION.sub("", text))
    closed = {name.lower() for name in _END_TAG.findall(source)}
    parts = []
    position = 0
    hidden_by = ""
    for tag in _TAG.finditer(source):
        name = tag["name"].lower()
        if not (name in closed or name in _NEED_NO_END or tag["attributes"] or tag["empty"]):
            continue
        if not hidden_by:
            parts.append(source[position : tag.start()])
            if name in _NOT_TEXT and name in closed and not (tag["end"] or tag["empty"]):
                hidden_by = name
            else:
                parts.append(_replacement(name, following=source[tag.end() : tag.end() + 1]))
        elif tag["end"] and name == hidden_by:
            hidden_by = ""
        else:
            continue
        position = tag.end()
    if not parts and source == text:
        return text
    parts.append(source[position:])
    return _SPACES.sub(_one_break, "".join(parts)).strip()


def _replacement(name: str, following: str) -> str:
    """Return what stands for a tag. One that is not known keeps words apart."""
    if name in _REPLACEMENTS:
        return _REPLACEMENTS[name]
    return " " if following.isalnum() or following == "<" else ""


def _one_break(spaces: re.Match[str]) -> str:
    return "\n" * min(spaces[0].count("\n"), 2) or " "
