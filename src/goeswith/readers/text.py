"""A file's bytes, and its text."""

import gzip
import json
import logging
import re
import zlib
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from goeswith.catalog.problems import Problem
from goeswith.errors import InputError, TooLargeError

log = logging.getLogger(__name__)
MAX_FILE_BYTES = 1_000_000_000
WORDS_SHOWN = 4
OR_NAME_IT = (
    ", or add --encoding with the right one, such as windows-1252 (Western Europe), "
    "windows-1250 (Central Europe), windows-1254 (Turkish) or cp932 (Japanese)"
)


class Text(NamedTuple):
    content: str
    guess: str = ""  # The encoding, where the file is not Unicode and nobody named one.


def suffix_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """A file's content, unpacked if its name ends in .gz."""
    too_large = TooLargeError(f"{path}: the file is over the limit of {limit // 10**6} MB")
    try:
        if path.stat().st_size > limit:
            raise too_large
        if path.suffix.lower() != ".gz":
            return path.read_bytes()
        with gzip.open(path) as file:
            if file.seek(limit + 1) > limit:  # Measured without holding it.
                raise too_large
            file.rewind()
            return file.read()
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path}: this is not a whole gzip file; fetch it again") from error
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}); check the path") from error


def decode(path: Path, encoding: str | None = None, limit: int = MAX_FILE_BYTES) -> Text:
    """`encoding` is for a file that is not Unicode, so that one name serves all of a job's."""
    from chardet import EncodingEra, detect

    content = read_bytes(path, limit)
    found = detect(content, max_bytes=limit, encoding_era=EncodingEra.MODERN_WEB)["encoding"] or ""
    is_unicode = found.lower().startswith(("utf", "ascii"))
    if not (taken := found if is_unicode else encoding or found):
        raise InputError(f"{path}: it holds bytes that are not text; save it as UTF-8")
    text = content.decode(taken, errors="replace").replace("\xa0", " ")
    return Text(text, "" if is_unicode or encoding else found)


def check_encoding(name: str | None) -> None:
    try:
        b"\xe9".decode("utf-8" if name is None else name, errors="replace")
    except (LookupError, ValueError):
        raise InputError(f"{name!r} is not an encoding; write it like windows-1250") from None


def doubts(file: str, guess: str, texts: Iterable[str], cure: str = "") -> list[Problem]:
    """Says which encoding was guessed, with the words of `texts` that show most of its letters."""
    foreign = islice((text for text in texts if not text.isascii()), 1000) if guess else ()
    words = [word[:30] for text in foreign for word in re.split(r'[ \t\r\n,;"]', text[:2000])]
    shown, seen = [], set(map(chr, range(128)))
    for _ in range(WORDS_SHOWN):
        if unseen := [word for word in dict.fromkeys(words) if not seen.issuperset(word)]:
            shown.append(word := max(unseen, key=lambda word: len(set(word) - seen)))
            seen.update(word)
    message = (
        f"the file is not Unicode, so it was read as {guess}, which gives "
        f"{', '.join(map(repr, shown))}; if that is wrong, save it as UTF-8{cure}"
    )
    return [Problem(file, None, "", message)] if shown else []


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    text = decode(path, limit=limit)
    for doubt in doubts(str(path), text.guess, text.content.splitlines() if text.guess else ()):
        log.warning("%s", doubt)
    return text.content


def parse_json(path: Path, text: str) -> Any:
    try:
        return json.loads(text)
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"{path}: this is not JSON ({error}); export it again") from error


def read_json(path: Path) -> Any:
    return parse_json(path, read_text(path))
