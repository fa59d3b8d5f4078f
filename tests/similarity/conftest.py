import random

import numpy as np
import pytest
from scipy.stats import ortho_group

from xllexeme.datasets.word_vectors import write_vectors

SIZE, WIDTH = 400, 12
ANIMALS = ["your", "dog", "chased", "my", "cat", "the", "hound", "old"]
ENGLISH = ANIMALS + [f"e{number}" for number in range(len(ANIMALS), SIZE)]
FOREIGN = [f"ಕ{number}" for number in range(SIZE)]


@pytest.fixture(scope="session")
def spaces(tmp_path_factory):
    """Two noisy copies of one lopsided cloud of words, one of them rotated, and their dictionary."""
    folder, chance = tmp_path_factory.mktemp("spaces"), np.random.default_rng(0)
    cloud = chance.exponential(size=(SIZE, WIDTH)) * np.linspace(1, 2, WIDTH) - 1
    noisy = cloud + 0.03 * chance.normal(size=cloud.shape)
    write_vectors(folder / "en.vec", ENGLISH, cloud)
    write_vectors(folder / "kn.vec", FOREIGN, noisy @ ortho_group.rvs(WIDTH, random_state=0))
    (folder / "dictionary.txt").write_text("".join(map("{} {}\n".format, FOREIGN, ENGLISH)), "utf-8")
    return folder


@pytest.fixture(scope="session")
def aligned(spaces):
    from xllexeme.similarity import align

    dictionary = {word: [translation] for word, translation in zip(FOREIGN, ENGLISH, strict=True)}
    align(spaces / "kn.vec", spaces / "en.vec", spaces / "aligned", dictionary=dictionary)
    return spaces / "aligned"


@pytest.fixture(scope="session")
def trained(aligned):
    from xllexeme.similarity import train

    train(translations(200, seed=1), aligned.parent / "trained", vectors=aligned, epochs=4)
    return aligned.parent / "trained"


def translations(count, seed):
    chance = random.Random(seed)
    drawn = (chance.sample(range(len(ANIMALS), SIZE), chance.randint(2, 8)) for _ in range(count))
    return [tuple(" ".join(side[n] for n in numbers) for side in (FOREIGN, ENGLISH)) for numbers in drawn]


def write_pairs(file, rows):
    file.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows), "utf-8")
    return file
