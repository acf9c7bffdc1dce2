"""Fetch Neo4j's jars into the cache folder, each checked against the sum in jars.txt."""

import hashlib
import os
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from ..domain.errors import ServerError
from ..domain.progress import Progress
from ..system.folders import cache_folder, replacing

if TYPE_CHECKING:
    import httpx2

LISTING = Path(__file__).with_name("jars.txt")
TASK = "Downloading Neo4j"
ATTEMPTS = 5
SECONDS_TO_CONNECT = 5
BACKOFF_SECONDS = 0.5
BUSY = (429, 500, 502, 503, 504)


def fetch_jars(progress: Progress, listing: Path = LISTING) -> list[Path]:
    """Every listed jar, downloading those that are missing. A jar gets its name only once it has passed the check."""
    text = listing.read_text()
    folder = cache_folder() / f"neo4j-{hashlib.sha256(text.encode()).hexdigest()[:12]}"
    listed = (line.split() for line in text.splitlines())
    jars = {folder / f"{coordinates.replace(':', '-')}.jar": (coordinates, sha256) for sha256, coordinates in listed}
    if not all(jar.exists() for jar in jars):
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "download.lock"):
            _download_missing(jars, progress)
    return list(jars)


def discard_damaged(jars: list[Path], listing: Path = LISTING) -> bool:
    """Delete the downloaded jars that have changed on disk, and say whether there were any."""
    sums = set(listing.read_text().split())
    damaged = [jar for jar in jars if _sha256(jar) not in sums]
    for jar in damaged:
        jar.unlink()
    return bool(damaged)


def _download_missing(jars: dict[Path, tuple[str, str]], progress: Progress) -> None:
    import httpx2
    from jgo.constants import MAVEN_CENTRAL_URL

    repository = (os.environ.get("BACKSTORY_MAVEN_MIRROR") or MAVEN_CENTRAL_URL).rstrip("/")
    missing = [jar for jar in jars if not jar.exists()]
    progress(TASK, len(jars) - len(missing), len(jars))
    with httpx2.Client(timeout=httpx2.Timeout(30, connect=SECONDS_TO_CONNECT), follow_redirects=True) as client:
        pool = ThreadPoolExecutor(8)
        try:
            downloads = [pool.submit(_download, client, repository, *jars[jar], jar) for jar in missing]
            for done, download in enumerate(as_completed(downloads), len(jars) - len(missing) + 1):
                download.result()
                progress(TASK, done, len(jars))
        finally:
            pool.shutdown(cancel_futures=True)


def _download(client: httpx2.Client, repository: str, coordinates: str, sha256: str, jar: Path) -> None:
    import httpx2

    group, name, version, *classifier = coordinates.split(":")
    url = f"{repository}/{group.replace('.', '/')}/{name}/{version}/{'-'.join([name, version, *classifier])}.jar"
    cure = "Check the network and run again, or set BACKSTORY_MAVEN_MIRROR."
    for attempt in range(ATTEMPTS):
        try:
            response = client.get(url)
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            cause = type(error).__name__  # its text may hold a mirror's login
            if isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout):
                break
            continue
        if response.is_success and hashlib.sha256(response.content).hexdigest() == sha256:
            with replacing(jar, 0o644) as file:
                file.write(response.content)
            return
        cause = (
            "its checksum is wrong" if response.is_success else f"HTTP {response.status_code} {response.reason_phrase}"
        )
        if response.status_code in (401, 403, 407):
            cure = "Check the login in BACKSTORY_MAVEN_MIRROR, or that of the proxy."
            break
        if response.status_code in BUSY:
            cure = "The repository is busy or down; run again later, or set BACKSTORY_MAVEN_MIRROR."
            asked = response.headers.get("Retry-After", "")
            time.sleep(max(BACKOFF_SECONDS * 2**attempt, min(int(asked), 60) if asked.isdecimal() else 0))
    raise ServerError(f"Could not download {coordinates} ({cause}). {cure}")


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
