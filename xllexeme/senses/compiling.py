"""WordNet and the OMW, read once by NLTK into SQLite files that open in a millisecond."""

import gc
import io
import json
import sqlite3
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from xllexeme.common.errors import UserError, first_line, needs_extra
from xllexeme.senses.editions import PARTS, Files, lexnames, pos_of_key, sense_index, with_princeton_offsets
from xllexeme.senses.sources import contents
from xllexeme.senses.targets import spelling

_NEEDED = {name for part in PARTS for name in (f"data.{part}", f"index.{part}", f"{part}.exc")}
WORDNET_FILES = _NEEDED | {"index.sense", "cntlist.rev", "lexnames"}
# The share of a wordnet's links that may lead nowhere. More means another edition of WordNet.
_MOST_STRAY = 0.02
_BAG_RELATIONS = (
    ("hypernyms", "instance_hypernyms"),
    ("hyponyms", "instance_hyponyms"),
    ("member_holonyms", "part_holonyms", "substance_holonyms"),
)
_OTHER_RELATIONS = """similar_tos also_sees attributes entailments causes verb_groups topic_domains"""


def synset_id(pos: str, offset: int | str) -> int:
    """One number for a part of speech and an offset. Satellites count as adjectives."""
    return "nvar".index(pos.replace("s", "a")) * 10**8 + int(offset)


def compile_wordnet(files: list[Path], database: sqlite3.Connection) -> None:
    with _reader(files) as (reader, texts):
        database.executescript(
            """CREATE TABLE synsets (id INTEGER PRIMARY KEY, fields);
            CREATE TABLE links (id INTEGER PRIMARY KEY, others);
            CREATE TABLE senses (lemma, pos, number, key, synset, count,
                PRIMARY KEY (lemma, pos, number, key)) WITHOUT ROWID;
            CREATE TABLE inflections (form, pos, lemma, PRIMARY KEY (form, pos, lemma)) WITHOUT ROWID;"""
        )
        fields_in_order = texts["lexnames"].split()[1::3]
        for synset in reader.all_eng_synsets():
            own, related = _id(synset), [_related(synset, names) for names in _BAG_RELATIONS]
            fields = [
                [name.replace("_", " ") for name in synset.lemma_names()],
                synset.definition(),
                synset.examples(),
                synset.lexname(),
                fields_in_order.index(synset.lexname()),
                bool(synset.instance_hypernyms()),
                *related,
            ]
            others = {*chain(*related), *_related(synset, _OTHER_RELATIONS.split())}
            for lemma in synset.lemmas():
                words = lemma.derivationally_related_forms() + lemma.pertainyms() + lemma.antonyms()
                others.update(_id(word.synset()) for word in words)
            database.execute("INSERT INTO synsets VALUES (?, ?)", (own, json.dumps(fields)))
            database.execute("INSERT INTO links VALUES (?, ?)", (own, json.dumps(sorted(others - {own}))))
        # NLTK searches a file for every single count, so the index of senses is read in one go.
        for key, offset, number, count in map(str.split, texts["index.sense"].splitlines()):
            lemma = key.partition("%")[0]
            pos = pos_of_key(key)
            row = lemma.replace("_", " "), pos, int(number), key, synset_id(pos, offset), int(count)
            database.execute("INSERT INTO senses VALUES (?, ?, ?, ?, ?, ?)", row)
        for part, pos in PARTS.items():
            for words in map(str.split, texts[f"{part}.exc"].splitlines()):
                rows = [(words[0].replace("_", " "), pos, lemma.replace("_", " ")) for lemma in words[1:]]
                database.executemany("INSERT OR IGNORE INTO inflections VALUES (?, ?, ?)", rows)


def compile_language(wordnet: list[Path], tabs: list[bytes], code: str, database: sqlite3.Connection) -> None:
    """The words of one language, each with the number of its wordnets that give it a synset."""
    votes: Counter[tuple[str, int]] = Counter()
    with _reader(wordnet) as (reader, _):
        reader.provenances[code] = ""
        for tab in tabs:
            reader.custom_lemmas(io.StringIO(tab.decode("utf-8-sig")), code)
            words = list(reader.all_lemma_names(lang=code))
            found = [(word, synset) for word in words for synset in reader.synsets(word, lang=code)]
            if sum(synset is None for _, synset in found) > _MOST_STRAY * len(found):
                raise UserError("the OMW's offsets do not fit this WordNet: use Princeton's own version 3.0")
            votes.update({(spelling(word), _id(synset)) for word, synset in found if synset})
    database.execute("CREATE TABLE words (lemma, synset, votes, PRIMARY KEY (lemma, synset)) WITHOUT ROWID")
    database.executemany("INSERT INTO words VALUES (?, ?, ?)", ((*pair, n) for pair, n in votes.items()))
    database.execute("CREATE INDEX by_synset ON words (synset)")


def _id(synset: Any) -> int:
    return synset_id(synset.pos(), synset.offset())


def _related(synset: Any, relations: Any) -> list[int]:
    return sorted({_id(other) for relation in relations for other in getattr(synset, relation)()})


@contextmanager
def _reader(files: list[Path]) -> Iterator[tuple[Any, Files]]:
    """NLTK's reader over a private copy of the files, and their texts."""
    with needs_extra("senses"):
        import nltk
        from nltk.corpus.reader.wordnet import WordNetCorpusReader

    class Reader(WordNetCorpusReader):
        def map_wn(self, version: str = "") -> None:
            """The offsets are taken as they are, so no second WordNet is needed to map them to."""

    with TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        nltk.data.path.append(folder)
        # Searching NLTK's million live objects for garbage would take a third of the time.
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            texts = _whole_wordnet(files)
            for name, text in texts.items():
                Path(folder, name).touch(0o600)
                Path(folder, name).write_bytes(text.encode())
            yield Reader(folder, None), texts
        except (sqlite3.OperationalError, OSError, UserError):
            raise
        except Exception as error:  # NLTK meets a damaged line with whatever its parser trips over.
            raise UserError(f"the lexicon is damaged ({first_line(error)}): get a fresh copy") from error
        finally:
            nltk.data.path.remove(folder)
            if was_collecting:
                gc.enable()


def _whole_wordnet(files: list[Path]) -> Files:
    """The texts of a copy's files, and of those that it lacks but that follow from the others."""
    found = dict(contents(files, WORDNET_FILES.__contains__))
    home = next((path.parent for path in found if path.name == "data.noun"), None)
    # Offsets count bytes of lines that end in a line feed alone.
    texts = {
        path.name: data.decode().replace("\r\n", "\n") for path, data in found.items() if path.parent == home
    }
    missing = _NEEDED - texts.keys()
    if "index.sense" not in texts and "cntlist.rev" not in texts:
        missing.add("index.sense or cntlist.rev")
    if missing:
        raise UserError(f"{home or files[0]} is no whole WordNet: it lacks {min(missing)}")
    texts = with_princeton_offsets(texts)
    texts.setdefault("lexnames", lexnames())
    if "index.sense" not in texts:
        texts["index.sense"] = sense_index(texts)
    return texts
