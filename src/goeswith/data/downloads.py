"""Fetching photo URLs, once each."""

from email.utils import parsedate_to_datetime
from time import monotonic, sleep, time

import httpx

from goeswith.cache import Cache, digest
from goeswith.data.photos import MAX_BYTES, decode
from goeswith.errors import InputError

TIMEOUT_SECONDS = 15
DEADLINE_SECONDS = 60
ATTEMPTS = 3
LONGEST_WAIT_SECONDS = 60
BACKOFF_SECONDS = 0.5
_WORTH_RETRYING = {408, 429, 500, 502, 503, 504}


def downloaded(url: str) -> bytes | None:
    return Cache("downloads").get(digest(url))


def new_client() -> httpx.Client:
    # No compression, so that the size cap counts the bytes that reach memory.
    headers = {"User-Agent": "goeswith", "Accept-Encoding": "identity"}
    return httpx.Client(timeout=TIMEOUT_SECONDS, follow_redirects=True, headers=headers)


def download(url: str, client: httpx.Client) -> bytes:
    for attempt in range(1, ATTEMPTS + 1):
        wait = BACKOFF_SECONDS * attempt
        try:
            with client.stream("GET", url) as response:
                if response.is_success:
                    content = _body(response)
                    decode(content, 64)  # An error page must not be kept in the photo's place.
                    Cache("downloads").put(digest(url), content)
                    return content
                failure = f"HTTP {response.status_code}"
                if response.status_code not in _WORTH_RETRYING:
                    break
                wait = max(wait, _seconds_asked(response.headers.get("Retry-After", "")))
        except (httpx.InvalidURL, httpx.UnsupportedProtocol, UnicodeError):
            failure = "not a valid URL"
            break
        except httpx.HTTPError as error:
            failure = type(error).__name__
        if attempt == ATTEMPTS or wait > LONGEST_WAIT_SECONDS:
            break
        sleep(wait)
    raise InputError(f"the link is dead ({failure}); check the URL")


def _body(response: httpx.Response) -> bytes:
    deadline = monotonic() + DEADLINE_SECONDS
    stated = response.headers.get("Content-Length", "")
    content = bytearray()
    for chunk in response.iter_bytes():
        content += chunk
        if max(len(content), int(stated) if stated.isdigit() else 0) > MAX_BYTES:
            raise InputError(f"the photo is over {MAX_BYTES // 10**6} MB; link a smaller copy")
        if monotonic() > deadline:
            raise InputError(f"the download took over {DEADLINE_SECONDS} s; try again later")
    return bytes(content)


def _seconds_asked(retry_after: str) -> float:
    try:
        if retry_after.isdigit():
            return float(retry_after)
        return parsedate_to_datetime(retry_after).timestamp() - time()
    except ValueError:
        return 0
