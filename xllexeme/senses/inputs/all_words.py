"""The all-words XML of Raganato et al. (2017)."""

from xllexeme.archive.formats.markup import each, name_of, text_of
from xllexeme.common.errors import UserError
from xllexeme.datasets.tokens import join_tokens
from xllexeme.senses.inputs.files import File
from xllexeme.senses.targets import POS, Input, Target


def read_all_words(file: File) -> Input:
    """Return a target for each <instance>, in the sentence that its tokens make."""
    root = file.xml()
    targets = []
    for sentence in each(root, "sentence"):
        tokens = list(each(sentence, "wf", "instance"))
        text, spans = join_tokens(text_of(token) for token in tokens)
        for token, (start, end) in zip(tokens, spans, strict=True):
            if name_of(token) != "instance":
                continue
            if start == end or not token.get("id"):
                raise UserError(f"{file.path}: line {token.sourceline}: an instance needs an id and a word")
            pos = POS.get(token.get("pos", "").lower())
            targets.append(Target(text, start, end, token.get("lemma"), pos, token.attrib["id"]))
    if not targets:
        raise UserError(f"{file.path}: has no <instance> in a <sentence>, so it is not all-words XML")
    return Input(targets, root.get("lang"), {})
