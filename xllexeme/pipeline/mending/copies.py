"""Where copies of a damaged part's documents may be: in its own remains, in files, or in earlier parts."""

from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa

from xllexeme.common.errors import UserError
from xllexeme.pipeline.extract.ingest.listing import Listing, is_from_elsewhere, list_files
from xllexeme.pipeline.job import Job
from xllexeme.store.parts import Part, Parts, document_rows, is_present, parts_of
from xllexeme.store.snapshots import Snapshot
from xllexeme.store.upkeep import checks
from xllexeme.store.upkeep.fallback import earlier_snapshots


def remains_of(parts: Parts, part: Part) -> list[Part]:
    """Write as a new part the documents whose sentences can all be read. Their own file must be sound."""
    documents = parts.documents.read_file(part.name)
    owners = document_rows(documents)
    is_readable = np.zeros(len(owners), bool)
    blocks = []
    for first, block in checks.sound_blocks(parts.sentences, part.sentences):
        is_readable[first : first + len(block)] = True
        blocks.append(block)
    is_whole = is_present(documents) & ~np.isin(np.arange(len(documents)), owners[~is_readable])
    if not is_whole.any():
        return []
    sentences = parts.sentences.write(pa.concat_tables(blocks).filter(is_whole[owners[is_readable]]))
    return [Part(parts.documents.write(documents.filter(is_whole), sentences.name), sentences)]


def feed_listings(job: Job, files: Collection[str]) -> Iterator[Listing]:
    """List those of the files that were appended from elsewhere, and are still there."""
    for file in sorted(filter(is_from_elsewhere, files)):
        try:
            listings = list_files(replace(job, archive=file, append=True))
        except UserError:
            continue
        yield from listings


def earlier_parts(snapshot: Snapshot, known: Collection[str]) -> Iterator[tuple[Part, Snapshot]]:
    """Yield the sound parts that only earlier snapshots have, each with the newest of those."""
    seen = set(known)
    for earlier in earlier_snapshots(snapshot):
        parts = Parts(earlier)
        for part in parts_of(earlier):
            if part.name not in seen and _is_sound(parts, part):
                yield part, earlier
            seen.add(part.name)


def _is_sound(parts: Parts, part: Part) -> bool:
    return not checks.complaints(
        lambda: checks.check_file(parts.documents, part.documents),
        lambda: checks.check_file(parts.sentences, part.sentences),
    )
