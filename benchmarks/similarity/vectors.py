"""Stand-ins for monolingual Kannada and English word vectors, and how well each method aligns them.

LaBSE encodes each word alone. That already aligns the languages, so each is then centred, reduced by its own
PCA and turned by a random rotation of its own. The two spaces stay more alike than fastText's would be.
"""

from collections import Counter
from itertools import chain

import numpy as np
from scipy.stats import ortho_group

from benchmarks.common import WORK, public_data, report
from xllexeme.contexts.segmenting import WORD
from xllexeme.datasets.word_vectors import VectorFile, normalised, write_vectors
from xllexeme.similarity import align
from xllexeme.similarity.datasets import read_datasets
from xllexeme.similarity.files import read_dictionary
from xllexeme.similarity.sentence_encoder import SentenceEncoder

DATA = public_data("similarity")
NTREX = DATA / "ntrex-kan-eng"
DICTIONARY = DATA / "pavlick-dictionaries" / "dict.kn"
WIDTH = 300


def stand_ins():
    """Return the two files, with every word of NTREX and the dictionary, the most frequent there first."""
    files = [WORK / "similarity" / f"{language}.vec" for language in ("kn", "en")]
    if files[1].exists():
        return files
    files[0].parent.mkdir(parents=True, exist_ok=True)
    pairs = read_datasets(str(NTREX))[0].pairs
    dictionary = read_dictionary(str(DICTIONARY))
    kannada = [pair.first for pair in pairs] + list(dictionary)
    english = [pair.second for pair in pairs] + list(chain.from_iterable(dictionary.values()))
    encoder = SentenceEncoder()
    for seed, (file, texts) in enumerate(zip(files, (kannada, english), strict=True)):
        counts = Counter(WORD.findall(" ".join(texts).lower().replace("’", "'")))
        # Shared spellings, such as numbers, would give the alignment away; English's file serves for them.
        words = [word for word, _ in counts.most_common() if seed or not word.isascii()]
        vectors = encoder.encode(words)
        vectors -= vectors.mean(0)
        axes = np.linalg.eigh(vectors.T @ vectors)[1][:, -WIDTH:]
        file.unlink(missing_ok=True)
        write_vectors(file, words, normalised(vectors @ axes @ ortho_group.rvs(WIDTH, random_state=seed)))
    return files


def unaligned_precision(files, dictionary):
    """Measure P@1 by cosine before any alignment, which must be near zero."""
    source, target = (VectorFile(str(file)) for file in files)
    words = [word for word in dictionary if source.find(word) == word][::10]
    best = (source.matrix(words) @ target.matrix(target.words).T).argmax(1)
    return np.mean([target.words[row] in dictionary[word] for word, row in zip(words, best, strict=True)])


def main():
    """Report on dictionaries of several sizes, and on the methods that need none."""
    files = stand_ins()
    dictionary = read_dictionary(str(DICTIONARY))
    print(f"P@1 before alignment: {unaligned_precision(files, dictionary):.4f}")
    rows = [
        align(*files, dictionary=dictionary, entries=size) for size in (25, 50, 100, 250, 1000, 5000, None)
    ]
    rows += [align(*files, dictionary=dictionary, method=name) for name in ("self-learning", "adversarial")]
    report("Kannada to English word translation, on stand-in vectors from LaBSE", rows)


if __name__ == "__main__":
    main()
