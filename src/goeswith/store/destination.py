"""The one way that a model reaches its folder."""

import logging
import shutil
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

import numpy as np

from goeswith import layout
from goeswith.catalog.items import ItemTable
from goeswith.errors import ChangedMeanwhileError, DamagedError, InputError
from goeswith.files import flush, replacing, write_atomically
from goeswith.models.embeddings import CHUNK
from goeswith.models.trained import WEIGHTS, TrainedModel
from goeswith.rules.rule_file import Rules
from goeswith.store import contents, versions
from goeswith.store.contents import Version
from goeswith.store.encoded import EncodedCatalog

log = logging.getLogger(__name__)


class Destination:
    """A model folder, and what it held when the work that will replace it began."""

    def __init__(self, folder: Path, held: Version | None = None) -> None:
        """`held` is for work that began earlier, from a version that was loaded then."""
        layout.check_writable(folder)
        self.folder, self.held = folder, held or _readable_version(folder)
        self.name = self.held.name if self.held else versions.current_or_none(folder)

    def publish(
        self,
        trained: TrainedModel,
        encoded: EncodedCatalog,
        given: Rules | None,
        carried: Rules | None,
        store_user_data: Callable[[], None],
        *,
        may_follow_index: bool = False,
        keep_earlier: bool = True,
    ) -> tuple[str, Rules | None]:
        """Write a version, check that it opens, and only then make it current.

        Returns its name and the rules in force. If another writer came first this is refused,
        unless `may_follow_index` and that writer left the weights as they were.
        """
        folder, name = self.folder, versions.new_name()
        layout.claim(folder)
        with _locked(folder):
            previous = versions.current_or_none(folder)
            if previous not in (None, self.name) and not (
                may_follow_index and self._has_the_same_weights(trained)
            ):
                raise ChangedMeanwhileError(
                    f"{folder}: another command changed it while this one ran, "
                    "so it is left as that one made it"
                )
            own = rules_in(folder)
            rules = rules_to_keep(encoded.catalog, given, own, carried)
            try:
                versions.write(folder, name, contents.as_files(trained, encoded))
                _check(contents.load_version(folder, name))
                store_user_data()
                with _changing_rules(folder, rules if rules is not own else None):
                    write_atomically(folder / layout.POINTER, name)
            except BaseException:
                if versions.current_or_none(folder) != name:
                    shutil.rmtree(folder / layout.VERSIONS / name, ignore_errors=True)
                raise
            versions.remove_all_but(folder, name, previous if keep_earlier else None)
        if given and rules and (kept := len(rules.rules) - len(given.rules)):
            log.info("Kept %d earlier hard rules; `goeswith rules apply` replaces them.", kept)
        return name, rules

    def _has_the_same_weights(self, trained: TrainedModel) -> bool:
        expected = [
            each.files.get(WEIGHTS) for each in (trained, self.held and self.held.trained) if each
        ]
        now = _readable_version(self.folder)
        return now is not None and now.trained.files.get(WEIGHTS) in expected


def rules_in(folder: Path) -> Rules | None:
    return Rules.read(folder / layout.RULES) if (folder / layout.RULES).exists() else None


def rules_to_keep(catalog: ItemTable, given: Rules | None, *earlier: Rules | None) -> Rules | None:
    """The first of these files with the hard rules of them all. They must fit the catalogue."""
    kept = None
    for rules in filter(None, (given, *earlier)):
        rules.check_columns(catalog.columns, only_hard=rules is not given)
        kept = kept.keeping(rules) if kept else rules
    return kept


def replace_rules(folder: Path, rules: Rules, checked_against: str | None) -> None:
    with _locked(folder):
        if versions.current(folder) != checked_against:
            rules.check_columns(contents.load(folder).encoded.catalog.columns)
        write_atomically(folder / layout.RULES, rules.text)


def _readable_version(folder: Path) -> Version | None:
    with suppress(DamagedError):  # Training or indexing anew is the cure for damage.
        return contents.load(folder) if versions.current_or_none(folder) is not None else None
    return None


def _check(version: Version) -> None:
    for array in version.encoded.embeddings.arrays().values():
        parts = (array[start : start + CHUNK] for start in range(0, len(array), CHUNK))
        if not all(np.isfinite(part).all() for part in parts):
            raise InputError(
                "the model gives some items no finite score, so it was not saved; "
                "train it again with a lower learning_rate"
            )


@contextmanager
def _changing_rules(folder: Path, rules: Rules | None) -> Iterator[None]:
    """Write them first and put them in place last, so that a full disk changes nothing."""
    if rules is None:
        yield
        return
    with replacing(folder / layout.RULES) as draft:
        draft.write_bytes(rules.text.encode())
        flush(draft)
        yield


def _locked(folder: Path) -> AbstractContextManager[object]:
    from filelock import FileLock

    return FileLock(folder / layout.LOCK)
