"""The tokens of stored sentences as flat arrays, in the order of the sentences."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc


def coded_tokens(column: pa.ChunkedArray) -> tuple[pa.Array, np.ndarray]:
    """Return the distinct strings of a column of lists, and each token's number among them."""
    coded = pc.list_flatten(column).dictionary_encode().combine_chunks()
    return coded.dictionary, coded.indices.to_numpy()


def reading_forms(sentences: pa.Table, forms: pa.Array, codes: np.ndarray) -> tuple[pa.Array, np.ndarray]:
    """Turn the coded forms of the sentences into those of their readings."""
    differs = _differs(sentences, "reading_forms")
    if not differs.any():
        return forms, codes
    others, other_codes = coded_tokens(sentences["reading_forms"])
    codes = codes.copy()
    codes[differs] = other_codes + len(forms)
    return pa.concat_arrays([forms, others]), codes


def reading_starts(sentences: pa.Table) -> np.ndarray:
    """Return where each token starts in its sentence's reading."""
    starts = pc.list_flatten(sentences["starts"]).to_numpy().copy()
    starts[_differs(sentences, "reading_starts")] = pc.list_flatten(sentences["reading_starts"]).to_numpy()
    return starts


def _differs(sentences: pa.Table, column: str) -> np.ndarray:
    """Return a mask of the tokens whose sentence fills this column, as it does if its reading differs."""
    return np.repeat(sentences[column].is_valid().to_numpy(), pc.list_value_length(sentences["forms"]))
