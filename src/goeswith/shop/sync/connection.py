"""Requests to one shop. Credentials go nowhere else, and no message holds them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from ipaddress import ip_address
from time import sleep
from typing import Any

import httpx2

from goeswith.errors import InputError, certificate_fault

TIMEOUT, ATTEMPTS, FIRST_WAIT, LONGEST_WAIT = 60.0, 6, 1.0, 120
_WORTH_RETRYING = {408, 429, 430, 500, 502, 503, 504, 520, 522, 524}


class ShopError(InputError):
    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status


class UnavailableError(ShopError):
    """It may pass. A write that ends so may have been made all the same."""

    def __init__(self, message: str, wait: float = 0) -> None:
        super().__init__(message)
        self.wait = wait


def address_of(given: str) -> httpx2.URL:
    """Plain HTTP is taken only for this very machine."""
    try:
        url = httpx2.URL(given.strip() if "://" in given else f"https://{given.strip()}")
    except (httpx2.InvalidURL, UnicodeError):
        url = httpx2.URL()
    if url.userinfo or url.query:
        raise InputError("--shop takes the address alone; credentials come from the environment")
    if not url.host or not (url.scheme == "https" or (url.scheme == "http" and is_local(url))):
        raise InputError("--shop needs an HTTPS address, such as https://NAME.myshopify.com")
    return url.copy_with(path=url.path.rstrip("/") + "/", fragment=None)


def is_local(url: httpx2.URL) -> bool:
    with suppress(ValueError):
        return ip_address(url.host).is_loopback
    return url.host == "localhost"


def attempts() -> Iterator[Any]:
    """`for attempt in attempts(): with attempt: ...` runs until the shop answers."""
    from tenacity import RetryCallState, Retrying, retry_if_exception_type, stop_after_attempt

    def wait(state: RetryCallState) -> float:
        asked = getattr(state.outcome and state.outcome.exception(), "wait", 0)
        return min(asked or FIRST_WAIT * 2 ** (state.attempt_number - 1), LONGEST_WAIT)

    retry = retry_if_exception_type(UnavailableError)
    return iter(Retrying(sleep, stop_after_attempt(ATTEMPTS), wait, retry, reraise=True))


class Connection:
    def __init__(self, address: httpx2.URL, cure: str) -> None:
        """`cure` says what to do when the credentials are refused."""
        self.address, self.cure, self.credentials = address, cure, dict[str, str]()
        # A proxy would see what goes to this machine in plain text.
        self.client = httpx2.Client(
            timeout=TIMEOUT, headers={"User-Agent": "goeswith"}, trust_env=not is_local(address)
        )

    def once(self, method: str, path: str, **content: Any) -> tuple[Any, Mapping[str, str]]:
        """The answer's JSON and its headers. No redirect is followed."""
        with self.failures():
            url = self.address.join(path)
            answer = self.client.request(method, url, headers=self.credentials, **content)
        self.check(answer)
        try:
            return answer.json(), answer.headers
        except (ValueError, RecursionError) as error:
            raise ShopError(f"{self.address.host} did not answer as its API does") from error

    def ask(self, method: str, path: str, **content: Any) -> tuple[Any, Mapping[str, str]]:
        for attempt in attempts():
            with attempt:
                found = self.once(method, path, **content)
        return found

    def check(self, answer: httpx2.Response) -> None:
        status, said = answer.status_code, f"{self.address.host} answered HTTP {answer.status_code}"
        if status in _WORTH_RETRYING:
            asked = answer.headers.get("Retry-After", "")
            raise UnavailableError(
                said, float(asked) if asked.replace(".", "", 1).isdecimal() else 0
            )
        if answer.is_redirect:
            raise ShopError(f"{said}, and credentials follow no redirect; give its final address")
        if not answer.is_success:
            cure = self.cure if status in (400, 401, 403) else "check the shop's address"
            raise ShopError(f"{said}; {cure}", status)

    @contextmanager
    def failures(self) -> Iterator[None]:
        """The library's own messages may quote a header, so only their kind is told."""
        try:
            yield
        except httpx2.HTTPError as error:
            if fault := certificate_fault(error):
                raise ShopError(f"{self.address.host}: {fault}") from None
            cause = f"{self.address.host} did not answer ({type(error).__name__})"
            raise UnavailableError(cause) from None
