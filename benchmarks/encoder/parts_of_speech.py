"""How often a model's head gives a treebank's words their tags, from vectors as a store keeps them.

    python -m benchmarks.encoder.parts_of_speech TREEBANK... [--model small] [--precision int8] [--coarse]

"One spelling" are the nouns and verbs whose spelling, letter case aside, the treebank has as both. One is
"told apart" if it gets its own tag, where a name counts as a noun and an auxiliary as a verb. All other
figures need the exact tag. "Commoner" is what each spelling's commoner tag in the treebank would get right.
The head's recipe was worked out on the first halves of the English and the German treebank.
"""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np

from xllexeme.datasets.treebanks import Tagged, read_treebanks
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.encoder.encoder import Encoder
from xllexeme.encoder.tag_head import find_head
from xllexeme.store.codes import coded, decoded

_BITS = 8
_COARSE = {"PROPN": "NOUN", "AUX": "VERB"}


def figures(words: list[Tagged], given: np.ndarray, first: int) -> list[str]:
    """Return the cells of the row for a treebank's words from the `first` on."""
    tags = np.array([word.tag for word in words])
    spellings = np.array([word.form.lower() for word in words])
    nouns = Counter(spellings[tags == "NOUN"].tolist())
    verbs = Counter(spellings[tags == "VERB"].tolist())
    is_counted = np.arange(len(words)) >= first
    is_noun_or_verb = is_counted & np.isin(tags, ["NOUN", "VERB"])
    is_of_both = is_noun_or_verb & np.isin(spellings, list(nouns.keys() & verbs.keys()))
    commoner = np.array(["NOUN" if nouns[word] >= verbs[word] else "VERB" for word in spellings.tolist()])
    groups = (is_noun_or_verb, is_counted & (tags == "ADJ"), is_counted & (tags == "PROPN"), is_counted)
    return [
        f"{is_of_both.sum():,}",
        *(_share(guess == tags, is_of_both) for guess in (_coarse(given), given, commoner)),
        *(_share(given == tags, group) for group in groups),
    ]


def _coarse(tags: np.ndarray) -> np.ndarray:
    return np.array([_COARSE.get(tag, tag) for tag in tags.tolist()])


def _share(is_right: np.ndarray, group: np.ndarray) -> str:
    return f"{is_right[group].mean():.1%}" if group.any() else ""


def main() -> None:
    """Print the rows of each treebank."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebanks", nargs="+")
    parser.add_argument("--model", default="small")
    parser.add_argument("--precision", default="int8")
    parser.add_argument("--coarse", action="store_true", help="the treebanks have no PROPN and no AUX")
    arguments = parser.parse_args()
    checkpoint = Checkpoint.find(arguments.model)
    head = find_head(checkpoint.name, checkpoint.fingerprint())
    if head is None:
        parser.error(f"{checkpoint.name} has no head for parts of speech")
    encoder = Encoder.load(checkpoint, precision=arguments.precision)
    print("| Treebank | One spelling | Told apart | Exact | Commoner | NOUN, VERB | ADJ | PROPN | All |")
    print("|---|" + "--:|" * 8)
    for treebank in arguments.treebanks:
        sentences = read_treebanks(treebank)
        words = [word for sentence in sentences for word in sentence]
        given = head.tags_of(decoded(coded(encoder.encode(word.usage for word in words), _BITS), _BITS))
        if arguments.coarse:
            given = _coarse(given)
        middle = sum(map(len, sentences[: len(sentences) // 2]))
        for name, first in ((Path(treebank).name, 0), ("its second half", middle)):
            print("|", " | ".join([name, *figures(words, given, first)]), "|", flush=True)


if __name__ == "__main__":
    main()
