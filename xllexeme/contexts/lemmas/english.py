"""English lemmas. simplemma alone would give obsolete spellings, as "growe" for "growing"."""

import re

from xllexeme.contexts.dictionary import is_listed, looked_up
from xllexeme.contexts.lemmas import english_cues as cues
from xllexeme.contexts.lemmas.cues import Lemma
from xllexeme.contexts.lemmas.english_classes import CLOSED, is_common, open_classes

_OBSOLETE_ENDINGS = [(re.compile(old), new) for old, new in (("ie$", "y"), ("(?:e|k|(?<=l)l)$", ""))]
_ENDINGS = ("s", "ed", "ing")
_NEW_PLURAL = re.compile(r"[a-z]{3,}[bdgkmnprt]s")
_DEGREES = ("more", "most", "less", "least")
# British and American spellings that simplemma takes for one word.
_SIBILANTS = str.maketrans("cz", "ss")
_VERB_PREFIXES = ("re", "co", "de", "un", "pre", "mis", "out", "over", "under")


def lemma(spelling: str, has_capital: bool = False) -> Lemma:
    """Return the lemma of a lower-case form, which may be written with a capital."""
    if spelling.endswith("'s") and len(spelling) > 2:
        return Lemma(lemma(spelling[:-2]).word)
    if spelling.endswith("'d") and spelling[:-2] not in CLOSED and open_classes(f"{spelling[:-2]}ed"):
        return lemma(f"{spelling[:-2]}ed")
    if spelling[0].isdecimal():
        return Lemma(spelling)
    if "-" in spelling.strip("-"):
        return Lemma(_compound(spelling))
    if spelling in _DEGREES:
        return Lemma(spelling)
    if spelling.isalpha() and not (is_common(spelling) or is_listed(spelling, "en")):
        return Lemma(_unknown(spelling, has_capital))
    listed = looked_up(spelling, "en")
    if spelling in CLOSED:
        return Lemma(listed)
    if open_classes(spelling):
        return _by_class(spelling, listed, has_capital)
    is_abbreviation = len(listed) > 2 * len(spelling)
    return Lemma(spelling if is_abbreviation else _in_use(listed, spelling))


def _unknown(spelling: str, has_capital: bool) -> str:
    """Return the lemma of a word in neither lexicon. A new noun has a regular plural, and a name has none."""
    word = looked_up(spelling, "en") if spelling.endswith(_ENDINGS) else spelling
    is_plural = word == spelling and not has_capital and _NEW_PLURAL.fullmatch(spelling)
    return spelling[:-1] if is_plural else _in_use(word, spelling)


def _compound(spelling: str) -> str:
    """Lemmatise "co-workers" and "re-elected", and leave "land-based", which is no form of "land-base"."""
    listed = looked_up(spelling, "en")
    first, _, last = spelling.rpartition("-")
    if listed.lower() == spelling:
        return listed
    joined = spelling.replace("-", "")
    if "-" not in listed and is_listed(joined, "en"):
        return lemma(joined).word
    if last in CLOSED or not open_classes(last):
        return listed if is_listed(spelling, "en") else spelling
    if last.endswith("s") or first in _VERB_PREFIXES:
        return f"{first}-{lemma(last).word.lower()}"
    is_participle = last not in open_classes(last).get("VERB", [last])
    return spelling if is_participle else listed


def _in_use(listed: str, spelling: str) -> str:
    """Return a lemma of simplemma's without its obsolete ending, if it is a known word only so."""
    if listed != spelling and listed.islower() and not open_classes(listed):
        for ending, new in _OBSOLETE_ENDINGS:
            trimmed = ending.sub(new, listed)
            if any(trimmed in lemmas for lemmas in open_classes(trimmed).values()):
                return trimmed
    return listed


def _by_class(spelling: str, listed: str, has_capital: bool) -> Lemma:
    """Return the lemma of the likelier word class, and that of the other with its cue."""
    classes = open_classes(spelling)
    # simplemma lists a form as its own lemma where that use is common.
    is_own_lemma = listed.lower() == spelling
    verb = _chosen(classes.get("VERB") or classes.get("AUX"), spelling, listed)
    nominal = _chosen(classes.get("NOUN") or classes.get("ADJ") or classes.get("ADV"), spelling, listed)
    if listed in classes.get("ADJ", ()):
        nominal = listed
    if verb is None or verb.lower() == spelling or verb == nominal:
        return Lemma(nominal or verb or listed)
    if spelling.endswith("ing"):
        return _in_ing(spelling, verb, is_own_lemma)
    if spelling.endswith("s"):
        if nominal in (None, spelling) and not is_own_lemma:
            return Lemma(verb)
        return Lemma(nominal or spelling, verb, cues.has_subject if nominal == spelling else cues.is_finite)
    if _describes(spelling) and "NOUN" not in classes:
        return Lemma(verb, spelling, cues.is_in_name if has_capital else cues.describes)
    if nominal is None:
        return Lemma(verb, spelling, cues.is_in_title) if has_capital else Lemma(verb)
    if "NOUN" in classes:
        # "crew" and "ground" are seldom forms of "crow" and "grind".
        is_verb_itself = is_own_lemma and spelling in classes.get("VERB", ())
        return Lemma(nominal) if is_verb_itself else Lemma(verb, nominal, cues.is_noun)
    return Lemma(verb, nominal, cues.is_in_name if has_capital else cues.is_graded)


def _in_ing(spelling: str, verb: str, is_own_lemma: bool) -> Lemma:
    classes = open_classes(spelling)
    is_adjective = "ADJ" in classes and "NOUN" not in classes
    if is_own_lemma:
        return Lemma(spelling, verb, cues.has_object if is_adjective else cues.is_present_participle)
    if _describes(spelling) and "NOUN" not in classes:
        return Lemma(verb, spelling, cues.describes_in_ing)
    if is_adjective:
        return Lemma(verb, spelling, cues.is_adjective_in_ing)
    return Lemma(verb, spelling, cues.is_noun_in_ing if "NOUN" in classes else cues.is_gerund)


def _describes(participle: str) -> bool:
    """Return whether a participle is an adjective too, as one is that gives an adverb: "strikingly"."""
    return bool(open_classes(f"{participle}ly"))


def _chosen(lemmas: tuple[str, ...] | None, spelling: str, listed: str) -> str | None:
    """Return the likeliest of a word class's lemmas, which simplemma's `listed` one may decide."""
    if not lemmas:
        return None
    first = lemmas[0]
    if first.endswith(("ce", "se", "ze")):
        variant = looked_up(first, "en")
        if variant != first and variant.translate(_SIBILANTS) == first.translate(_SIBILANTS):
            return variant
    # simplemma has a name's capital.
    if listed.lower() == first:
        return listed
    if first == spelling == f"{listed}s" and listed in open_classes(listed).get("NOUN", ()):
        return listed
    if len(lemmas) > 1 and first.endswith(("ck", "ie")):
        # Of "mimick" and "mimic", the second is today's.
        return min(lemmas, key=len)
    is_obsolete = listed != spelling and listed.startswith(first)
    is_irregular_past = listed == spelling and not spelling.endswith(("s", "a"))
    return listed if listed in lemmas and not (is_obsolete or is_irregular_past) else first
