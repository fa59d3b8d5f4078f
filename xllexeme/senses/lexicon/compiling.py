"""WordNet and the OMW, read once by NLTK into SQLite files that open in a millisecond."""

import io
import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from sqlite3 import Connection
from typing import Any, NamedTuple

from xllexeme.common.errors import UserError
from xllexeme.senses.lexicon.editions import Texts
from xllexeme.senses.lexicon.identifiers import POS_OF_PART, lemma_of_key, pos_of_key, synset_id
from xllexeme.senses.lexicon.nltk_reader import nltk_reader
from xllexeme.senses.targets import spelling

# The share of a wordnet's links that may lead nowhere. More means another edition of WordNet.
_MOST_STRAY = 0.02
_OTHER_RELATIONS = (
    "similar_tos",
    "also_sees",
    "attributes",
    "entailments",
    "causes",
    "verb_groups",
    "topic_domains",
)
_WORDNET_TABLES = """CREATE TABLE synsets (id INTEGER PRIMARY KEY, fields);
    CREATE TABLE links (id INTEGER PRIMARY KEY, others);
    CREATE TABLE senses (lemma, pos, number, key, synset, count,
        PRIMARY KEY (lemma, pos, number, key)) WITHOUT ROWID;
    CREATE TABLE inflections (form, pos, lemma, PRIMARY KEY (form, pos, lemma)) WITHOUT ROWID;"""


class Synset(NamedTuple):
    """One meaning in WordNet, stored as a JSON array in this order. `field` is its lexicographer file."""

    names: list[str]
    gloss: str
    examples: list[str]
    field: str
    field_number: int
    is_instance: bool
    hypernyms: list[int]
    hyponyms: list[int]
    holonyms: list[int]


def compile_wordnet(files: list[Path], database: Connection) -> None:
    """Fill an empty database with WordNet's synsets, their links, its senses and its irregular forms."""
    with nltk_reader(files) as (reader, texts):
        database.executescript(_WORDNET_TABLES)
        # A line of lexnames has a number, a name and a category.
        fields_in_order = texts["lexnames"].split()[1::3]
        for synset in reader.all_eng_synsets():
            entry = _entry(synset, fields_in_order)
            links = _links(synset, entry)
            database.execute("INSERT INTO synsets VALUES (?, ?)", (_id(synset), json.dumps(entry)))
            database.execute("INSERT INTO links VALUES (?, ?)", (_id(synset), json.dumps(links)))
        _insert_senses(texts, database)
        _insert_inflections(texts, database)


def compile_language(wordnet: list[Path], tabs: list[bytes], code: str, database: Connection) -> None:
    """Fill an empty database with a language's words, and how many of its wordnets give each a synset."""
    votes: Counter[tuple[str, int]] = Counter()
    with nltk_reader(wordnet) as (reader, _):
        reader.provenances[code] = ""
        for tab in tabs:
            reader.custom_lemmas(io.StringIO(tab.decode("utf-8-sig")), code)
            words = list(reader.all_lemma_names(lang=code))
            found = [(word, synset) for word in words for synset in reader.synsets(word, lang=code)]
            if sum(synset is None for _, synset in found) > _MOST_STRAY * len(found):
                raise UserError("the OMW's offsets do not fit this WordNet: use Princeton's own version 3.0")
            votes.update({(spelling(word), _id(synset)) for word, synset in found if synset})
    database.execute("CREATE TABLE words (lemma, synset, votes, PRIMARY KEY (lemma, synset)) WITHOUT ROWID")
    rows = ((lemma, synset, count) for (lemma, synset), count in votes.items())
    database.executemany("INSERT INTO words VALUES (?, ?, ?)", rows)
    database.execute("CREATE INDEX by_synset ON words (synset)")


def _entry(synset: Any, fields_in_order: list[str]) -> Synset:
    return Synset(
        names=[name.replace("_", " ") for name in synset.lemma_names()],
        gloss=synset.definition(),
        examples=synset.examples(),
        field=synset.lexname(),
        field_number=fields_in_order.index(synset.lexname()),
        is_instance=bool(synset.instance_hypernyms()),
        hypernyms=_related(synset, ("hypernyms", "instance_hypernyms")),
        hyponyms=_related(synset, ("hyponyms", "instance_hyponyms")),
        holonyms=_related(synset, ("member_holonyms", "part_holonyms", "substance_holonyms")),
    )


def _links(synset: Any, entry: Synset) -> list[int]:
    """Return the other synsets that are one step away in the graph, through the synset or its words."""
    others = {*entry.hypernyms, *entry.hyponyms, *entry.holonyms, *_related(synset, _OTHER_RELATIONS)}
    for lemma in synset.lemmas():
        words = lemma.derivationally_related_forms() + lemma.pertainyms() + lemma.antonyms()
        others.update(_id(word.synset()) for word in words)
    return sorted(others - {_id(synset)})


def _insert_senses(texts: Texts, database: Connection) -> None:
    # NLTK searches a file for every single count, so the index of senses is read in one go.
    for key, offset, number, count in map(str.split, texts["index.sense"].splitlines()):
        pos = pos_of_key(key)
        row = (lemma_of_key(key), pos, int(number), key, synset_id(pos, offset), int(count))
        database.execute("INSERT INTO senses VALUES (?, ?, ?, ?, ?, ?)", row)


def _insert_inflections(texts: Texts, database: Connection) -> None:
    for part, pos in POS_OF_PART.items():
        for line in texts[f"{part}.exc"].splitlines():
            # A line has a form and then its lemmas.
            words = [word.replace("_", " ") for word in line.split()]
            rows = [(words[0], pos, lemma) for lemma in words[1:]]
            database.executemany("INSERT OR IGNORE INTO inflections VALUES (?, ?, ?)", rows)


def _id(synset: Any) -> int:
    return synset_id(synset.pos(), synset.offset())


def _related(synset: Any, relations: Sequence[str]) -> list[int]:
    return sorted({_id(other) for relation in relations for other in getattr(synset, relation)()})
