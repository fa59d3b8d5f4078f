"""These commands look after a store: verify, migrate, vacuum and forget."""

from typing import Any

from xllexeme.cli.flags import format_flag, store_flag
from xllexeme.cli.output import print_record
from xllexeme.cli.parsing.command import command
from xllexeme.cli.parsing.parameters import flag, positional, switch
from xllexeme.cli.parsing.values import FREE_TEXT, WHOLE
from xllexeme.cli.stages import machine_flags
from xllexeme.common.errors import UserError
from xllexeme.common.progress import log


@command("xllexeme verify --store store/", "xllexeme verify --store store/ --repair")
@store_flag
@flag("--snapshot", type=WHOLE, help="check this snapshot only")
@switch("--repair", help="first make again all that is damaged, and name what is lost")
@switch("--confirm", help="repair although the archive is needed and cannot be read")
@switch("--rebuild-index", help="first build the index anew from the vectors")
@machine_flags
def verify(
    store: str, snapshot: int | None, repair: bool, rebuild_index: bool, format: str, **options: Any
) -> None:
    """Check every file of a store."""
    from xllexeme.store.upkeep.repair import drop_damaged_indexes
    from xllexeme.store.upkeep.verify import find_problems

    mended = {}
    if repair:
        from xllexeme.pipeline.mending.repair import repair as repair_store

        mended = repair_store(store, **options)
    if rebuild_index:
        from xllexeme.pipeline.run import run

        run(None, store, stages=["index"], rebuild_index=True, **options)
        drop_damaged_indexes(store)
    problems = find_problems(store, snapshot)
    print_record({"ok": not problems, "problems": problems} | mended, format)
    if problems:
        remedy = "restore those files from a backup" if repair else "add --repair"
        raise UserError(f"the store is damaged: {remedy}")


@command("xllexeme migrate --store store/")
@store_flag
@machine_flags
def migrate(store: str, format: str, **options: Any) -> None:
    """Bring a store to this release's format, without its archive or model."""
    from xllexeme.pipeline.mending.migrate import migrate as migrate_store

    print_record(migrate_store(store, **options), format)


@command("xllexeme vacuum --store store/ --keep 3")
@store_flag
@flag("--keep", type=WHOLE, default=7, help="snapshots to keep")
@switch("--drop-vectors", help="also drop vectors that are not in use")
@switch("--compact", help="also fold every table into one layer, which Delta readers need")
@format_flag
def vacuum(store: str, keep: int, drop_vectors: bool, compact: bool, format: str) -> None:
    """Delete what no kept snapshot needs."""
    from xllexeme.store.upkeep.vacuum import vacuum as vacuum_store

    print_record(vacuum_store(store, keep, drop_vectors, compact), format)


@command("xllexeme forget letter-17 --store store/")
@positional("document", "DOCUMENT", type=FREE_TEXT, help="its id, as `usages` shows it")
@store_flag
@switch("--confirm", help="forget all documents, if the id names several")
@format_flag
def forget(document: str, store: str, confirm: bool, format: str) -> None:
    """Remove a document from every snapshot, for good."""
    from xllexeme.store.upkeep.forget import forget as forget_document

    print_record(forget_document(store, document, confirm), format)
    log.info("its text is gone; the next run draws other usages in its place and scores again")
