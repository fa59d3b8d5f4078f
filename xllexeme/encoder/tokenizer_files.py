"""Whether transformers would tokenise just as a model's tokenizer.json says.

It builds some tokenizers anew, from their class and tokenizer_config.json. Whatever is not known here to
make no difference counts as making one.
"""

from typing import Any

from xllexeme.encoder.checkpoint import Checkpoint

Json = dict[str, Any]

_AS_SAVED = ("TokenizersBackend", "PreTrainedTokenizer")
_CLASSES = {"bert": "BertTokenizer", "xlm-roberta": "XLMRobertaTokenizer"}
_ROLES = [f"{role}_token" for role in ("unk", "cls", "sep", "pad", "mask", "bos", "eos")]
_DEFAULT_TOKENS = {
    "BertTokenizer": ["[UNK]", "[CLS]", "[SEP]", "[PAD]", "[MASK]"],
    "XLMRobertaTokenizer": ["<unk>", "<s>", "</s>", "<pad>", "<mask>", "<s>", "</s>"],
}
_KNOWN_SETTINGS = {
    *_ROLES,
    *("tokenizer_class", "added_tokens_decoder", "do_lower_case", "strip_accents", "tokenize_chinese_chars"),
    *("backend", "clean_up_tokenization_spaces", "do_basic_tokenize", "is_local", "local_files_only"),
    *("model_max_length", "name_or_path", "special_tokens_map_file", "max_length", "stride"),
    *("pad_to_multiple_of", "pad_token_type_id", "padding_side", "truncation_side", "truncation_strategy"),
}


def is_as_described(description: Json, checkpoint: Checkpoint) -> bool:
    """Say whether this content of tokenizer.json is all that there is to the model's tokenizer."""
    config = checkpoint.settings("config.json")
    settings = checkpoint.settings("tokenizer_config.json")
    usual_class = _CLASSES.get(config.get("model_type", ""))
    named_class = (settings.get("tokenizer_class") or usual_class or "").removesuffix("Fast")
    if "tokenizer_class" in config or "auto_map" in config or (config and not usual_class):
        return False
    if usual_class and named_class not in (usual_class, *_AS_SAVED):
        return False
    tokens = dict(zip(_ROLES, _DEFAULT_TOKENS.get(named_class, []), strict=False))
    for source in (settings, checkpoint.settings("special_tokens_map.json")):
        for name, value in source.items():
            if name in _ROLES:
                token = value["content"] if isinstance(value, dict) else value
                if tokens.setdefault(name, token) != token:
                    return False
            elif name not in _KNOWN_SETTINGS and not _is_neutral(name, value, named_class):
                return False
    if not _has_added_tokens(description, checkpoint, settings, set(tokens.values())):
        return False
    if named_class == "BertTokenizer":
        return _is_bert(description, settings)
    if named_class == "XLMRobertaTokenizer":
        return _is_xlm_roberta(description)
    return named_class in _AS_SAVED and description["post_processor"] is not None


def _is_neutral(name: str, value: Any, named_class: str) -> bool:
    if name == "add_prefix_space":
        return value is True and named_class == "XLMRobertaTokenizer"
    return value in (None, [], {})


def _has_added_tokens(description: Json, checkpoint: Checkpoint, settings: Json, controls: set[str]) -> bool:
    """Say whether the other files add no token, and change none."""
    added = {str(token["id"]): token for token in description["added_tokens"]}
    listed = settings.get("added_tokens_decoder")
    if listed is not None and {key: token | {"id": int(key)} for key, token in listed.items()} != added:
        return False
    special = {token["content"] for token in added.values() if token["special"]}
    if listed is None and checkpoint.settings("added_tokens.json"):
        return False
    return controls <= special and len(description["model"]["vocab"]) > len(special)


def _is_bert(description: Json, settings: Json) -> bool:
    model = description["model"]
    normaliser = {
        "type": "BertNormalizer",
        "clean_text": True,
        "handle_chinese_chars": settings.get("tokenize_chinese_chars", True),
        "strip_accents": settings.get("strip_accents"),
        "lowercase": settings.get("do_lower_case", True),
    }
    limits = (model["unk_token"], model["continuing_subword_prefix"], model["max_input_chars_per_word"])
    return (
        model.get("type", "WordPiece") == "WordPiece"
        and limits == ("[UNK]", "##", 100)
        and description["normalizer"] == normaliser
        and description["pre_tokenizer"] == {"type": "BertPreTokenizer"}
        and _frame(description) == [[model["vocab"]["[CLS]"]], "A", [model["vocab"]["[SEP]"]]]
    )


def _is_xlm_roberta(description: Json) -> bool:
    model = description["model"]
    splitting, marking = description["pre_tokenizer"]["pretokenizers"]
    usual_marking = {"type": "Metaspace", "replacement": "▁", "str_rep": "▁", "add_prefix_space": True}
    usual_marking |= {"prepend_scheme": "always", "split": True}
    return (
        (model.get("type", "Unigram"), model["unk_id"], model.get("byte_fallback", False))
        == ("Unigram", 3, False)
        and description["normalizer"]["type"] == "Precompiled"
        and splitting == {"type": "WhitespaceSplit"}
        and marking.items() <= usual_marking.items()
        and (model["vocab"][0][0], model["vocab"][2][0]) == ("<s>", "</s>")
        and _frame(description) == [[0], "A", [2]]
    )


def _frame(description: Json) -> list[Any]:
    """Return the ids of the control tokens that are put around a text, which is named A."""
    template = description["post_processor"]
    ids = {name: token["ids"] for name, token in template["special_tokens"].items()}
    return [ids[item["SpecialToken"]["id"]] if "SpecialToken" in item else "A" for item in template["single"]]
