"""Make a stand-in for `small`: as wide, with random weights, and so cheap that encoding hides nothing.

It is MobileBERT without layers. Its embeddings mix each piece with its two neighbours, so a word's vectors
lie together and still differ by context. They mean nothing, so no figure of quality may rest on them.
"""

import json
import shutil
import string

import numpy as np

from benchmarks.scale.invented import SYLLABLES
from benchmarks.scale.source import load_source
from benchmarks.scale.work import Work

WIDTH = 768
_PIECE_WIDTH = 24
_WINDOW = 4
_WHOLE_WORDS = 30_000
_UNKNOWN = "[UNK]"


def pieces(source):
    """Return the vocabulary: frequent tokens whole, and syllables and characters for the rest."""
    frequent = np.argsort(-np.bincount(source.tokens), kind="stable")[:_WHOLE_WORDS]
    parts = [*SYLLABLES, *string.ascii_letters, *string.digits, *string.punctuation, *"“”‘’—"]
    starts = [*source.spellings.take(frequent).to_pylist(), *parts, *map(str.capitalize, SYLLABLES)]
    return list(dict.fromkeys(["[PAD]", _UNKNOWN, *starts, *(f"##{part}" for part in parts)]))


def save_model(folder, vocabulary):
    """Write the model and its tokenizer."""
    import tokenizers
    import torch
    import transformers

    numbers = {piece: number for number, piece in enumerate(vocabulary)}
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordPiece(numbers, unk_token=_UNKNOWN))
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.WhitespaceSplit()
    wrapped = transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, unk_token=_UNKNOWN)
    wrapped.save_pretrained(folder)

    torch.manual_seed(0)
    config = transformers.MobileBertConfig(
        vocab_size=len(vocabulary),
        hidden_size=WIDTH,
        embedding_size=_PIECE_WIDTH,
        num_hidden_layers=0,
        max_position_embeddings=_WINDOW,
        classifier_activation=False,
    )
    model = transformers.MobileBertModel(config)
    with torch.no_grad():
        model.embeddings.word_embeddings.weight.normal_()
        # The columns are for the next piece, the piece itself and the one before.
        model.embeddings.embedding_transformation.weight[:, _PIECE_WIDTH : 2 * _PIECE_WIDTH] *= 3
    model.save_pretrained(folder)
    (folder / "sentence_bert_config.json").write_text(json.dumps({"max_seq_length": _WINDOW}))


def main(work):
    """Make the model, unless it is there."""
    if work.model.exists():
        return
    partial = work.model.with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)
    save_model(partial, pieces(load_source(work.folder)))
    partial.rename(work.model)


if __name__ == "__main__":
    main(Work.from_arguments(__doc__))
