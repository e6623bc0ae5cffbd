"""Fetching photo URLs, and asking now and then whether they changed."""

import json
import re
from collections import Counter
from dataclasses import asdict, dataclass, replace
from email.utils import parsedate_to_datetime
from itertools import chain
from time import monotonic, sleep, time

import httpx2
from socksio import SOCKSError
from tenacity import RetryCallState, Retrying, retry_if_exception_type

from goeswith.cache import Cache, digest
from goeswith.errors import InputError, certificate_fault
from goeswith.readers.hosts import PeerCheck, PhotoHosts
from goeswith.readers.photos import DOWNLOADS, MAX_BYTES, decode

TIMEOUT_SECONDS = 15
DEADLINE_SECONDS = 60
ATTEMPTS = 3
MAX_REDIRECTS = 10
LONGEST_WAIT_SECONDS = 60
BACKOFF_SECONDS = 0.5
FRESH_SECONDS = 20 * 3600  # Under a day, so that a nightly run asks each night.
FRESH_WITHOUT_VALIDATOR_SECONDS = 7 * 86400  # Asking then costs the whole photo.
FAILURES_BEFORE_GIVING_UP = 24  # In a row, on one host.
_WORTH_RETRYING = {408, 429, 500, 502, 503, 504}
_VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


class _Unavailable(InputError):
    """A failure that may pass."""

    def __init__(self, cause: str, wait: float = 0) -> None:
        super().__init__(_dead_link(cause))
        self.wait = wait


@dataclass
class _Receipt:
    digest: str
    conditions: dict[str, str]  # The headers that ask whether it changed.
    fresh_until: float
    named_hosts: list[str]  # URLs on the way that only a --photo-host allowed.


class Downloader:
    """One run's downloads. Its threads may share it."""

    def __init__(self, hosts: PhotoHosts) -> None:
        self.hosts, self.receipts = hosts, Cache("download receipts")
        self.failures: Counter[str] = Counter()
        # No compression, so that the size cap counts the bytes that reach memory.
        headers = {"User-Agent": "goeswith", "Accept-Encoding": "identity"}
        try:
            self.client = httpx2.Client(timeout=TIMEOUT_SECONDS, headers=headers)
        except (ValueError, httpx2.InvalidURL) as error:
            raise InputError(
                "the proxy in HTTP_PROXY, HTTPS_PROXY or ALL_PROXY cannot be used; "
                "give an http://, https:// or socks5:// address"
            ) from error

    def close(self) -> None:
        self.client.close()

    def last_copy(self, url: str) -> bytes | None:
        receipt = self._receipt(url)
        return Cache(DOWNLOADS).get(receipt.digest) if receipt else None

    def fetch(self, url: str) -> bytes:
        receipt = self._receipt(url)
        copy = Cache(DOWNLOADS).get(receipt.digest) if receipt else None
        if receipt and copy and time() < receipt.fresh_until:
            return copy
        host = parsed(url).netloc.decode()
        if self.failures[host] >= FAILURES_BEFORE_GIVING_UP:
            raise _Unavailable("its server does not answer")
        retrying = Retrying(
            retry=retry_if_exception_type(_Unavailable),
            stop=_is_hopeless,
            wait=_seconds_to_wait,
            sleep=sleep,
            reraise=True,
        )
        try:
            content, receipt = retrying(self._request, url, receipt if copy else None)
        except _Unavailable:
            self.failures[host] += 1
            raise
        self.failures[host] = 0
        self.receipts.put(digest(url), json.dumps(asdict(receipt)).encode())
        return content or copy or b""

    def _receipt(self, url: str) -> _Receipt | None:
        """None also where an earlier run was allowed a host that this one is not."""
        if (stored := self.receipts.get(digest(url))) is None:
            return None
        receipt = _Receipt(**json.loads(stored))
        return receipt if all(map(self.hosts.names, map(parsed, receipt.named_hosts))) else None

    def _request(self, url: str, earlier: _Receipt | None) -> tuple[bytes | None, _Receipt]:
        """The photo, or None if it is the one that `earlier` stands for."""
        response, content, named = self._follow(url, earlier.conditions if earlier else {})
        status, headers = response.status_code, response.headers
        if status == httpx2.codes.NOT_MODIFIED and earlier:
            return None, replace(earlier, fresh_until=time() + _fresh_for(headers, True))
        if status in _WORTH_RETRYING:
            raise _Unavailable(f"HTTP {status}", _seconds_asked(headers.get("Retry-After", "")))
        if not response.is_success:
            raise InputError(_dead_link(f"HTTP {status}"))
        decode(content, 64)  # An error page must not be kept in the photo's place.
        Cache(DOWNLOADS).put(key := digest(content), content)
        conditions = {
            ask: headers[name]
            for name, ask in _VALIDATORS.items()
            if name in headers and headers[name].isascii()
        }
        fresh_until = time() + _fresh_for(headers, bool(conditions))
        return content, _Receipt(key, conditions, fresh_until, named)

    def _follow(
        self, url: str, headers: dict[str, str]
    ) -> tuple[httpx2.Response, bytes, list[str]]:
        """Each redirect is checked like the first URL, and all share one limit of size and time."""
        target, named = parsed(url), []
        room, deadline = MAX_BYTES, monotonic() + DEADLINE_SECONDS
        for _ in range(MAX_REDIRECTS + 1):
            if is_named := self.hosts.names(target):
                named.append(f"{target.scheme}://{target.netloc.decode()}")
            watch = {} if is_named else {"trace": PeerCheck(target)}
            try:
                self.hosts.check(target)
                with self.client.stream("GET", target, headers=headers, extensions=watch) as answer:
                    content = _body(answer, room, deadline)
            except (httpx2.InvalidURL, httpx2.UnsupportedProtocol, UnicodeError) as error:
                raise InputError(_dead_link("not a valid URL")) from error
            except (httpx2.HTTPError, SOCKSError) as error:
                if fault := certificate_fault(error):
                    raise InputError(f"{target.host}: {fault}") from error
                raise _Unavailable(type(error).__name__) from error
            if answer.next_request is None:
                return answer, content, named
            target, room = parsed(str(answer.next_request.url)), room - len(content)
        raise InputError(_dead_link("too many redirects"))


