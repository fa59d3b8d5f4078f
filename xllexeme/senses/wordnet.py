"""WordNet's synsets, and the senses that an English form can have."""

import re
import sqlite3
from collections.abc import Callable
from contextlib import closing
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

import orjson

from xllexeme.common.errors import UserError
from xllexeme.common.hashing import hash_data
from xllexeme.common.output_files import written_whole
from xllexeme.common.progress import log
from xllexeme.senses.compiling import WORDNET_FILES, compile_wordnet, synset_id
from xllexeme.senses.sources import Location, cache_faults, cache_folder, holders, locate

FORMAT = 1
REMEMBERED = 1 << 16
# The regular inflections of English, as WordNet's morphy undoes them.
_ENDINGS = {
    "n": "s> ses>s xes>x zes>z ches>ch shes>sh men>man ies>y",
    "v": "s> ies>y es> ed>e ed> ing>e ing>",
    "a": "er> est> er>e est>e",
    "r": "",
}
_RULES = [(pos, *rule.split(">")) for pos, rules in _ENDINGS.items() for rule in rules.split()]
_OFFSET = re.compile(r"(?:wn:)?(\d{1,8})-?([nvasr])?")


class Synset(NamedTuple):
    names: list[str]
    gloss: str
    examples: list[str]
    field: str
    field_number: int
    is_instance: bool
    hypernyms: list[int]
    hyponyms: list[int]
    holonyms: list[int]


class Sense(NamedTuple):
    """An English lemma in one synset. `tagged` is how often WordNet's makers found it in their corpus."""

    lemma: str
    pos: str
    number: int
    key: str
    synset: int
    tagged: int


class WordNet:
    def __init__(self, location: Location = None) -> None:
        source = locate("wordnet", location)
        self.files = holders(source, WORDNET_FILES.__contains__)
        if not self.files:
            raise UserError(f"{source} holds no WordNet: name the folder with data.noun, or with its archive")
        self.stamp = stamp(self.files)
        self.database = compiled(f"wordnet-{self.stamp}", "WordNet", partial(compile_wordnet, self.files))
        self.synset = lru_cache(REMEMBERED)(self._synset)
        self.senses = lru_cache(REMEMBERED)(self._senses)
        self.lemmas = lru_cache(REMEMBERED)(self._lemmas)

    def sense_in(self, synset: int) -> Sense:
        """The sense that names a synset: that of its first lemma."""
        return next(s for s in self.senses(self.synset(synset).names[0].lower()) if s.synset == synset)

    def sense_of(self, key: str) -> Sense | None:
        return next((s for s in self.senses(key.partition("%")[0].replace("_", " ")) if s.key == key), None)

    def find(self, name: str) -> int | None:
        """The synset of a sense key, or of an offset such as 02084071-n. A bare offset is a noun's."""
        if found := _OFFSET.fullmatch(name := name.strip().lower()):
            synset = synset_id(found[2] or "n", found[1])
            return (
                synset
                if self.database.execute("SELECT 1 FROM synsets WHERE id = ?", (synset,)).fetchone()
                else None
            )
        sense = self.sense_of(name)
        return sense.synset if sense else None

    def is_form_of(self, form: str, lemmas: set[str]) -> bool:
        return form in lemmas or any(lemma in lemmas for lemma, _ in self._guesses(form))

    def _synset(self, synset: int) -> Synset:
        (fields,) = self.database.execute("SELECT fields FROM synsets WHERE id = ?", (synset,)).fetchone()
        return Synset(*orjson.loads(fields))

    def _senses(self, lemma: str) -> list[Sense]:
        """The senses of a lower-case lemma, by part of speech and number."""
        return [
            Sense(*row) for row in self.database.execute("SELECT * FROM senses WHERE lemma = ?", (lemma,))
        ]

    def _lemmas(self, form: str) -> list[tuple[str, str]]:
        """Each lemma and part of speech of which a lower-case word or phrase can be a form."""
        return [
            guess for guess in self._guesses(form) if any(s.pos == guess[1] for s in self.senses(guess[0]))
        ]

    def _guesses(self, form: str) -> list[tuple[str, str]]:
        guesses = [(form, pos) for pos in _ENDINGS] + self._uninflected(form)
        first, space, rest = form.partition(" ")
        if space:
            guesses += [(f"{lemma} {rest}", pos) for lemma, pos in self._uninflected(first)]
        return list(dict.fromkeys(guesses))

    def _uninflected(self, form: str) -> list[tuple[str, str]]:
        listed = self.database.execute(
            "SELECT lemma, pos FROM inflections WHERE form = ?", (form,)
        ).fetchall()
        irregular = {pos for _, pos in listed}
        rules = (rule for rule in _RULES if rule[0] not in irregular and form.endswith(rule[1]))
        return listed + [(form.removesuffix(ending) + plain, pos) for pos, ending, plain in rules]


def synset_name(synset: int) -> str:
    """As the OMW writes it, such as 02084071-n."""
    pos, offset = divmod(synset, 10**8)
    return f"{offset:08}-{'nvar'[pos]}"


def stamp(files: list[Path]) -> str:
    """Changes whenever one of the files does, without reading them."""
    states = ((file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files)
    return f"{hash_data(*states) % (1 << 64):016x}"


def compiled(name: str, label: str, build: Callable[[sqlite3.Connection], None]) -> sqlite3.Connection:
    """A database in the cache, which `build` fills the first time."""
    file = cache_folder() / f"{name}.v{FORMAT}.sqlite"
    with cache_faults(file):
        if not file.exists():
            log.info("indexing %s, which is done once", label)
            with written_whole(file) as unfinished, closing(sqlite3.connect(unfinished)) as new, new:
                build(new)
        database = sqlite3.connect(
            f"{file.absolute().as_uri()}?immutable=1", uri=True, check_same_thread=False
        )
        database.execute("SELECT * FROM sqlite_master")
    return database
