"""Models with random weights, and made-up usages, for a machine that has neither weights nor text."""

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers, processors

WORDS = [f"w{number}" for number in range(8000)]
CONTROLS = ["<s>", "<pad>", "</s>", "<unk>"]
MARKERS = ["<t>", "</t>"]


class Shape(NamedTuple):
    """The layers of a real model, and the median length of what it reads, in tokens."""

    architecture: str
    layers: int
    width: int
    marked: bool
    median_length: int


SHAPES = {
    "small": Shape("bert", 4, 768, marked=False, median_length=30),
    "xlm-r-large": Shape("xlm-roberta", 24, 1024, marked=True, median_length=45),
}


def make_tokenizer(marked):
    """Make a tokenizer in which each word is one token."""
    backend = Tokenizer(models.WordLevel({name: i for i, name in enumerate(CONTROLS + WORDS)}, "<unk>"))
    backend.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    backend.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=backend, pad_token="<pad>", unk_token="<unk>"
    )
    if marked:
        tokenizer.add_tokens(MARKERS)
    return tokenizer


def save_model(shape, folder):
    """Write a model of this shape with random weights."""
    torch.manual_seed(0)
    tokenizer = make_tokenizer(shape.marked)
    config = transformers.AutoConfig.for_model(
        shape.architecture,
        vocab_size=len(tokenizer),
        num_hidden_layers=shape.layers,
        max_position_embeddings=514,
        hidden_size=shape.width,
        intermediate_size=4 * shape.width,
        num_attention_heads=shape.width // 64,
        pad_token_id=1,
    )
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    Path(folder, "sentence_bert_config.json").write_text(json.dumps({"max_seq_length": 128}))


def make_usages(shape, count, seed):
    """Make one usage in each of so many sentences, whose lengths have a long tail that ends at the limit."""
    chance = np.random.default_rng(seed)
    usages = []
    for length in np.clip(chance.lognormal(np.log(shape.median_length), 0.55, count), 3, 124).astype(int):
        words = [WORDS[word] for word in chance.integers(0, len(WORDS), length).tolist()]
        target = chance.integers(length)
        start = sum(len(word) + 1 for word in words[:target])
        usages.append((" ".join(words), start, start + len(words[target])))
    return usages


def as_read(shape, usage):
    """Return the text that the model reads for a usage."""
    text, start, end = usage
    return f"{text[:start]}<t> {text[start:end]} </t>{text[end:]}" if shape.marked else text


def token_count(shape, usages):
    """Count the tokens that the model reads, with the two that frame each text."""
    return sum(len(as_read(shape, usage).split()) + 2 for usage in usages)
