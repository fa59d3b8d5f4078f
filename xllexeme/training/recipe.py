"""How to train. Each field is a flag and a key of a recipe file; the defaults are XL-LEXEME's."""

from dataclasses import dataclass, replace

from xllexeme.common.errors import UserError
from xllexeme.common.options import Options, flag, option

MARKED = "marked"
ONE_PASS = "one-pass"
CROSS_ENCODER = "cross-encoder"
KINDS = (MARKED, ONE_PASS, CROSS_ENCODER)
_FEWEST_TOKENS = 16
# torch takes no larger seed.
_LARGEST_SEED = 2**64 - 1


def _paths(text: str, base: str) -> tuple[str, ...]:
    """Split a list of paths at its commas only, since a file's name may hold a semicolon."""
    entries = [entry.strip() for entry in text.split(",")]
    return tuple(entry for entry in entries if entry)


@dataclass(frozen=True, kw_only=True)
class Recipe(Options):
    """The data, the base model and the hyperparameters of a training run."""

    data: tuple[str, ...] = option((), "annotated files or folders to train on", "PATHS", parse=_paths)
    development: tuple[str, ...] = option(
        (), "pairs to split between training and tuning", "PATHS", parse=_paths
    )
    development_share: float = option(
        0.75, "share of the development pairs added to training", "X", least=0, most=1
    )
    data_folder: str | None = option(None, "where relative data paths start", "DIR")
    kind: str = option(MARKED, ", ".join(KINDS), "KIND", choices=KINDS)
    base: str = option("FacebookAI/xlm-roberta-large", "model or earlier checkpoint to start from", "MODEL")
    layers: int = option(0, "keep only the base's first N layers (default: all)", "N", least=0)
    lora_rank: int = option(0, "train a LoRA adapter of this rank (default: all weights)", "N", least=0)
    max_tokens: int | None = option(
        None, "length of an input (default: 128; cross-encoder 256)", "N", least=_FEWEST_TOKENS
    )
    train_tokens: int | None = option(
        None, "a shorter length while training, which is faster", "N", least=_FEWEST_TOKENS
    )
    margin: float = option(0.5, "cosine distance out to which different meanings are pushed", "X", above=0)
    learning_rate: float = option(1e-5, "AdamW's peak learning rate", "X", above=0)
    weight_decay: float | None = option(None, "default: 0; cross-encoder 0.01", "X", least=0)
    warmup: float = option(
        0.1, "share of the steps over which the rate rises; it then falls to 0", "X", least=0, most=1
    )
    clip: float = option(1.0, "largest norm of a gradient", "X", above=0)
    dropout: bool = option(True, "use the base's dropout")
    misspell: float = option(0.0, "share of target words given a spelling error", "X", least=0, most=1)
    plant: float = option(
        0.0, "pairs with a made-up new sense to add, as a share of the training pairs", "X", least=0, most=1
    )
    batch_size: int = option(16, "pairs in a step", "N", above=0)
    sense_batches: int | None = option(
        None, "steps an epoch from SemCor (default: about one pass)", "N", least=0
    )
    epochs: int = option(10, "passes over the data", "N", above=0)
    max_steps: int = option(0, "train for no more than N steps", "N", least=0)
    keep: str = option(
        "best", "the epoch to save: best on the tuning pairs, or last", "WHICH", choices=("best", "last")
    )
    search: bool = option(False, "try every searched learning rate and weight decay, and keep the best")
    search_learning_rates: tuple[str, ...] = option(
        ("1e-6", "2e-6", "5e-6", "1e-5", "2e-5"), "learning rates for --search", "X,Y"
    )
    search_weight_decays: tuple[str, ...] = option(("0", "0.01"), "weight decays for --search", "X,Y")
    seed: int = option(0, "seed of the split, the batches and new weights", "N", most=_LARGEST_SEED)
    device: str = option("auto", "auto, cpu, cuda or mps", "DEVICE", any_case=True)
    precision: str = option(
        "auto", "fp32, or mixed bf16 or fp16 (auto: mixed on a GPU)", "TYPE", any_case=True
    )
    save_minutes: float = option(10.0, "minutes between the saves from which a run resumes", "X", least=0)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.data and not self.development:
            raise UserError("there is nothing to train on: name annotated files, or a recipe with --config")
        if self.search and not self.development:
            raise UserError("--search chooses on tuning pairs: name some with --development")

    @property
    def input_tokens(self) -> int:
        """The length of an input in tokens. A cross-encoder's holds two sentences."""
        return self.max_tokens or (256 if self.kind == CROSS_ENCODER else 128)

    def trials(self) -> list["Recipe"]:
        """Return the runs to make, each with its learning rate and weight decay filled in."""
        if self.search:
            rates = self._numbers("search_learning_rates")
            decays = self._numbers("search_weight_decays")
            return [
                replace(self, learning_rate=rate, weight_decay=decay) for rate in rates for decay in decays
            ]
        if self.weight_decay is None:
            return [replace(self, weight_decay=0.01 if self.kind == CROSS_ENCODER else 0.0)]
        return [self]

    def _numbers(self, name: str) -> list[float]:
        entries = getattr(self, name)
        try:
            numbers = [float(entry) for entry in entries]
        except ValueError:
            numbers = []
        if not numbers:
            raise UserError(f"{flag(name)} must be a list of numbers, not {entries!r}")
        return numbers
