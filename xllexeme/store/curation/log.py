"""The folder `curation`, which has each word's history in a numbered file and in a spare copy of that.

A writer creates the file of the next number, which only one can, and then deletes the earlier ones. None
takes the store's lock, so people can work during a refresh.
"""

import fcntl
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from xllexeme.common.errors import UserError
from xllexeme.common.hashing import hash_text
from xllexeme.common.progress import log
from xllexeme.common.threads import side_by_side
from xllexeme.store.curation.anchors import as_hex
from xllexeme.store.curation.file_format import Unreadable, from_bytes, to_bytes
from xllexeme.store.curation.history import History
from xllexeme.store.folder import Folder

CURATION = "curation"
_FILE = re.compile(r"([0-9a-f]{16})-(\d{8})(\.spare)?\.json")
_ATTEMPTS = 50


class Version(NamedTuple):
    """A version is one state of the history of the word that has this hash."""

    stem: str
    number: int

    @property
    def files(self) -> tuple[str, str]:
        """The paths of its file and of the spare copy."""
        name = f"{CURATION}/{self.stem}-{self.number:08}"
        return f"{name}.json", f"{name}.spare.json"


class CurationLog:
    """The log reads and changes the histories in a store's folder."""

    def __init__(self, folder: Folder) -> None:
        self.folder = folder

    def versions(self) -> list[Version]:
        """Return the versions that have a file, in order."""
        names = (_FILE.fullmatch(entry.base_name) for entry in self.folder.entries(CURATION))
        return sorted({Version(name[1], int(name[2])) for name in names if name})

    def newest(self) -> dict[str, Version]:
        """Return each word's newest version, by the word's hash."""
        return {version.stem: version for version in self.versions()}

    def histories(self, words: Iterable[str] | None = None) -> dict[str, History]:
        """Return by word the histories of all curated words, or of those among these."""
        newest = self.newest()
        if newest and words is not None:
            newest = {stem: newest[stem] for stem in map(_stem_of, words) if stem in newest}
        found = side_by_side(self._read_or_newer, list(newest.values())) if newest else []
        return {history.word: history for history in found if history}

    def history(self, word: str) -> History:
        """Return a word's history, which may be empty."""
        return self.histories([word]).get(word, History(word))

    def curated_words(self) -> set[str]:
        """Return the words that have a step in force. This reads one file for each, and no table."""
        return {word for word, history in self.histories().items() if history.standing}

    def update(self, word: str, change: Callable[[History], History]) -> History:
        """Store and return what `change` makes of a word's history.

        After another writer it is called again, so it must leave alone a history that has the change already.
        """
        stem = _stem_of(word)
        with self.turn():
            for _ in range(_ATTEMPTS):
                version = self.newest().get(stem, Version(stem, 0))
                before = (self._read_or_newer(version) if version.number else None) or History(word)
                after = change(before)
                if after == before or self._replace(version, after):
                    return after
        raise UserError(f"others keep changing the curation of {word!r}: try again")

    def read_file(self, name: str) -> History:
        """Return the history in one file, or raise a UserError that says what is wrong with it."""
        try:
            histories = from_bytes(self.folder.read(name))
        except Unreadable as error:
            raise self.folder.damaged(name, str(error)) from error
        if [_stem_of(history.word) for history in histories] != [name.removeprefix(f"{CURATION}/")[:16]]:
            raise self.folder.damaged(name, "holds another word's curation")
        return histories[0]

    def delete_before(self, version: Version) -> None:
        """Delete the earlier versions of the same word."""
        for earlier in self.versions():
            if earlier.stem == version.stem and earlier < version:
                for name in reversed(earlier.files):
                    self.folder.delete(name)

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Wait for the other writers on a disk, which may lack the hard links that creating a file needs."""
        if self.folder.remote:
            yield
            return
        os.makedirs(self.folder.uri(CURATION), exist_ok=True)
        with open(self.folder.uri(f"{CURATION}/writer.lock"), "ab") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield

    def _read_or_newer(self, version: Version) -> History | None:
        """Read a version, or the one that has replaced it since it was listed. `forget` may leave none."""
        name, spare = version.files
        try:
            return self.read_file(name)
        except (UserError, OSError) as error:
            newest = self.newest().get(version.stem)
            if newest != version:
                return newest and self._read_or_newer(newest)
            with suppress(UserError):
                history = self.read_file(spare)
                log.warning("reading the spare copy, because %s", error)
                return history
            raise

    def _replace(self, version: Version, history: History) -> bool:
        """Write the version after this one, and say whether that is now the newest."""
        following = version._replace(number=version.number + 1)
        if not history.steps:
            self.delete_before(following)
            return version.stem not in self.newest()
        name, spare = following.files
        content = to_bytes([history])
        try:
            # An earlier release must not open the store now, since its `forget` would miss the log.
            with self.folder.upgrading(), self.folder.create_only().writing(name) as sink:
                sink.write(content)
        except (OSError, UserError) as error:
            # An object store's refusal is checked by reading the file, which may have gone again.
            if isinstance(error, FileExistsError) or self.newest().get(version.stem, version) > version:
                return False
            raise
        # The step is safe, so a disk that is full by now must not make it seem to have failed.
        with suppress(OSError), self.folder.writing(spare) as sink:
            sink.write(content)
        # The number may have been free only because later writers had deleted its file.
        newest = self.newest().get(version.stem, following)
        # Another writer may be deleting the same files, and `vacuum` deletes any that stay.
        with suppress(OSError):
            self.delete_before(newest)
        return newest == following


def _stem_of(word: str) -> str:
    return as_hex(hash_text(word))
