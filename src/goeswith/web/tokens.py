"""Each folder's token. One that is made here lasts, so that a phone stays signed in."""

import os
import re
import secrets
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from goeswith.cache import cache_root, digest
from goeswith.errors import InputError
from goeswith.files import replacing

_WELL_FORMED = re.compile(r"[\w.~+/=-]+", re.ASCII).fullmatch


def tokens_for(
    folders: Sequence[Path], given: Sequence[str], is_needed: bool, anew: bool
) -> list[str]:
    if not all(map(_WELL_FORMED, given)):
        raise InputError("the token may hold only ASCII letters, digits and . _ ~ + / = -")
    if given and not len(given) == len(set(given)) == len(folders):
        raise InputError("give a different --token for each folder, or none to have them made")
    for folder in folders if anew else ():
        _path(folder).unlink(missing_ok=True)
    return list(given) or [_kept(folder) if is_needed else "" for folder in folders]


def _kept(folder: Path) -> str:
    """Outside the folder, so that no copy or backup of it holds its key."""
    with suppress(OSError, ValueError):
        if _WELL_FORMED(token := _path(folder).read_text()):
            return token
    token = secrets.token_urlsafe(24)
    with suppress(OSError), replacing(_path(folder)) as draft:  # Else it lasts for this run.
        draft.touch(0o600)
        draft.write_text(token)
    return token


def _path(folder: Path) -> Path:
    return cache_root() / "tokens" / digest(os.fsencode(folder.resolve()))
