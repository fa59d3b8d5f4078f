"""What `verify`, its repair, `vacuum` and `forget` do to the log."""

from collections.abc import Collection

from xllexeme.common.errors import UserError
from xllexeme.common.progress import log
from xllexeme.store.curation.log import CURATION, CurationLog, Version
from xllexeme.store.folder import PARTIAL, SEE_VERIFY, Folder

# Files that a repair cannot read get this ending, with which the log passes over them.
_SET_ASIDE = ".damaged"


def curation_problems(folder: Folder) -> list[str]:
    """Return what is wrong with the files that are in use."""
    curation = CurationLog(folder)
    problems = {version: _problems(curation, version) for version in curation.newest().values()}
    # A writer may have replaced some meanwhile.
    return [
        problem for version in curation.newest().values() for problem in problems.get(version, {}).values()
    ]


def mend_curation(folder: Folder) -> list[str]:
    """Restore each damaged file from its twin, and return the problems that are gone.

    If both are damaged they are set aside, so that the word can be read and its curation imported again.
    """
    curation = CurationLog(folder)
    mended: list[str] = []
    if not curation_problems(folder):
        return mended
    with curation.turn():
        for version in curation.newest().values():
            problems = _problems(curation, version)
            present = [name for name in version.files if folder.info(name).is_file]
            sound = [name for name in present if name not in problems]
            if sound:
                for name in problems:
                    _copy(folder, sound[0], name)
            else:
                _set_aside(folder, present)
            mended += problems.values()
    return mended


def tidy_curation(folder: Folder) -> None:
    """Delete what killed writers have left: unfinished files, and versions that a whole one has replaced."""
    curation = CurationLog(folder)
    if not folder.entries(CURATION):
        return
    with curation.turn():
        _delete_ending_in(folder, PARTIAL)
        newest = curation.newest()
        for stem in {version.stem for version in curation.versions() if version not in newest.values()}:
            if stem in newest and not _problems(curation, newest[stem]):
                curation.delete_before(newest[stem])


def scrub_curation(folder: Folder, forgotten: Collection[int]) -> None:
    """Take out of the log all usages of the documents that have one of these marks."""
    curation = CurationLog(folder)
    for word, history in curation.histories().items():
        if history.without_forgotten(forgotten) is history:
            continue
        if not curation.update(word, lambda current: current.without_forgotten(forgotten)).steps:
            log.warning("the curation of %r has gone too, since all its usages are forgotten", word)
    for version in curation.newest().values():
        curation.delete_before(version)
    if _delete_ending_in(folder, _SET_ASIDE):
        log.warning("deleted the damaged files in %s, which may have held it too", folder.uri(CURATION))


def _problems(curation: CurationLog, version: Version) -> dict[str, str]:
    """Return the problem of each of a version's files that has one. The spare copy need not be there."""
    name, spare = version.files
    problems = {}
    for file in [name, spare] if curation.folder.info(spare).is_file else [name]:
        try:
            curation.read_file(file)
        except UserError as error:
            problems[file] = str(error).removesuffix(SEE_VERIFY)
    return problems


def _set_aside(folder: Folder, names: list[str]) -> None:
    for name in names:
        _copy(folder, name, name + _SET_ASIDE)
        folder.delete(name)
    log.warning(
        "a word's curation cannot be read: import it again from an export. What is left of it stays in %s",
        ", ".join(folder.uri(name + _SET_ASIDE) for name in names),
    )


def _copy(folder: Folder, source: str, target: str) -> None:
    content = folder.read(source)
    with folder.writing(target) as sink:
        sink.write(content)


def _delete_ending_in(folder: Folder, ending: str) -> bool:
    names = [entry.base_name for entry in folder.entries(CURATION) if entry.base_name.endswith(ending)]
    for name in names:
        folder.delete(f"{CURATION}/{name}")
    return bool(names)
