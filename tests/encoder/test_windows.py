"""Windows made on arrays against those made the plain way, since stored vectors depend on them."""

import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from huggingface_hub import hf_hub_download
from tokenizers import AddedToken, Tokenizer, models, normalizers, pre_tokenizers, processors, trainers

from tests.encoder.plain_windows import plain_windows
from tests.models import WORDS, tiny_tokenizer
from xllexeme import UserError
from xllexeme.encoder import chunks
from xllexeme.encoder.batches import Layout, pool_means
from xllexeme.encoder.checkpoint import Checkpoint
from xllexeme.encoder.pieces import MARKERS, Pieces
from xllexeme.encoder.spaces import stops_at_spaces
from xllexeme.encoder.tokenizer import auto_tokenizer, load_tokenizer
from xllexeme.encoder.usages import Usages

HOSTILE = [
    *" \t\n\r\x00\x01\x1f\x7f\x85\xa0\xad\u2003\u2028\u3000\u200b\u200c\u200d\u200e\ufeff\ufffd\ue000",
    *"\u0301\u0323\u0308\u0344\u0345\u0f73\u093f\ufe0f\u1100\u1161\u11a8\u0600\u06dd\u0d4e\U000110bd",
    *"ﬁﬃﷺ½™…´¨İΣßǆÅéḍ▁#.,;'-’１ｶﾞ😀𝐀𠮷🇩🇪",
    *(
        "中文",
        "日本語のテキスト",
        "한국어",
        "ภาษาไทยภาษาไทย",
        "हिन्दी",
        "العربية",
        "ΟΔΟΣ",
        "\r\n",
        "##",
        "##ing",
    ),
    *("<s>", "</s>", "<t>", "</t>", "<mask>", "[CLS]", "[UNK]", "＜s＞", "internationalisation", "z" * 101),
]


def hostile_usages(chance):
    usages = []
    for _ in range(6):
        kinds = chance.choices([HOSTILE, WORDS.split(), [" "]], [3, 2, 3], k=chance.choice([2, 8, 60]))
        parts = [chance.choice(kind) for kind in kinds]
        parts.insert(chance.randint(0, len(parts)), " plane ")
        text = "".join(parts).strip(chance.choice(["", " "]))
        for start in chance.choices(range(len(text)), k=8):
            end = min(start + chance.choice([1, 2, 5, 40]), len(text))
            if not text[start:end].isspace():
                usages.append((text, start, end))
    chance.shuffle(usages)
    return usages


def trained(kind, normaliser, cutter, processor=None):
    """A tokenizer that knows many of the hostile characters."""
    chance = random.Random(1)
    tokenizer = Tokenizer(getattr(models, kind)(unk_token="[UNK]"))
    tokenizer.normalizer = normaliser
    tokenizer.pre_tokenizer = cutter
    trainer = trainers.BpeTrainer if kind == "BPE" else trainers.WordPieceTrainer
    texts = [text for _ in range(10) for text, _, _ in hostile_usages(chance)]
    options = {"vocab_size": 500, "special_tokens": ["[CLS]", "[SEP]", "[UNK]"], "show_progress": False}
    tokenizer.train_from_iterator(texts, trainer(**options))
    tokenizer.post_processor = processor or processors.BertProcessing(("[SEP]", 1), ("[CLS]", 0))
    return tokenizer


def with_a_phrase():
    tokenizer = tiny_tokenizer().backend_tokenizer
    tokenizer.add_tokens([AddedToken("plane the", lstrip=True)])
    return tokenizer


def marking_the_first_word():
    tokenizer = tiny_tokenizer().backend_tokenizer
    marking = pre_tokenizers.Metaspace(prepend_scheme="first")
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([pre_tokenizers.WhitespaceSplit(), marking])
    return tokenizer


def real_xlm_roberta():
    name = "FacebookAI/xlm-roberta-base"
    return load_tokenizer(Checkpoint(name, Path(hf_hub_download(name, "tokenizer.json")).parent))


