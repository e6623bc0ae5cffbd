"""The records inside one transaction, and the journal that lets an action be taken back."""

import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import NamedTuple

from goeswith.errors import ConflictError, NotFoundError
from goeswith.userdata.kinds import KINDS, Json, Kind

MOST_ACTIONS = 1000
_TOUCH = "BEGIN REPLACE INTO revisions VALUES ({}.kind, random()); END"
SCHEMA = f"""
CREATE TABLE records (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, time TEXT NOT NULL,
    UNIQUE (kind, key)
);
CREATE INDEX records_by_time ON records (time);
CREATE TABLE actions (
    id INTEGER PRIMARY KEY AUTOINCREMENT, label TEXT NOT NULL, time TEXT NOT NULL
);
CREATE TABLE changes (  -- Each record that an action changed: as it was, and its number afterwards.
    action INTEGER NOT NULL, kind TEXT NOT NULL, key TEXT NOT NULL,
    number INTEGER, value TEXT, time TEXT, number_after INTEGER,
    PRIMARY KEY (action, kind, key)
);
CREATE TABLE revisions (kind TEXT PRIMARY KEY, mark INTEGER NOT NULL);
CREATE TRIGGER inserted AFTER INSERT ON records {_TOUCH.format("new")};
CREATE TRIGGER updated AFTER UPDATE ON records {_TOUCH.format("new")};
CREATE TRIGGER deleted AFTER DELETE ON records {_TOUCH.format("old")};
"""


class Record(NamedTuple):
    value: Json
    time: str  # ISO 8601, in UTC.
    number: int

    @property
    def age(self) -> tuple[str, int]:
        """It is higher for a later record."""
        return self.time, self.number


class Action(NamedTuple):
    id: int
    label: str
    time: str


Parsed = dict[str, dict[tuple[object, ...], Record]]  # By kind, and by the row as it is stored.


