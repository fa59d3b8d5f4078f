"""The commands that look after a store: verify, vacuum and forget."""

import argparse
from typing import Any

from xllexeme.cli.output import add_format, print_record
from xllexeme.cli.stages import add_store
from xllexeme.common.errors import UserError
from xllexeme.common.progress import log


def add_commands(commands: Any) -> None:
    def add(name: str, summary: str, handler: Any) -> argparse.ArgumentParser:
        parser = commands.add_parser(name, help=summary, description=summary)
        add_store(parser)
        add_format(parser)
        parser.set_defaults(handler=handler)
        return parser

    verify = add("verify", "check every file of a store", _verify)
    verify.add_argument("--snapshot", type=int, metavar="N", help="check this snapshot only")
    verify.add_argument(
        "--repair", action="store_true", help="first restore the newest snapshot and the logs, if need be"
    )
    verify.add_argument(
        "--rebuild-index", action="store_true", help="first build the index anew from the vectors"
    )
    vacuum = add("vacuum", "merge small files and delete what no kept snapshot needs", _vacuum)
    vacuum.add_argument("--keep", type=int, default=7, metavar="N", help="snapshots to keep (default: 7)")
    vacuum.add_argument("--drop-vectors", action="store_true", help="also drop vectors that are not in use")
    forget = add("forget", "remove a document from every snapshot, for good", _forget)
    forget.add_argument("document", metavar="DOCUMENT", help="its id, as `usages` shows it")
    forget.add_argument(
        "--confirm", action="store_true", help="forget all documents, if the id names several"
    )


def _verify(arguments: argparse.Namespace) -> None:
    from xllexeme.store.upkeep.repair import concerns_index, drop_damaged_indexes, repair
    from xllexeme.store.upkeep.verify import find_problems

    if arguments.repair:
        repair(arguments.store)
    if arguments.rebuild_index:
        from xllexeme.pipeline.run import run

        run(None, arguments.store, stages=["index"], rebuild_index=True)
        drop_damaged_indexes(arguments.store)
    problems = find_problems(arguments.store, arguments.snapshot)
    print_record({"ok": not problems, "problems": problems}, arguments.format)
    if not problems:
        return
    if all(map(concerns_index, problems)):
        remedy = "add --rebuild-index"
    elif arguments.repair:
        remedy = "restore those files from a backup"
    else:
        remedy = "add --repair, or restore those files from a backup"
    raise UserError(f"the store is damaged: {remedy}")


def _vacuum(arguments: argparse.Namespace) -> None:
    from xllexeme.store.upkeep.vacuum import vacuum

    print_record(vacuum(arguments.store, arguments.keep, arguments.drop_vectors), arguments.format)


def _forget(arguments: argparse.Namespace) -> None:
    from xllexeme.store.upkeep.forget import forget

    print_record(forget(arguments.store, arguments.document, arguments.confirm), arguments.format)
    log.info("its text is gone; the next run draws other usages in its place and scores again")
