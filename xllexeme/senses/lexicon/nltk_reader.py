"""NLTK's reader over any copy of WordNet 3.0."""

import gc
import sqlite3
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from xllexeme.common.errors import UserError, first_line, needs_extra
from xllexeme.senses.lexicon.copies import contents
from xllexeme.senses.lexicon.editions import Texts, lexnames, with_princeton_offsets
from xllexeme.senses.lexicon.identifiers import POS_OF_PART
from xllexeme.senses.lexicon.sense_index import sense_index

_NEEDED = {name for part in POS_OF_PART for name in (f"data.{part}", f"index.{part}", f"{part}.exc")}
_USEFUL = _NEEDED | {"index.sense", "cntlist.rev", "lexnames"}


def is_wordnet_file(name: str) -> bool:
    """Tell whether a file of this name is one of those that are read from WordNet."""
    return name in _USEFUL


@contextmanager
def nltk_reader(files: list[Path]) -> Iterator[tuple[Any, Texts]]:
    """Give NLTK's reader over a private copy of the files, and their texts."""
    with needs_extra("senses"):
        import nltk
        from nltk.corpus.reader.wordnet import WordNetCorpusReader

    class Reader(WordNetCorpusReader):
        def map_wn(self, version: str = "") -> None:
            """Take the offsets as they are, so that no second WordNet is needed to map them to."""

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


def _whole_wordnet(files: list[Path]) -> Texts:
    """Return the texts of a copy's files, and of those that it lacks but that follow from the others."""
    found = dict(contents(files, is_wordnet_file))
    home = next((path.parent for path in found if path.name == "data.noun"), None)
    texts = {}
    for path, data in found.items():
        if path.parent == home:
            # Offsets count bytes of lines that end in a line feed alone.
            texts[path.name] = data.decode().replace("\r\n", "\n")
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
