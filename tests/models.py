"""Tiny encoders with random weights, built in code."""

import json

import numpy as np
import torch
import transformers
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

WORDS = """the a of and in on to was were is she he they it we plane horse horses river bank money water cloud
sky pilot landed flew wood carpenter smooth table flat children riding field green old new long went saw"""
LETTERS = "abcdefghijklmnopqrstuvwxyzäöüßéABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.,;:!?'\"<>/&-="
CONTROLS = ["<s>", "<pad>", "</s>", "<unk>"]


def tiny_tokenizer():
    """A SentencePiece-style tokenizer put together as XLM-R's is."""
    vocabulary = [(control, 0.0) for control in CONTROLS]
    vocabulary += [("▁" + word, -2.0) for word in WORDS.split()] + [(piece, -6.0) for piece in "▁" + LETTERS]
    backend = Tokenizer(models.Unigram(vocabulary, unk_id=3))
    backend.normalizer = normalizers.NFKC()
    backend.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()]
    )
    backend.post_processor = processors.TemplateProcessing(
        single="<s> $A </s>", pair="<s> $A </s> </s> $B </s>", special_tokens=[("<s>", 0), ("</s>", 2)]
    )
    names = {"bos": "<s>", "cls": "<s>", "pad": "<pad>", "eos": "</s>", "sep": "</s>", "unk": "<unk>"}
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=backend, **{f"{role}_token": token for role, token in names.items()}
    )


def save_tiny_model(folder, marked=False, seed=0, architecture="xlm-roberta"):
    """A two-layer model; a marked one is saved in XL-LEXEME's layout."""
    tokenizer = tiny_tokenizer()
    if marked:
        tokenizer.add_tokens(["<t>", "</t>"])
    torch.manual_seed(seed)
    config = transformers.AutoConfig.for_model(
        architecture,
        vocab_size=len(tokenizer),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=514,
        pad_token_id=1,
        # Larger than the usual 0.02, so that a word's context shows in its vector.
        initializer_range=0.2,
    )
    model = transformers.AutoModel.from_config(config)
    if marked:
        save_in_released_layout(model, tokenizer, folder)
    else:
        model.save_pretrained(folder)
        tokenizer.save_pretrained(folder)
    return str(folder)


def save_in_released_layout(model, tokenizer, folder):
    """The files of pierluigic/xl-lexeme: a sentence-transformers folder with pytorch_model.bin."""
    (folder / "1_Pooling").mkdir(parents=True, exist_ok=True)
    model.config.save_pretrained(folder)
    torch.save(model.state_dict(), folder / "pytorch_model.bin")
    tokenizer.save_pretrained(folder)
    pooling = {"word_embedding_dimension": model.config.hidden_size, "pooling_mode_mean_tokens": True}
    files = {
        "sentence_bert_config.json": {"max_seq_length": 128, "do_lower_case": False},
        "1_Pooling/config.json": pooling,
        "modules.json": [
            {"idx": 0, "name": "0", "path": "", "type": "sentence_transformers.models.Transformer"},
            {"idx": 1, "name": "1", "path": "1_Pooling", "type": "sentence_transformers.models.Pooling"},
        ],
    }
    for name, content in files.items():
        (folder / name).write_text(json.dumps(content))


def save_tiny_student(folder, base, width=16, reach=3):
    """A student with two layers of unlike widths, over the embeddings of a tiny model."""
    chance = np.random.default_rng(0)
    linears = {"input": (width, 32), "head": (8, width)}
    norms = ["embeddings.LayerNorm"]
    tensors = {}
    for number, wide in enumerate([24, 48]):
        layer = f"encoder.layer.{number}"
        for name in ("self.query", "self.key", "self.value", "output.dense"):
            linears[f"{layer}.attention.{name}"] = (width, width)
        linears |= {f"{layer}.intermediate.dense": (wide, width), f"{layer}.output.dense": (width, wide)}
        norms += [f"{layer}.attention.output.LayerNorm", f"{layer}.output.LayerNorm"]
        tensors[f"{layer}.attention.relative_bias"] = chance.normal(size=(2, 2 * reach + 1))
    for name, shape in linears.items():
        tensors |= {
            f"{name}.weight": chance.normal(0, 0.3, shape),
            f"{name}.bias": chance.normal(0, 0.1, shape[0]),
        }
    for name in norms:
        tensors |= {
            f"{name}.weight": chance.normal(1, 0.1, width),
            f"{name}.bias": chance.normal(0, 0.1, width),
        }
    folder.mkdir(parents=True, exist_ok=True)
    save_file(
        {name: value.astype(np.float16) for name, value in tensors.items()}, folder / "student.safetensors"
    )
    config = {"base_model_name_or_path": str(base), "num_attention_heads": 2, "layer_norm_eps": 1e-12}
    (folder / "student_config.json").write_text(json.dumps(config))
    return str(folder)
