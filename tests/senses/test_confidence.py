import csv
import io

import pytest

from tests.senses.conftest import usage
from tests.senses.lexicon import synset
from xllexeme.senses import Tagger
from xllexeme.senses.evaluation import judge, read_gold_set
from xllexeme.senses.inputs.marked import unmark

FUNCTION_WORD = "it is a function word here"


def marked(sentence):
    text, (span,) = unmark(sentence.replace("[", "<t>").replace("]", "</t>"))
    return text, *span


@pytest.mark.parametrize(
    ("language", "sentence"),
    [
        ("en", "The man [who] came."),
        ("en", "[Who's] there?"),
        ("en", "THE MAN [WHO] CAME"),
        ("en", "Give it to [us]."),
        ("en", "The old woman [can] fly."),
        ("en", "Yes, we [can]."),
        ("en", "Plan A [will] fly."),
        ("en", "The bank [will], I hope, pay."),
        ("en", "[May] I fly?"),
        ("en", "The book is [mine]."),
        ("en", "A friend of [mine] flew."),
        ("en", "It lies [in] the river."),
        ("en", "She [has] flown."),
        ("fr", "Il a perdu [son] avion."),
        ("de", "Wir [haben] das Ufer gesehen."),
        ("es", "Me gusta [este] banco."),
    ],
)
def test_a_function_word_gets_no_sense(load, language, sentence):
    (tag,) = load(language, method="frequency").tag([marked(sentence)])
    assert tag[:5] == (None, None, None, None, FUNCTION_WORD)


@pytest.mark.parametrize(
    ("language", "sentence", "name"),
    [
        ("en", "The [WHO] met.", "agency"),
        ("en", "[WHO] warns of measles", "agency"),
        ("en", "[US] policy changed.", "country"),
        ("en", "the [us] government", "country"),
        ("en", "a tin [can]", "tin"),
        ("en", "He kicked the iron [can] into the river.", "tin"),
        ("en", "his [will]", "testament"),
        ("en", "The woman's [will] was read.", "testament"),
        ("en", "It rained in [May].", "month"),
        ("en", "[May] was wet.", "month"),
        ("en", "They closed the iron [mine].", "pit"),
        ("en", "She [has] a plane.", "own"),
        ("fr", "Le [son] de la cloche.", "sound"),
        ("de", "Wir [haben] ein Haus.", "own"),
        ("es", "El sol sale por el [este].", "land"),
        ("en", "[Planes] fly.", "aircraft"),
        ("en", "Rio de Janeiro [planes]", "aircraft"),
        ("en", "Nkosazana Dlamini-Zuma's [plane] left Los Angeles", "aircraft"),
        ("en", "The publick [river] of this countrey is compleat.", "river"),
        ("en", "eutrophic anastomosing [river]", "river"),
        ("en", "[river] https://xq.example/zzk/vrrt", "river"),
    ],
)
def test_a_content_word_keeps_its_sense(load, language, sentence, name):
    (tag,) = load(language, method="frequency").tag([marked(sentence)])
    assert tag.synset == synset(name)


@pytest.mark.parametrize(
    ("language", "sentence", "name"),
    [
        ("en", "xqz vrrt [bank] zzyx", "English"),
        ("en", "Die [Bank] ist heute geschlossen.", "English"),
        ("en", "DIE [BANK] IST HEUTE GESCHLOSSEN", "English"),
        ("en", "Ik zit op de [bank].", "English"),
        ("en", "Он пошёл в [bank] вчера.", "English"),
        ("de", "The [bank] raised its rates.", "German"),
        ("fr", "El [avion] llegó con los pasajeros.", "French"),
    ],
)
def test_text_in_another_language_gets_no_sense(load, language, sentence, name):
    (tag,) = load(language, method="frequency").tag([marked(sentence)])
    assert tag[:5] == (None, None, None, None, f"the text around it is not {name}")


def test_a_stated_part_of_speech_decides(load):
    usages = [(*marked("[will]"), None, pos) for pos in ("NOUN", "AUX", "MD", "PRON")]
    assert [tag.reason for tag in load(method="frequency").tag(usages)] == [None, *[FUNCTION_WORD] * 3]


@pytest.mark.parametrize("format", ["table", "csv"])
def test_an_abstention_shows_its_reason(cli, lexicon, tmp_path, format):
    (file := tmp_path / "a.txt").write_text("the man <t>who</t> came")
    options = "--wordnet", lexicon["wordnet"], "--method", "first", "--format", format
    status, output, _ = cli("senses", "tag", file, *options)
    rows = (
        list(csv.reader(io.StringIO(output))) if format == "csv" else [output.splitlines()[1].split(None, 6)]
    )
    assert status == 0 and rows[-1][-1] == FUNCTION_WORD and set(rows[-1][2:6]) <= {"", "-"}


@pytest.mark.parametrize("method", ["default", "encoder", "frequency", "first", "graph"])
def test_every_method_gives_a_probability(load, one_pass_model, method):
    tagger = load(method=method, model=one_pass_model, graph_languages="en")
    sentences = "the [bank] of the river", "they met by the [river]", "they met Doctor [River] there"
    ambiguous, only, name = tagger.tag(map(marked, sentences))
    assert 0 < ambiguous.score < only.score < 1 and name.score < only.score


def test_clusters_of_function_words_and_foreign_text_get_no_gloss(load, one_pass_model):
    pronouns = [usage("the man who came", "who"), usage("those who left", "who"), usage("the WHO met", "WHO")]
    foreign = [usage("die Bank ist heute geschlossen", "Bank")]
    words = [("who", [pronouns, pronouns[2:]]), ("bank", [foreign])]
    (pronoun, agency), (german,) = load(model=one_pass_model).name_clusters(words)
    assert (pronoun.reason, agency.synset, german.sense) == (FUNCTION_WORD, synset("agency"), None)


@pytest.mark.soak
def test_scores_are_about_the_share_of_right_tags(public_data):
    tagger = Tagger.load(wordnet=public_data / "senses" / "wordnet-3.0")
    gold = read_gold_set(str(public_data / "senses" / "raganato-wsd-eval" / "semeval2007"))
    tags = tagger.tag(gold.targets)
    gaps = [
        tag.score - right for tag, right in zip(tags, judge(tagger, gold, tags), strict=True) if tag.sense
    ]
    assert abs(sum(gaps) / len(gaps)) < 0.04
    clear, salad = tagger.tag(
        map(marked, ["He sat on the [bank] of the river.", "green [bank] furiously potato"])
    )
    assert salad.score < 0.7 < clear.score
