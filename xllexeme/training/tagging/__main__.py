"""Train the head that tells parts of speech from a model's vectors."""

import argparse
import os
import sys
from pathlib import Path

from xllexeme.common.errors import UserError
from xllexeme.common.output_files import check_local
from xllexeme.datasets.treebanks import read_treebanks
from xllexeme.encoder.checkpoint import PACKAGED, Checkpoint
from xllexeme.encoder.encoder import Encoder
from xllexeme.encoder.tag_head import HEADS_VARIABLE, OWN_HEAD, PACKAGED_HEADS
from xllexeme.training.tagging.fitting import chosen_words, fit_head


def main(arguments: list[str] | None = None) -> None:
    """Run the command, and exit with one line if its input is at fault."""
    parser = argparse.ArgumentParser("python -m xllexeme.training.tagging", description=__doc__)
    parser.add_argument("model", help="a packaged model, a Hugging Face name or a folder")
    parser.add_argument("data", nargs="+", help="CoNLL-U, SemCor, WordNet or lines of word_TAG")
    parser.add_argument("--sentences", type=int, default=5000, help="the most to draw from each of them")
    parser.add_argument("--precision", default="auto", help="the encoder's; int8 is the fastest on a CPU")
    parser.add_argument("--out", type=Path, help="the file to write (default: where a run looks for it)")
    given = parser.parse_args(arguments)
    if given.sentences < 1:
        parser.error("--sentences must be at least 1")
    try:
        checkpoint = Checkpoint.find(given.model)
        out = given.out or _place_of(checkpoint)
        check_local(out)
        words = chosen_words([read_treebanks(pattern) for pattern in given.data], given.sentences)
        vectors = Encoder.load(checkpoint, precision=given.precision).encode(word.usage for word in words)
        head = fit_head(vectors, [word.tag for word in words])
        # A store knows the model by another fingerprint if it was made from a copy that lacked some files.
        head.write(out, [copy.fingerprint() for copy in checkpoint.partial_copies()])
    except (OSError, UserError) as error:
        sys.exit(f"error: {error}")
    print(f"{out}: learnt {len(head.tags)} tags from {len(words):,} words")


def _place_of(checkpoint: Checkpoint) -> Path:
    if folder := os.environ.get(HEADS_VARIABLE):
        return Path(folder, f"{checkpoint.fingerprint()}.safetensors")
    if checkpoint.name in PACKAGED:
        return PACKAGED_HEADS / f"{checkpoint.name}.safetensors"
    if os.path.isdir(checkpoint.name):
        return checkpoint.folder / OWN_HEAD
    raise UserError(f"{checkpoint.name} has no folder of its own: set {HEADS_VARIABLE} to one for its head")


if __name__ == "__main__":
    main()
