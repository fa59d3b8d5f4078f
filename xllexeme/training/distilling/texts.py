"""The sentences that a student learns from. They need no labels."""

import lzma
import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.contexts.sentences import sentence_spans
from xllexeme.datasets.finding import files_under, matching_paths
from xllexeme.datasets.sources import read_annotations
from xllexeme.training.distilling.recipe import Text

_FEWEST_CHARACTERS = 16
# Several times the wanted sentences are read, so that they come from many files.
_SURPLUS = 8


def draw_sentences(texts: Sequence[Text], data_folder: Path, seed: int) -> list[str]:
    """Return each text's share of sentences, without repeats, all shuffled together."""
    chance = random.Random(seed)
    drawn: list[str] = []
    for text in texts:
        sentences = _read_sentences(text, data_folder, chance)
        if not sentences:
            raise UserError(f"{text.path}: holds no sentences")
        share = chance.sample(sentences, min(text.sentences, len(sentences)))
        log.info("%s: %d sentences, %d characters", text.path, len(share), sum(map(len, share)))
        drawn += share
    drawn = list(dict.fromkeys(drawn))
    chance.shuffle(drawn)
    return drawn


def _read_sentences(text: Text, data_folder: Path, chance: random.Random) -> list[str]:
    sentences: set[str] = set()
    with matching_paths(str(data_folder / text.path)) as paths:
        files = [file for path in paths for file in (files_under(path) if path.is_dir() else [path])]
        chance.shuffle(files)
        for file in files:
            if text.skip and re.search(text.skip, file.name):
                continue
            for passage in _annotated_passages(file) if text.annotated else _plain_passages(file, text):
                sentences.update(_split(passage))
            if len(sentences) >= _SURPLUS * text.sentences:
                break
    return sorted(sentences)


def _annotated_passages(file: Path) -> set[str]:
    passages: set[str] = set()
    for pairs, words in read_annotations(file):
        passages.update(word.text for word in words)
        passages.update(usage[0] for pair in pairs for usage in (pair.first, pair.second))
    return passages


def _plain_passages(file: Path, text: Text) -> Iterator[str]:
    content = lzma.decompress(file.read_bytes()) if file.suffix == ".xz" else file.read_bytes()
    for passage in re.findall(text.passage, content.decode("utf-8-sig", "replace"), re.MULTILINE):
        yield re.sub(text.markup, "", passage, flags=re.MULTILINE)


def _split(passage: str) -> list[str]:
    passage = " ".join(passage.split())
    # English rules also end a sentence at the stops of other scripts.
    spans = sentence_spans(passage, "en")
    return [passage[start:end] for start, end in spans if end - start >= _FEWEST_CHARACTERS]
