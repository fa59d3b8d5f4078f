"""The classes of English words: the closed ones by list, the open ones from LemmInflect's lexicon."""

import gzip
from collections.abc import Mapping
from functools import cache, lru_cache
from importlib import metadata
from pathlib import Path

from xllexeme.contexts.function_words import FUNCTION_WORDS
from xllexeme.contexts.lemmas.cues import Role, roles_by_word

_ROLES = roles_by_word(
    {
        Role.DETERMINER: "the a an my your his its our their whose no every each any some these those such",
        Role.PREPOSITION: "in on at for from with about into upon without after before through against among",
        Role.OF: "of",
        Role.BY: "by",
        Role.BE: "am is are was were be been being i'm you're we're they're he's she's it's isn't aren't",
        Role.HAVE: "have has had having i've you've we've they've haven't hasn't hadn't",
        Role.MODAL: "to will would shall should can could may might must cannot do does did don't didn't",
        Role.SUBJECT: "i we he she they who which",
        Role.OBJECT: "me us him them it you her up out off down",
        Role.DEGREE: "very more most less so too quite rather how pretty somewhat fairly extremely highly",
        Role.CONJUNCTION: "and or but nor",
        Role.ADVERB: "not never also just still already always now",
    }
)
CLOSED = FUNCTION_WORDS | {word for word, role in _ROLES.items() if role not in (Role.DEGREE, Role.ADVERB)}
# Up to this length, much that only simplemma knows is a syllable of other words.
LONGEST_SCRAP = 7


@lru_cache(1 << 12)
def open_classes(spelling: str) -> Mapping[str, tuple[str, ...]]:
    """Return the lemmas that a lower-case form has as a NOUN, VERB, ADJ or ADV, the likeliest first."""
    classes = {}
    for line in _lexicon().get(spelling, "").split():
        _, name, lemmas = line.split(",")
        classes[name.upper()] = tuple(lemmas.split("/"))
    return classes


@cache
def _lexicon() -> dict[str, str]:
    """Return each form's lines of the lexicon. LemmInflect's own code would import spaCy, and is slower."""
    resources = Path(str(metadata.distribution("lemminflect").locate_file("lemminflect/resources")))
    lines = gzip.decompress((resources / "lemma_lu.csv.gz").read_bytes()).decode().splitlines()
    corrections = (resources / "lemma_overrides.csv").read_text(encoding="utf-8").splitlines()
    lines += [line for line in corrections if line.count(",") == 2 and not line.startswith("#")]
    lexicon: dict[str, str] = {}
    for line in lines:
        form = line[: line.index(",")]
        lexicon[form] = f"{lexicon[form]} {line}" if form in lexicon else line
    return lexicon


def is_common(spelling: str) -> bool:
    """Return whether a lower-case form is an everyday word. simplemma knows scraps such as "har" too."""
    return spelling in CLOSED or spelling in _lexicon()


def role(spelling: str) -> Role:
    """Return the likeliest role of a lower-case form."""
    if spelling in _ROLES:
        return _ROLES[spelling]
    if spelling.removesuffix("'s") in CLOSED:
        return Role.BE if spelling.endswith("'s") else Role.OTHER
    if spelling.endswith(("'s", "s'")):
        return Role.DETERMINER
    classes = open_classes(spelling)
    if "ADV" in classes and "NOUN" not in classes:
        return Role.OTHER if "ADJ" in classes else Role.ADVERB
    if "ADJ" in classes and spelling not in classes.get("VERB", ()):
        return Role.ADJECTIVE
    return Role.NOUN if "NOUN" in classes or not classes else Role.OTHER