class Records:
    def __init__(
        self,
        sql: sqlite3.Connection,
        on_damage: Callable[[str], None],
        parsed: Parsed | None = None,
    ) -> None:
        """`parsed` outlives a transaction, so that only what has changed is parsed again."""
        self.sql, self.on_damage, self.parsed = sql, on_damage, {} if parsed is None else parsed
        self.label = ""  # With one, what follows is an action that can be taken back.
        self.action: int | None = None

    def all(self, kind: Kind) -> list[Record]:
        """Oldest first. A damaged one is named and passed over."""
        rows = self.sql.execute(
            "SELECT key, value, time, number FROM records WHERE kind = ? ORDER BY time, number",
            [kind.name],
        )
        known = self.parsed.get(kind.name, {})
        self.parsed[kind.name] = found = {
            row: record for row in rows if (record := known.get(row) or self._read(kind, *row))
        }
        return list(found.values())

    def values(self, kind: Kind) -> list[Json]:
        return [record.value for record in self.all(kind)]

    def starting(self, kind: Kind, first: str) -> list[Json]:
        """Those whose identity is a list that starts so. The others are not read."""
        start = json.dumps([first])[:-1]
        query = (
            "SELECT key, value, time, number FROM records WHERE kind = ? AND key BETWEEN ? AND ?"
        )
        rows = self.sql.execute(query, [kind.name, start, f"{start}~"]).fetchall()
        return [record.value for row in rows if (record := self._read(kind, *row))]

    def has(self, kind: Kind, value: Json) -> bool:
        """Whether there is a record in this one's place, even a damaged one."""
        return self._row(kind.name, kind.key_of(value)) is not None

    def holds(self, kind: Kind, value: Json) -> bool:
        return json.dumps(value) in (self._row(kind.name, kind.key_of(value)) or ())

    def count(self, kind: Kind) -> int:
        query = "SELECT count(*) FROM records WHERE kind = ?"
        return self.sql.execute(query, [kind.name]).fetchone()[0]

    def put(self, kind: Kind, value: Json, time: str | None = None) -> None:
        self._write(kind.name, kind.key_of(value), json.dumps(value), time or self._now())

    def amend(self, kind: Kind, value: Json) -> None:
        """Add to a record what was learned later. It keeps its time, and can still be undone."""
        row = [json.dumps(value), kind.name, kind.key_of(value)]
        self.sql.execute("UPDATE records SET value = ? WHERE kind = ? AND key = ?", row)

    def delete(self, kind: Kind, value: Json) -> None:
        if self.has(kind, value):
            self._write(kind.name, kind.key_of(value), None, "")

    @contextmanager
    def beyond_undo(self) -> Iterator[None]:
        label, self.label = self.label, ""
        yield
        self.label = label

    def revisions(self) -> dict[str, int]:
        """For each kind, a number that changes with any of its records."""
        return dict(self.sql.execute("SELECT kind, mark FROM revisions"))

    def actions(self, count: int) -> list[Action]:
        """The latest first."""
        query = "SELECT id, label, time FROM actions ORDER BY id DESC LIMIT ?"
        return [Action(*row) for row in self.sql.execute(query, [count])]

    def undo(self, action: int | None) -> tuple[Action, list[tuple[Kind, str]] | None]:
        """Put back what an action changed, by default the latest.

        Returns the action, and the records that it had made; or None for one that was final.
        """
        found = [each for each in self.actions(MOST_ACTIONS) if action in (None, each.id)]
        if not found:
            raise NotFoundError("there is nothing to undo; it may have been undone already")
        query = "SELECT kind, key, number, value, time, number_after FROM changes WHERE action = ?"
        made, changes = [], self.sql.execute(query, [found[0].id]).fetchall()
        for kind, key, number, value, time, after in changes:
            if (self._row(kind, key) or [None])[0] != after:
                raise ConflictError(
                    f"{found[0].label!r} cannot be undone, since a later change touched the same "
                    "thing; undo that one first"
                )
            self.sql.execute("DELETE FROM records WHERE kind = ? AND key = ?", [kind, key])
            if number is not None:
                row = [number, kind, key, value, time]
                self.sql.execute("INSERT INTO records VALUES (?, ?, ?, ?, ?)", row)
            elif after is not None and kind in KINDS:
                made.append((KINDS[kind], key))
        self._forget("id = ?", found[0].id)
        return found[0], made if changes else None

    def mark_as_final(self, label: str) -> None:
        """So that the next undo says why it cannot, and does not take back something else."""
        self.label = label
        self._begin_action()

    def forget_actions_on(self, kind: Kind, value: Json) -> None:
        touching = "id IN (SELECT action FROM changes WHERE kind = ? AND key = ?)"
        self._forget(touching, kind.name, kind.key_of(value))

    def _forget(self, condition: str, *given: object) -> None:
        self.sql.execute(f"DELETE FROM actions WHERE {condition}", given)
        self.sql.execute("DELETE FROM changes WHERE action NOT IN (SELECT id FROM actions)")

    def _read(self, kind: Kind, key: str, stored: str, time: str, number: int) -> Record | None:
        try:
            if kind.accepts(value := json.loads(stored)) and kind.key_of(value) == key:
                return Record(value, str(time), number)
        except (ValueError, TypeError, RecursionError):
            pass
        self.on_damage(
            f"the {kind.noun} {key} is damaged, and is passed over; "
            f"make it again, or delete number {number} from the table `records`"
        )
        return None

    def _row(self, kind: str, key: str) -> tuple[int, str, str] | None:
        query = "SELECT number, value, time FROM records WHERE kind = ? AND key = ?"
        return self.sql.execute(query, [kind, key]).fetchone()

    def _write(self, kind: str, key: str, value: str | None, time: str) -> None:
        before, number = self._row(kind, key) if self.label else None, None
        self.sql.execute("DELETE FROM records WHERE kind = ? AND key = ?", [kind, key])
        if value is not None:
            query = "INSERT INTO records VALUES (NULL, ?, ?, ?, ?)"
            number = self.sql.execute(query, [kind, key, value, time]).lastrowid
        if self.label:
            self.action = self.action or self._begin_action()
            self.sql.execute(
                "INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (action, kind, key)"
                " DO UPDATE SET number_after = excluded.number_after",
                [self.action, kind, key, *(before or [None] * 3), number],
            )

    def _begin_action(self) -> int:
        row = [self.label, self._now()]
        action = self.sql.execute("INSERT INTO actions VALUES (NULL, ?, ?)", row).lastrowid or 0
        self.sql.execute("DELETE FROM actions WHERE id <= ?", [action - MOST_ACTIONS])
        self.sql.execute("DELETE FROM changes WHERE action <= ?", [action - MOST_ACTIONS])
        return action

    def _now(self) -> str:
        """Never before the latest record, even if the clock was set back: the later one wins."""
        latest = self.sql.execute("SELECT max(time) FROM records WHERE time < '9'").fetchone()[0]
        return max(datetime.now(UTC).isoformat(timespec="microseconds"), latest or "")
