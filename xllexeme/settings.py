"""A run's settings, each declared once. Those for reading files are in `archive/options.py`.

The flags, the settings file, the keywords of `xllexeme.run`, what a store remembers, the keys of the steps
and the manual's table all follow from these declarations.
"""

import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from xllexeme.archive.options import ReadOptions
from xllexeme.common.errors import UserError
from xllexeme.common.hashing import hash_data
from xllexeme.common.locations import absolute, is_remote, located
from xllexeme.common.options import option, split_list
from xllexeme.common.versions import version_of
from xllexeme.contexts.languages import language_code
from xllexeme.encoder.checkpoint import DEFAULT_MODEL, PACKAGED
from xllexeme.encoder.precisions import PRECISIONS

if TYPE_CHECKING:
    from xllexeme.contexts.analysis import Analysis

_LIST_FILES = (".txt", ".csv", ".tsv", ".xlsx", ".lst", ".list")
# A seed is only hashed, so it may be as long as a hash.
_LARGEST_SEED = 1 << 256


def _words_or_file(text: str, base: str) -> tuple[str, ...]:
    is_file = text.lower().endswith(_LIST_FILES) or os.path.isfile(os.path.join(base, text))
    return (located(text, base),) if is_file or is_remote(text) else split_list(text)


def _name_or_folder(text: str, base: str) -> str:
    if text.lower() in PACKAGED:
        return text.lower()
    folder = located(text, base)
    return folder if os.path.isdir(folder) else text