BY_CHUNKS = {
    "uncased": lambda: trained("WordPiece", normalizers.BertNormalizer(), pre_tokenizers.BertPreTokenizer()),
    "composing": lambda: trained(
        "BPE", normalizers.Sequence([normalizers.NFC(), normalizers.Lowercase()]), pre_tokenizers.Whitespace()
    ),
    "decomposing": lambda: trained(
        "WordPiece",
        normalizers.Sequence([normalizers.NFKD(), normalizers.StripAccents()]),
        pre_tokenizers.Sequence([pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Punctuation()]),
    ),
    "unigram": lambda: tiny_tokenizer().backend_tokenizer,
    "xlm-r": real_xlm_roberta,
}
WHOLE = {
    "bytes": lambda: trained(
        "BPE", None, pre_tokenizers.ByteLevel(), processors.RobertaProcessing(("[SEP]", 1), ("[CLS]", 0))
    ),
    "phrase": with_a_phrase,
    "first word": marking_the_first_word,
}


def described(windows):
    return windows.id_lists(), list(zip(windows.owners, windows.firsts, windows.stops, strict=True))


def check_windows(pieces, tokenizer, rounds=40):
    for seed in range(rounds):
        usages = hostile_usages(random.Random(seed))
        texts, starts, ends = zip(*usages, strict=True)
        column = pa.chunked_array([["spare", *texts]])[1:]
        arrays = Usages.in_column(column, np.arange(len(texts)), np.array(starts), np.array(ends))
        expected = plain_windows(tokenizer, pieces, usages)
        assert described(pieces.windows(usages)) == described(pieces.windows(arrays)) == expected, seed


@pytest.mark.parametrize("kind", [*BY_CHUNKS, *WHOLE])
def test_windows_are_the_plain_ones(kind):
    tokenizer = (BY_CHUNKS | WHOLE)[kind]()
    check_windows(Pieces(tokenizer, 24), tokenizer)
    assert stops_at_spaces(tokenizer) == (kind in BY_CHUNKS)
    tokenizer.add_tokens(list(MARKERS))
    marked = Pieces(tokenizer, 23)
    assert marked.marked
    check_windows(marked, tokenizer, rounds=15)


def test_a_vocabulary_that_is_never_loaded_whole_gives_the_same_windows():
    small = Checkpoint.find("small")
    whole = auto_tokenizer(small).backend_tokenizer
    whole.encode_special_tokens = True
    assert not isinstance(load_tokenizer(small), Tokenizer)
    check_windows(Pieces(load_tokenizer(small), 24), whole)


def test_threads_share_a_cache_that_keeps_overflowing(monkeypatch):
    monkeypatch.setattr(chunks, "_MOST_CHARACTERS_KEPT", 800)
    tokenizer = BY_CHUNKS["uncased"]()
    pieces = Pieces(tokenizer, 24)
    asked = [hostile_usages(random.Random(seed)) for seed in range(40)]
    with ThreadPoolExecutor(4) as threads:
        found = list(map(described, threads.map(pieces.windows, asked)))
    assert found == [plain_windows(tokenizer, pieces, usages) for usages in asked]


def test_empty_texts_have_no_pieces():
    pieces = Pieces(BY_CHUNKS["uncased"](), 24)
    assert (pieces.ids([]), pieces.ids([""]), pieces.ids(["", " ", ""])) == ([], [[]], [[], [], []])
    assert len(pieces.windows([])) == 0
    with pytest.raises(UserError, match="finds nothing to read"):
        pieces.windows([("the plane", 0, 3), ("\x01", 0, 1)])


@pytest.mark.parametrize("span", [(-1, 2), (2, 2), (3, 1), (4, 11), (3, 5)])
def test_a_bad_span_in_a_column_is_refused(span):
    starts, ends = np.array([(0, 2), span]).T
    with pytest.raises(UserError, match=r"the span .*thé"):
        Usages.in_column(pa.array(["中文", "thé\u3000 plane"]), np.arange(2), starts, ends)


def test_batches_give_each_usage_the_mean_of_its_pool():
    windows = Pieces(BY_CHUNKS["unigram"](), 24).windows(hostile_usages(random.Random(0)))
    table = np.random.default_rng(0).standard_normal((windows.ids.max() + 1, 4), np.float32)
    vectors = np.full((len(windows.owners), 4), np.nan)
    for batch in Layout(windows).batches(60):
        assert batch.lengths.sum() == len(batch.ids) <= 60
        assert (np.diff(batch.lengths) <= 0).all()
        vectors[batch.usages] = pool_means(table[batch.ids[batch.rows]], batch.offsets)
    ids, pools = described(windows)
    expected = [table[ids[owner][first:stop]].mean(0) for owner, first, stop in pools]
    np.testing.assert_allclose(vectors, expected, atol=1e-6)