def parsed(url: str) -> httpx2.URL:
    try:
        found = httpx2.URL(url)
        if found.host and found.scheme in ("http", "https"):
            return found
    except (httpx2.InvalidURL, UnicodeError):
        pass
    raise InputError(_dead_link("not a valid URL"))


def _dead_link(cause: str) -> str:
    return f"the link is dead ({cause}); check the URL"


def _body(response: httpx2.Response, room: int, deadline: float) -> bytes:
    stated = response.headers.get("Content-Length", "")
    content = bytearray()
    for chunk in chain([b""], response.iter_bytes()):
        content += chunk
        if max(len(content), int(stated) if stated.isdecimal() else 0) > room:
            raise InputError(f"the photo is over {MAX_BYTES // 10**6} MB; link a smaller copy")
        if monotonic() > deadline:
            raise InputError(f"the download took over {DEADLINE_SECONDS} s; try again later")
    return bytes(content)


def _fresh_for(headers: httpx2.Headers, has_validator: bool) -> float:
    """The server may shorten the time, but not lengthen it: shops replace photos in place."""
    longest = FRESH_SECONDS if has_validator else FRESH_WITHOUT_VALIDATOR_SECONDS
    found = re.search(r"no-cache|max-age=(\d{1,9})", headers.get("Cache-Control", "").lower())
    return min(int(found[1] or 0), longest) if found and has_validator else longest


def _seconds_to_wait(state: RetryCallState) -> float:
    failure = state.outcome and state.outcome.exception()
    return max(BACKOFF_SECONDS * state.attempt_number, getattr(failure, "wait", 0))


def _is_hopeless(state: RetryCallState) -> bool:
    return state.attempt_number >= ATTEMPTS or _seconds_to_wait(state) > LONGEST_WAIT_SECONDS


def _seconds_asked(retry_after: str) -> float:
    try:
        if retry_after.isdecimal():
            return float(retry_after)
        return parsedate_to_datetime(retry_after).timestamp() - time()
    except ValueError:
        return 0
