from random import Random

from tests.annotated import write_table
from xllexeme.datasets.examples import Pair, TaggedWord
from xllexeme.training.augmentation import misspelled, planted
from xllexeme.training.curriculum import Curriculum
from xllexeme.training.recipe import Recipe
from xllexeme.training.sense_corpus import link_words


def test_close_senses_and_words_of_one_sentence_make_no_pair():
    tags = [("a", "craft", "06"), ("b", "craft", "06"), ("c", "tool", "06"), ("a", "surface", "25")]
    links = link_words([TaggedWord((text, 0, 1), "plane", *sense) for text, *sense in tags])
    assert {link[:3] for link in links} == {(0, 1, 1.0), (1, 3, 0.0), (2, 3, 0.0)}


def test_development_words_go_to_training_or_to_tuning_never_both(tmp_path):
    rows = [[f"w{n // 2}", "N", 0, 1, 0, 1, f"a {n}", "b", n % 2] for n in range(200)]
    file = str(write_table(tmp_path / "valid.txt", rows))
    curriculum = Curriculum(Recipe(development=(file,), batch_size=16))
    assert (len(curriculum.pairs), len(curriculum.tuning), curriculum.steps) == (150, 50, 100)
    assert not {pair.word for pair in curriculum.pairs} & {pair.word for pair in curriculum.tuning}
    seen = [text for step in range(10, 20) for text, _, _ in curriculum.batch(step).usages[::2]]
    assert sorted(seen) == sorted(pair.first[0] for pair in curriculum.pairs)


def test_a_misspelling_changes_only_the_target():
    changed = {misspelled(("a plane landed", 2, 7), Random(seed)) for seed in range(50)}
    assert {(text[:start], text[end:]) for text, start, end in changed} == {("a ", " landed")}
    assert len(changed) > 20


def test_a_planted_pair_writes_one_word_over_another_after_the_same_word():
    def pair(word, opening):
        text = f"Then {opening} {word} fell"
        return Pair(word, (word, 0, len(word)), (text, text.index(word), len(text) - 5), 1.0)

    pairs = [pair("plane", "a"), pair("ox", "a"), pair("ride", "to"), pair("sing", "to")]
    made = [new for seed in range(20) for new in planted(pairs, 0.5, Random(seed))]
    assert 20 < len(made) <= 40
    assert all(text[start:end] == word and not same for word, _, (text, start, end), same in made)
    alike = {given.second for given in pairs}
    assert sum(new.second in alike for new in made) > len(made) / 2
    assert planted(pairs, 0, Random(0)) == []
