"""A trained network as a folder: an adapter in peft's layout, or a whole model in XL-LEXEME's."""

import json
from pathlib import Path
from typing import Any

from safetensors.torch import save_file

from xllexeme.encoder.checkpoint import PACKAGED, Checkpoint
from xllexeme.encoder.model_files import ADAPTER_SETTINGS, CROSS_ENCODER_HEAD
from xllexeme.training.network import Network
from xllexeme.training.output_folder import write_json
from xllexeme.training.recipe import ONE_PASS

_MODULES = [
    {"idx": 0, "name": "0", "path": "", "type": "sentence_transformers.models.Transformer"},
    {"idx": 1, "name": "1", "path": "1_Pooling", "type": "sentence_transformers.models.Pooling"},
]


def save_network(network: Network, folder: Path) -> None:
    """Write a network into a folder from which the encoder loads it.

    Only a one-pass LoRA stays an adapter: other tools must be able to load a marked model.
    """
    network.cpu()
    recipe = network.recipe
    folder.mkdir(exist_ok=True)
    input_settings = {"max_seq_length": recipe.input_tokens, "do_lower_case": False}
    write_json(folder / "sentence_bert_config.json", input_settings)
    if recipe.lora_rank and recipe.kind == ONE_PASS:
        _save_adapter(network, folder)
        return
    model = network.encoder.merge_and_unload() if recipe.lora_rank else network.encoder
    model.save_pretrained(folder)
    _save_tokenizer(network.tokenizer, folder)
    if network.head:
        save_file(network.head.state_dict(), folder / CROSS_ENCODER_HEAD)
    elif recipe.kind != ONE_PASS:
        _save_pooling(model.config.hidden_size, folder)


def _save_adapter(network: Network, folder: Path) -> None:
    import peft

    weights = peft.get_peft_model_state_dict(network.encoder, save_embedding_layers=False)
    save_file({name: weight.half() for name, weight in weights.items()}, folder / "adapter_model.safetensors")
    config = network.encoder.peft_config["default"]
    base_name, revision = name_and_revision(network.base)
    settings = {
        "peft_type": "LORA",
        "base_model_name_or_path": base_name,
        "revision": revision,
        "r": config.r,
        "lora_alpha": config.lora_alpha,
        "target_modules": sorted(config.target_modules),
    }
    write_json(folder / ADAPTER_SETTINGS, settings)


def name_and_revision(base: Checkpoint) -> tuple[str, str | None]:
    """Return what an adapter or a student needs to find its base again."""
    if base.name in PACKAGED:
        return base.name, None
    if Path(base.name).is_dir():
        return str(base.folder.resolve()), None
    # The hub's cache names a snapshot's folder after its commit.
    return base.name, base.folder.name


def _save_tokenizer(tokenizer: Any, folder: Path) -> None:
    tokenizer.save_pretrained(folder)
    # wordtransformer needs transformers 4, which knows the generic tokenizer only by its older name.
    file = folder / "tokenizer_config.json"
    settings = json.loads(file.read_bytes())
    if settings.get("tokenizer_class") == "TokenizersBackend":
        write_json(file, {**settings, "tokenizer_class": "PreTrainedTokenizerFast"})


def _save_pooling(dimension: int, folder: Path) -> None:
    """Tell sentence-transformers that a usage's vector is the mean of its tokens."""
    pooling = {"word_embedding_dimension": dimension, "pooling_mode_mean_tokens": True}
    (folder / "1_Pooling").mkdir(exist_ok=True)
    write_json(folder / "1_Pooling" / "config.json", pooling)
    write_json(folder / "modules.json", _MODULES)
