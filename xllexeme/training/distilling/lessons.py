"""The teacher's vectors of the words in a list of sentences, computed once and kept on disk."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import normalize

from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.encoder.encoder import Encoder
from xllexeme.encoder.tokenizer import auto_tokenizer
from xllexeme.training.distilling.recipe import Training

_PART_SENTENCES = 8000
# Words that begin alike count as one, which joins most forms of a lemma in most languages.
_STEM_LETTERS = 6


class Word(NamedTuple):
    """A word is the pieces [first, stop) and the characters [start, end) of a sentence."""

    first: int
    stop: int
    start: int
    end: int


class Lesson(NamedTuple):
    """A lesson is one sentence, with a row of `spans`, `stems` and `targets` for each word that is taught.

    A target is the teacher's unit vector along its leading principal components.
    """

    ids: Tensor
    spans: Tensor
    stems: Tensor
    targets: Tensor


def teach(sentences: Sequence[str], training: Training, work: Path) -> None:
    """Save the lessons in a folder, a part at a time. Parts that are there already are kept."""
    checkpoint = Checkpoint.find(training.teacher)
    teacher = Encoder.load(checkpoint, "cpu", training.teacher_precision)
    if teacher.marked:
        raise UserError(f"{training.teacher} is a marked model, and a teacher must be one-pass")
    if training.dimension > teacher.dimension:
        raise UserError(f"the dimension cannot be above the teacher's, which is {teacher.dimension}")
    tokenizer = auto_tokenizer(checkpoint).backend_tokenizer
    tokenizer.no_padding()
    tokenizer.no_truncation()
    for number, begin in enumerate(range(0, len(sentences), _PART_SENTENCES)):
        file = work / f"lessons-{number:04}.pt"
        if file.exists():
            continue
        log.info("teaching: %d of %d sentences", begin, len(sentences))
        texts = sentences[begin : begin + _PART_SENTENCES]
        encodings = dict(zip(texts, tokenizer.encode_batch(texts), strict=True))
        fitting = {text: found for text, found in encodings.items() if len(found) <= checkpoint.max_tokens}
        chosen = _choose_words(fitting, training.common_share, random.Random(f"{training.seed} {number}"))
        usages = [(text, word.start, word.end) for text, words in chosen.items() for word in words]
        if not usages:
            continue
        vectors = normalize(torch.from_numpy(teacher.encode(usages)))
        part = {
            "ids": [fitting[text].ids for text in chosen],
            "spans": [[(word.first, word.stop) for word in words] for words in chosen.values()],
            "stems": [text[start:end].casefold()[:_STEM_LETTERS] for text, start, end in usages],
            "targets": (vectors @ _components(vectors, training.dimension, work)).half(),
        }
        save_whole(part, file)


def read_lessons(work: Path) -> list[Lesson]:
    """Return all the lessons in a folder, with the stems numbered from 0."""
    numbers: dict[str, int] = {}
    lessons: list[Lesson] = []
    for file in sorted(work.glob("lessons-*.pt")):
        part = torch.load(file, mmap=True)
        counts = [len(spans) for spans in part["spans"]]
        stems = torch.tensor([numbers.setdefault(stem, len(numbers)) for stem in part["stems"]])
        ids = map(torch.tensor, part["ids"])
        spans = map(torch.tensor, part["spans"])
        lessons += map(Lesson, ids, spans, stems.split(counts), part["targets"].split(counts))
    if not lessons:
        raise UserError("the texts hold no sentence that has words and fits the teacher's window")
    return lessons


def save_whole(content: Any, file: Path) -> None:
    """Save tensors in a file that an interruption cannot leave half written."""
    partial = file.with_suffix(".partial")
    torch.save(content, partial)
    partial.replace(file)


def _choose_words(encodings: dict[str, Any], share: float, chance: random.Random) -> dict[str, list[Word]]:
    """Return the words to teach in each sentence: all the rare ones, and a sample of the common ones."""
    found = {text: list(_words(text, encoding)) for text, encoding in encodings.items()}
    counts = Counter(text[word.start : word.end] for text, words in found.items() for word in words)
    most = share * counts.total()
    chosen = {}
    for text, words in found.items():
        if kept := [word for word in words if chance.random() * counts[text[word.start : word.end]] < most]:
            chosen[text] = kept
    return chosen


def _words(text: str, encoding: Any) -> Iterator[Word]:
    """Yield the words, as the tokenizer divides them, that hold a letter."""
    offsets = encoding.offsets
    stop = 0
    for number, pieces in groupby(encoding.word_ids):
        first = stop
        stop += len(list(pieces))
        word = Word(first, stop, offsets[first][0], offsets[stop - 1][1])
        if number is not None and any(map(str.isalpha, text[word.start : word.end])):
            yield word


def _components(vectors: Tensor, dimension: int, work: Path) -> Tensor:
    """Return the first part's leading principal components: uncentred ones, since they keep cosines."""
    file = work / "components.pt"
    if not file.exists():
        _, ascending = torch.linalg.eigh((vectors.T @ vectors).double())
        save_whole(ascending.flip(1)[:, :dimension].float(), file)
    return torch.load(file)
