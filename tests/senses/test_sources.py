import shutil
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest

from tests.senses.lexicon import SYNSETS, offset, synset
from xllexeme import UserError
from xllexeme.senses import Tagger, lexicon_available


def sense_of_rive(**lexicon):
    return Tagger.load("fr", method="frequency", **lexicon).tag([("rive", 0, 4)])[0].synset


def pack(folder, target, format):
    return shutil.make_archive(str(target), format, folder.parent, folder.name)


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The folder of a server on the loopback address, from which the lexicon is fetched."""
    (folder := tmp_path / "served").mkdir()
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("XLLEXEME_LEXICON_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("XLLEXEME_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield folder
        server.shutdown()


def test_the_lexicon_is_fetched_once(lexicon, served):
    assert (
        not lexicon_available() and lexicon_available("named") and not lexicon_available("named", None, "fr")
    )
    for name, kind in (("wordnet", "wordnet"), ("omw-1.4", "omw"), ("extended_omw", "omw")):
        pack(lexicon[kind], served / name, "zip")
    Tagger.load(method="first")
    assert lexicon_available(language="English") and not lexicon_available(language="fr")
    assert sense_of_rive() == synset("shore")
    shutil.rmtree(served)
    assert lexicon_available(language="fr") and sense_of_rive() == synset("shore")


@pytest.mark.parametrize("content", [None, b"<html>Sign in</html>"])
def test_a_failed_fetch_says_what_to_do_and_keeps_nothing(served, content):
    if content:
        (served / "wordnet.zip").write_bytes(content)
    with pytest.raises(UserError, match=r"cannot fetch .* --wordnet DIR"):
        Tagger.load(method="first")
    assert not lexicon_available()


@pytest.mark.parametrize("format", ["xztar", "zip"])
def test_a_copy_may_be_packed(lexicon, tmp_path, format):
    wordnet, omw = (pack(lexicon[kind], tmp_path / kind / "copy", format) for kind in lexicon)
    assert sense_of_rive(wordnet=wordnet, omw=tmp_path / "omw") == synset("shore")
    assert sense_of_rive(wordnet=tmp_path / "wordnet", omw=omw) == synset("shore")


def test_a_copy_may_have_windows_line_ends_but_not_damage(lexicon, tmp_path):
    copy = shutil.copytree(lexicon["wordnet"], tmp_path / "WordNet-3.0" / "dict")
    for file in copy.iterdir():
        file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    assert sense_of_rive(wordnet=copy.parent, omw=lexicon["omw"]) == synset("shore")
    nouns = (copy / "data.noun").read_bytes()
    for damaged in (nouns[:700], nouns[:1005], nouns.replace(b" n ", b" ")):
        (copy / "data.noun").write_bytes(damaged)
        with pytest.raises(UserError, match="damaged"):
            Tagger.load(wordnet=copy, method="first")
    (copy / "index.sense").unlink()
    (copy / "cntlist.rev").unlink()
    with pytest.raises(UserError, match=r"lacks index\.sense"):
        Tagger.load(wordnet=copy, method="first")
    with pytest.raises(UserError, match="holds no WordNet"):
        Tagger.load(wordnet=lexicon["omw"], method="first")


def as_debian(wordnet, folder):
    """A copy without lexnames, in which Debian's space in the gloss of "laid" moves the next adjective."""
    copy = shutil.copytree(wordnet, folder)
    (copy / "lexnames").unlink()
    for name in ("data.adj", "index.adj", "index.sense"):
        lines = (copy / name).read_text().replace('plan:"', 'plan: "').splitlines(keepends=True)
        old, new = (f"{offset('green') + shift:08}" for shift in (0, 1))
        (copy / name).write_text(
            "".join(line.replace(old, new) if "green" in line else line for line in lines)
        )
    return copy


@pytest.mark.parametrize("has_sense_index", [True, False])
def test_debians_edition_gives_the_same_tags(lexicon, tmp_path, has_sense_index):
    debian = as_debian(lexicon["wordnet"], tmp_path / "debian")
    if not has_sense_index:
        (debian / "index.sense").unlink()
    lemmas = [lemma for _, _, names, *_ in SYNSETS.values() for lemma in names]
    for language, words in (("en", lemmas), ("fr", ["rive", "vert"])):
        usages = [(word, 0, len(word), word, None) for word in words]
        expected, found = (
            Tagger.load(language, wordnet, lexicon["omw"], method="frequency").tag(usages)
            for wordnet in (lexicon["wordnet"], debian)
        )
        assert found == expected and synset("green") in [tag.synset for tag in found]


def test_another_editions_offsets_are_refused(lexicon, tmp_path):
    (tmp_path / "wn-data-fra.tab").write_text(f"{synset('shore')}\tlemma\trive\n00000207-n\tlemma\teau\n")
    with pytest.raises(UserError, match="do not fit this WordNet"):
        sense_of_rive(wordnet=lexicon["wordnet"], omw=tmp_path)


def test_a_damaged_cache_is_named(load, tmp_path, monkeypatch):
    monkeypatch.setenv("XLLEXEME_CACHE", str(tmp_path))
    load(method="first")
    (file,) = tmp_path.glob("senses/*")
    file.write_bytes(file.read_bytes()[:5000])
    with pytest.raises(UserError, match=f"{file.name}.*delete it"):
        load(method="first")