@dataclass(frozen=True, kw_only=True)
class Settings(ReadOptions):
    """All settings of a run.

    One with no `step` describes the machine and not the study, so no store remembers it.
    """

    language: str = option(
        "en", "the archive's language", "CODE", step="analyse", details="An ISO 639 code or an English name."
    )
    language_field: str | None = option(
        None, "field that names each document's language", "FIELD", step="analyse", any_case=True
    )
    periods: tuple[str, ...] = option(
        (),
        "as 1790-1899,1950-2029 or a width such as 10y (default: a width that gives up to five)",
        "RANGES",
        step="sample",
        details="Ranges are inclusive, and a width counts from calendar multiples. The default is chosen "
        "once. Up to 250 periods.",
    )
    estimate_dates: str | None = option(
        None,
        "place undated documents with this model from `date train`",
        "MODEL",
        step="read",
        path=True,
        details="See [dating](dating.md#placing-undated-documents-in-a-store).",
    )
    words: tuple[str, ...] = option(
        (),
        "words or a file of them (default: the whole vocabulary)",
        "A,B,C",
        step="sample",
        parse=_words_or_file,
        details="Phrases work too.",
    )
    exclude: tuple[str, ...] = option(
        (), "words to leave out, or a file of them", "A,B,C", step="sample", parse=_words_or_file
    )
    spellings: str | None = option(None, "table of old and new spellings", "FILE", step="analyse", path=True)
    match: str = option(
        "lemma",
        "what makes two usages the same word",
        "KIND",
        step="analyse",
        choices=("lemma", "form", "lemma-pos"),
        details="`lemma-pos` is for files that mark parts of speech.",
    )
    pos: tuple[str, ...] = option(
        (),
        "score only the usages with these parts of speech",
        "TAGS",
        step="analyse",
        details="As in `NOUN,VERB`. In plain text [the model tells them](words.md#parts-of-speech).",
    )
    where: tuple[str, ...] = option(
        (),
        "use only documents with this metadata",
        "FIELD=VALUE",
        step="sample",
        free_text=True,
        details="Any letter case. Repeat it: one field's values are alternatives, and all fields must match.",
    )
    min_count: int = option(
        20,
        "usages that a word needs in a period to be scored there",
        "N",
        step="sample",
        least=1,
        details="They are counted before sampling.",
    )
    max_words: int = option(
        0, "keep only the N most frequent words (default: all)", "N", step="sample", least=0
    )
    sample: int = option(
        200, "usages to encode for a word in a period", "N", step="sample", least=1, most=5000
    )
    seed: int = option(0, "seed of the sample and the permutations", "N", step="sample", most=_LARGEST_SEED)
    unit: str | None = option(
        None,
        "field that names the unit to permute (default: the work)",
        "FIELD",
        step="sample",
        any_case=True,
        details="Such as `author`. `year` and `file` also work.",
    )
    model: str = option(
        DEFAULT_MODEL,
        "`small`, `xl-lexeme`, a Hugging Face name or a folder",
        "MODEL",
        step="encode",
        parse=_name_or_folder,
        details="See [models](models.md).",
    )
    screen: str | None = option(
        None,
        "rank with this cheap model, then confirm with --model",
        "MODEL",
        step="encode",
        parse=_name_or_folder,
    )
    top: int = option(
        0,
        "encode only enough to find the N most changed words",
        "N",
        step="encode",
        least=0,
        details="See [encoding less](scores.md#encoding-less).",
    )
    deepen: int = option(
        150,
        "sample the N words likeliest to have a new sense more deeply",
        "N",
        step="encode",
        least=0,
        details="0 also leaves out the words that were rare before, and is what a store of 0.2.0 has. "
        "See [emerging senses](emerging.md#deepening).",
    )
    vector_bits: str = option(
        "8",
        "bits for each number of a stored vector",
        "BITS",
        step="encode",
        choices=("8", "16"),
        details="A store of format 1 or 2 has 16. Going to 8 converts its vectors, and going to 16 encodes.",
    )
    master: str | None = option(None, "Spark master (default: all cores of this machine)", "URL")
    device: str = option(
        "auto",
        "where the model runs",
        "DEVICE",
        choices=("auto", "cpu", "cuda", "mps"),
        details="`auto` takes a CUDA GPU if there is one.",
    )
    precision: str = option(
        "auto",
        "the model's arithmetic",
        "TYPE",
        choices=("auto", *PRECISIONS),
        details="`auto` keeps what the store has, and gives a new store on CPUs int8 for `fast` and `small`: "
        "see [models](models.md#precision).",
    )
    kernels: str = option(
        "plain",
        "`compiled` runs the layers through torch.compile, which needs a C compiler",
        "KIND",
        choices=("plain", "compiled"),
    )

    @classmethod
    def from_remembered(cls, remembered: Mapping[str, Any]) -> "Settings":
        """Make the settings that a snapshot holds."""
        values: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) else value for name, value in remembered.items()
        }
        return cls(**values)

    def remembered(self) -> dict[str, Any]:
        """Return the settings of the study, as a snapshot holds them."""
        values = {}
        for name, setting in self.options().items():
            if setting.declared.step:
                value = getattr(self, name)
                values[name] = list(value) if isinstance(value, tuple) else value
        return values

    @property
    def uses_extra_samples(self) -> bool:
        """Whether a run encodes more than the scored samples. --top and --screen ask for less."""
        return bool(self.deepen) and not (self.top or self.screen)

    def listed(self, entries: tuple[str, ...]) -> list[str]:
        """Return the words of `words` or `exclude`. A file is read anew by every run, so that edits count."""
        names_file = len(entries) == 1 and (os.path.isabs(entries[0]) or is_remote(entries[0]))
        if not names_file:
            return list(entries)
        # This import and those below load pyarrow, for which `--help` must not wait.
        from xllexeme.archive.word_lists import read_words

        return read_words(entries[0], self.encoding)

    def analysis(self) -> "Analysis":
        """Return the settings that decide a sentence's words, with the table of spellings read."""
        from xllexeme.archive.word_lists import read_pairs
        from xllexeme.contexts.analysis import Analysis

        spellings = read_pairs(self.spellings, self.encoding) if self.spellings else []
        tags = tuple(tag.upper() for tag in self.pos)
        return Analysis(language_code(self.language), self.language_field, self.match, tags, tuple(spellings))

    def key(self, step: str, inputs: object, **resolved: object) -> int:
        """Return a hash of a step's settings, its version and its other `inputs`.

        A setting that names a file or a model is `resolved` to that one's content. Defaults are left out, so
        that a new setting redoes nothing in existing stores; a new default needs a new version of its step.
        """
        chosen = {}
        for name, setting in self.options().items():
            value = resolved.get(name, getattr(self, name))
            if setting.declared.step == step and value != setting.default:
                chosen[name] = value
        return hash_data(version_of(step), chosen, inputs)


def read_config(path: str | os.PathLike[str]) -> tuple[dict[str, Any], dict[str, str]]:
    """Return a settings file's settings, and the Spark properties in its table `spark`."""
    base = os.path.dirname(absolute(path))
    try:
        content = tomllib.loads(Path(path).read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise UserError(f"cannot read the settings file {path}: {error}") from error
    settings = {key: value for key, value in content.items() if key.lower() != "spark"}
    spark: Any = next((value for key, value in content.items() if key.lower() == "spark"), {})
    return Settings.read_values(settings, base), _spark_properties("spark", spark)


def _spark_properties(name: str, value: Any) -> dict[str, str]:
    """Flatten nested tables into dotted names."""
    if not isinstance(value, dict):
        text = str(value).lower() if isinstance(value, bool) else str(value)
        return {name.replace("spark.spark.", "spark.", 1): text}
    properties: dict[str, str] = {}
    for key, inner in value.items():
        properties |= _spark_properties(f"{name}.{key}", inner)
    return properties
