"""Requests that retry, and downloads that resume."""

from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from pathlib import Path

import requests
from filelock import FileLock
from requests.adapters import HTTPAdapter, Retry

from gotlm_core import __version__
from gotlm_core.errors import ServiceError
from gotlm_core.progress import Progress, silent

TIMEOUT = (15, 120)
"""Seconds to connect, and to wait for more of a reply."""
RETRIES = 5
BACKOFF = 0.25
_BROKEN_OFF = (requests.exceptions.ChunkedEncodingError, requests.ConnectionError)


def retrying_session(retries: int = RETRIES) -> requests.Session:
    """It repeats POST too, so a request that must not be made twice needs `retries=0`."""
    retry = Retry(
        retries,
        backoff_factor=BACKOFF,
        status_forcelist=(429, 500, 502, 503, 504),
        allowed_methods=None,
        raise_on_status=False,
    )
    session = requests.Session()
    session.headers["User-Agent"] = f"gotlm/{__version__}"
    for scheme in ("http://", "https://"):
        session.mount(scheme, HTTPAdapter(max_retries=retry))
    return session


@contextmanager
def service_faults(service: str) -> Iterator[None]:
    """Turn the faults of requests into a `ServiceError` that names `service`."""
    try:
        yield
    except requests.HTTPError as error:
        raise ServiceError(
            f"{service} refused ({error}). Try again later, or check the address."
        ) from error
    except requests.JSONDecodeError as error:
        raise ServiceError(
            f"{service} did not answer in JSON. Try again later, or check the address."
        ) from error
    except requests.RequestException as error:
        raise ServiceError(
            f"{service} could not be reached ({type(error).__name__}). Check the network and any "
            "proxy, then try again."
        ) from error


def download(url: str, path: Path, progress: Progress = silent) -> Path:
    """Fetch `url` to `path`, unless that exists. A broken download goes on where it stopped."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial, version = (path.with_name(f"{path.name}.{end}") for end in ("partial", "version"))
    with FileLock(f"{path}.lock"), retrying_session() as session, service_faults(url):
        if path.exists():
            return path
        for _ in range(RETRIES + 1):
            if _fetch_rest(session, url, partial, version, f"Downloading {path.name}", progress):
                version.unlink()
                return partial.replace(path)
    raise ServiceError(f"The download of {url} keeps breaking off. Try again to resume it.")


def _version_of(reply: requests.Response) -> str:
    """If-Range takes no weak ETag."""
    tag = reply.headers.get("ETag", "")
    return tag if tag and not tag.startswith("W/") else reply.headers.get("Last-Modified", "")


def _continues(reply: requests.Response, tag: str, partial: Path) -> bool:
    """Some servers and proxies honour Range but not If-Range, and would splice two releases."""
    if not tag or _version_of(reply) not in (tag, ""):
        return False
    start = f"bytes {partial.stat().st_size}-"
    return reply.headers.get("Content-Range", start).startswith(start)


def _fetch_rest(
    session: requests.Session,
    url: str,
    partial: Path,
    version: Path,
    stage: str,
    progress: Progress,
) -> bool:
    """Whether `partial` is now whole."""
    headers = {"Accept-Encoding": "identity"}  # ranges count the bytes as sent
    tag = version.read_text() if partial.exists() and version.exists() else ""
    if tag:
        # With If-Range, a file that has changed meanwhile is sent whole.
        headers |= {"Range": f"bytes={partial.stat().st_size}-", "If-Range": tag}
    with session.get(url, headers=headers, stream=True, timeout=TIMEOUT) as reply:
        if reply.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            partial.unlink(missing_ok=True)
            return False
        reply.raise_for_status()
        resumed = reply.status_code == HTTPStatus.PARTIAL_CONTENT
        if resumed and not _continues(reply, tag, partial):
            partial.unlink(missing_ok=True)
            return False
        with partial.open("ab" if resumed else "wb") as output:
            if not resumed:
                version.write_text(_version_of(reply))
            size = reply.headers.get("Content-Length", "")
            total = output.tell() + int(size) if size.isdecimal() else 0
            try:
                for block in reply.iter_content(2**16):
                    output.write(block)
                    progress(stage, output.tell(), total)
            except _BROKEN_OFF:
                return False
            return output.tell() >= total
