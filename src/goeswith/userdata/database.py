"""Where the records are: in `userdata/` of a model folder, or in memory until one is written.

A folder of an earlier release is read into memory, and so stays as it is until the first change.
"""

import errno
import logging
import shutil
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import TypeVar

from goeswith import layout
from goeswith.errors import DamagedError, InputError
from goeswith.files import flush, replacing
from goeswith.migrations import FORMAT_VERSION, user_files
from goeswith.migrations.user_files import OldUserData
from goeswith.userdata.kinds import KINDS, Json, Kind
from goeswith.userdata.records import SCHEMA, Parsed, Record, Records

log = logging.getLogger(__name__)
T = TypeVar("T")
FILE, DAMAGED = "userdata.sqlite", "damaged"
LONGEST_WAIT = 60  # Seconds, for another process's transaction.
_OF_THE_DISK = {
    sqlite3.SQLITE_BUSY: errno.EBUSY,
    sqlite3.SQLITE_FULL: errno.ENOSPC,
    sqlite3.SQLITE_READONLY: errno.EROFS,
    sqlite3.SQLITE_CANTOPEN: errno.EACCES,
    sqlite3.SQLITE_IOERR: errno.EIO,
}


class Database:
    def __init__(self, model_folder: Path | None) -> None:
        self.model_folder = model_folder
        self.folder = model_folder / layout.USER_DATA if model_folder else None
        self._logged, self._damage = set[str](), set[str]()
        self._checked: dict[str, int] | None = None  # The revisions for which all damage is known.
        self._parsed: Parsed = {}
        self._memory: sqlite3.Connection | None = None
        self._old_files: dict[str, Path] = {}
        self._lock = threading.RLock()

    def __getstate__(self) -> tuple[Path | None, bytes | None]:
        """What has a folder is read from there again. Anything else exists only here."""
        with self._lock:
            own = None if self.model_folder else self._memory
            return self.model_folder, own.serialize() if own else None

    def __setstate__(self, state: tuple[Path | None, bytes | None]) -> None:
        Database.__init__(self, state[0])
        if state[1]:
            self._memory = _connect(":memory:")
            self._memory.deserialize(state[1])

    @property
    def is_stored(self) -> bool:
        return self.folder is not None and (self.folder / FILE).exists()

    def file(self, name: str) -> Path:
        """Where a photo of this name is kept."""
        if self.folder is None:
            raise InputError("this needs a model folder; save the model first")
        path = self.folder / Path(name).parent.name / Path(name).name
        return path if self.is_stored else self._old_files.get(name, path)

    def files(self) -> dict[str, Path]:
        """The photos, and any damaged files of an earlier release, by their names."""
        if self.folder is None or not self.is_stored:
            return self._old_files
        paths = (path for path in self.folder.glob("*/*") if not path.name.startswith("."))
        return {path.relative_to(self.folder).as_posix(): path for path in paths}

    def read(self, reader: Callable[[Records], T], otherwise: T) -> T:
        """A database that cannot be read at all is named, and stops nothing but changes."""
        try:
            with self.reading() as records:
                return reader(records)
        except DamagedError as error:
            self._name(str(error))
            return otherwise

    def all(self, kind: Kind) -> list[Record]:
        return self.read(lambda records: records.all(kind), list[Record]())

    def values(self, kind: Kind) -> list[Json]:
        return [record.value for record in self.all(kind)]

    def check(self) -> None:
        with self.reading() as records:
            records.revisions()

    def reading(self) -> AbstractContextManager[Records]:
        return self._transaction("BEGIN")

    @contextmanager
    def writing(self, label: str = "") -> Iterator[Records]:
        """One transaction. With a label, it is an action that can be taken back."""
        if self.model_folder and (not self.is_stored or user_files.is_in(self.model_folder)):
            self._store(self.model_folder, self.model_folder / layout.USER_DATA)
        with self._transaction("BEGIN IMMEDIATE") as records:
            records.label = label.encode(errors="replace").decode()
            yield records

    def copy_to(self, path: Path) -> None:
        with self.reading() as records, closing(sqlite3.connect(path)) as copy:
            records.revisions()  # From here on, nothing changes under this transaction.
            records.sql.backup(copy)

    def damage(self) -> list[str]:
        """What is wrong with it now."""
        with self._lock:
            if (now := self.read(Records.revisions, None)) is None or now != self._checked:
                self._checked, self._damage = now, set()
                for kind in KINDS.values():
                    self.all(kind)
                if self.model_folder and not self.is_stored:
                    self._name_old_damage(self._take_old(None, self.model_folder))
            kept = self.folder.glob(f"{DAMAGED}/*") if self.folder else ()
            cure = "some of it could not be read; delete it once you have what it holds"
            return sorted({*self._damage, *(f"{path}: {cure}" for path in kept)})

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Records]:
        place = self.folder / FILE if self.folder else "the user's data"
        try:
            with self._connection() as sql, sql:
                sql.execute(begin)
                yield Records(sql, lambda what: self._name(f"{place}: {what}"), self._parsed)
        except sqlite3.DatabaseError as error:
            if number := _OF_THE_DISK.get(getattr(error, "sqlite_errorcode", 0) & 0xFF):
                raise OSError(number, str(error), str(place)) from error
            raise DamagedError(
                f"{place}: it is damaged ({error}), so what you saved, corrected and decided does "
                "not apply; put back the one from a backup, or move it away to begin again"
            ) from error

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        if not self.is_stored:
            with self._lock:
                self._memory = self._memory or self._in_memory()
                if not self.is_stored:  # Or another process has just moved what was being read.
                    yield self._memory
                    return
        with closing(_connect(self.file(FILE))) as sql:
            if (version := sql.execute("PRAGMA user_version").fetchone()[0]) > FORMAT_VERSION:
                raise InputError(
                    f"{self.folder}: it has format version {version}; upgrade goeswith"
                )
            yield sql

    def _in_memory(self) -> sqlite3.Connection:
        sql = _created(":memory:")
        if self.model_folder:
            old = self._take_old(sql, self.model_folder)
            self._old_files = _files_of(old)
            self._name_old_damage(old)
        return sql

    def _store(self, model_folder: Path, folder: Path) -> None:
        """Make the database, with all that an earlier release stored, and then delete that."""
        from filelock import FileLock

        folder.mkdir(exist_ok=True)
        with FileLock(folder / layout.LOCK):
            with closing(_created(":memory:")) as sql:
                old = self._take_old(sql, model_folder)
                for name, path in _files_of(old).items():
                    with replacing(folder / name) as draft:
                        flush(Path(shutil.copyfile(path, draft)))
                if not self.is_stored:
                    with replacing(folder / FILE) as draft:
                        draft.write_bytes(sql.serialize())
                        flush(draft)
                elif user_files.is_in(model_folder):  # An earlier move was cut short.
                    with self._transaction("BEGIN IMMEDIATE") as records:
                        _put_lacking(records, Records(sql, self._name))
            if user_files.is_in(model_folder):
                user_files.delete(old)

    def _take_old(self, sql: sqlite3.Connection | None, model_folder: Path) -> OldUserData:
        old = user_files.read(model_folder)
        for name, value, time, path in old.records:
            if not KINDS[name].accepts(value):
                old.damaged[path] = f"its {KINDS[name].noun} {value!a:.200} is not readable"
            elif sql:
                Records(sql, self._name).put(KINDS[name], value, time)
        return old

    def _name_old_damage(self, old: OldUserData) -> None:
        for path, what in old.damaged.items():
            self._name(f"{path}: {what}, and is passed over")

    def _name(self, problem: str) -> None:
        self._damage.add(problem)
        if problem not in self._logged:
            self._logged.add(problem)
            log.warning("%s", problem)


def _files_of(old: OldUserData) -> dict[str, Path]:
    return old.files | {f"{DAMAGED}/{path.name}": path for path in old.damaged}


def _put_lacking(records: Records, others: Records) -> None:
    for kind in KINDS.values():
        for record in others.all(kind):
            if not records.has(kind, record.value):
                records.put(kind, record.value, record.time)


def _connect(path: Path | str) -> sqlite3.Connection:
    sql = sqlite3.connect(path, LONGEST_WAIT, isolation_level=None, check_same_thread=False)
    sql.text_factory = lambda stored: stored.decode(errors="replace")
    sql.execute("PRAGMA secure_delete = ON")
    return sql


def _created(path: str) -> sqlite3.Connection:
    sql = _connect(path)
    sql.executescript(f"{SCHEMA} PRAGMA user_version = {FORMAT_VERSION};")
    return sql
