"""The methods' names and defaults. This module imports nothing, so that `--help` can list them at once."""

TRANSLATION_MODEL = "sentence-transformers/LaBSE"
# LaBSE finds translations and grades likeness poorly, and the others are the other way round.
# The weights were chosen on development data: see docs/similarity.md.
DEFAULT_MIX = {
    TRANSLATION_MODEL: 3.0,
    "sentence-transformers/paraphrase-multilingual-mpnet-base-v2": 2.0,
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": 2.0,
    "sentence-transformers/stsb-xlm-r-multilingual": 2.0,
}
# Of the four, only LaBSE was trained on a language in one of these.
UNKNOWN_SCRIPTS = (
    "Bengali", "Ethiopic", "Gurmukhi", "Kannada", "Khmer", "Lao", "Malayalam",
    "Oriya", "Sinhala", "Tamil", "Telugu", "Tibetan",
)  # fmt: skip
ORDERS = ("dtw", "position")
TRAINED_METHODS = ("paper", "decomposition")
METHODS = ("encoder", *TRAINED_METHODS, *ORDERS, "optimal", "greedy", "aggregated")
ALIGNMENTS = ("supervised", "self-learning", "adversarial")
SPLITS = ("train", "development", "test", "all")
# The files that `align` writes.
SOURCE_FILE = "source.vec"
TARGET_FILE = "target.vec"
# So many words are read from a file of vectors.
MOST_WORDS = 200_000
ADVERSARIAL_STEPS = 5000
EPOCHS = 12
