"""When a text's tokens, with their offsets, are exactly those of its chunks between spaces."""

import json
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from tokenizers import Tokenizer, normalizers

# These keep a space, and treat what follows it alike whatever precedes it.
_LOCAL_NORMALISERS = {"BertNormalizer", "Lowercase", "NFC", "NFD", "NFKC", "NFKD", "StripAccents"}
_CUTTING_AT_SPACES = {"BertPreTokenizer", "Whitespace", "WhitespaceSplit"}
# These see only the part that an earlier step has cut.
_CUTTING_FURTHER = {*_CUTTING_AT_SPACES, "Digits", "Metaspace", "Punctuation", "Split"}
_KEEPING_OFFSETS = {"BertProcessing", "TemplateProcessing"}
# All characters that make one grapheme with a space behind them are among these.
_JOINING_A_SPACE = r"[\x{600}-\x{605}\x{6DD}\x{70F}\x{890}\x{891}\x{8E2}\x{D4E}\x{11000}-\x{11FFF}]"


def stops_at_spaces(tokenizer: Tokenizer) -> bool:
    """Say whether no step of the tokenizer looks across a space, in any text but the `exceptions`."""
    normalisers = [step["type"] for step in _steps(tokenizer.normalizer)]
    cutters = _steps(tokenizer.pre_tokenizer)
    return (
        (set(normalisers) <= _LOCAL_NORMALISERS or normalisers == ["Precompiled"])
        and bool(cutters)
        and cutters[0]["type"] in _CUTTING_AT_SPACES
        and all(
            step["type"] in _CUTTING_FURTHER and step.get("prepend_scheme") != "first" for step in cutters
        )
        and all(step["type"] in _KEEPING_OFFSETS for step in _steps(tokenizer.post_processor))
        and all(token.special for token in tokenizer.get_added_tokens_decoder().values())
        and not getattr(tokenizer.model, "dropout", None)
    )


def separators(tokenizer: Tokenizer) -> bytes:
    """Return the characters before which texts can be cut for a tokenizer that `stops_at_spaces`."""
    steps = [step["type"] for step in _steps(tokenizer.normalizer) + _steps(tokenizer.pre_tokenizer)]
    # BERT makes each mark a word, and cutting there nearly halves the distinct chunks.
    return b" ,.;" if steps == ["BertNormalizer", "BertPreTokenizer"] else b" "


def exceptions(tokenizer: Tokenizer, texts: pa.LargeStringArray) -> np.ndarray:
    """Mark the texts that must be tokenised whole, even though the tokenizer `stops_at_spaces`."""
    normaliser = tokenizer.normalizer
    is_sequence = isinstance(normaliser, normalizers.Sequence)
    if not isinstance(
        normaliser[0] if is_sequence and len(normaliser) else normaliser, normalizers.Precompiled
    ):
        return np.zeros(len(texts), bool)
    # SentencePiece's normaliser goes by graphemes, and shifts all offsets if it drops a text's first one.
    initials = pc.dictionary_encode(pc.utf8_slice_codeunits(texts, 0, 1))
    is_dropped = np.array(
        [not normaliser.normalize_str(text) for text in initials.dictionary.to_pylist()], bool
    )
    joins_a_space = pc.match_substring_regex(texts, _JOINING_A_SPACE).to_numpy(zero_copy_only=False)
    return is_dropped[initials.indices.to_numpy()] | joins_a_space


def _steps(part: Any) -> list[dict[str, Any]]:
    """Return the settings of each step in one part of a tokenizer."""
    return [] if part is None else _flattened(json.loads(part.__getstate__()))


def _flattened(step: dict[str, Any]) -> list[dict[str, Any]]:
    if step["type"] != "Sequence":
        return [step]
    (inner,) = (value for value in step.values() if isinstance(value, list))
    return [flat for each in inner for flat in _flattened(each)]
