"""Fetch Neo4j's jars into the cache folder, each checked against the sum in jars.txt."""

import hashlib
import os
import shutil
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from ..domain.errors import ServerError
from ..domain.progress import Progress
from ..system.folders import cache_folder
from .locks import lock

LISTING = Path(__file__).with_name("jars.txt")
TASK = "Downloading Neo4j"
ATTEMPTS = 3


def fetch_jars(progress: Progress, listing: Path = LISTING) -> list[Path]:
    """Every listed jar, downloading those that are missing. A jar gets its name only once it has passed the check."""
    text = listing.read_text()
    folder = cache_folder() / f"neo4j-{hashlib.sha256(text.encode()).hexdigest()[:12]}"
    listed = (line.split() for line in text.splitlines())
    jars = {folder / f"{coordinates.replace(':', '-')}.jar": (coordinates, sha256) for sha256, coordinates in listed}
    if not all(jar.exists() for jar in jars):
        folder.mkdir(parents=True, exist_ok=True)
        with lock(folder / "download.lock"):
            _download_missing(jars, folder / "staging", progress)
    return list(jars)


def discard_damaged(jars: list[Path], listing: Path = LISTING) -> bool:
    """Delete the downloaded jars that have changed on disk, and say whether there were any."""
    sums = set(listing.read_text().split())
    damaged = [jar for jar in jars if _sha256(jar) not in sums]
    for jar in damaged:
        jar.unlink()
    return bool(damaged)


def _download_missing(jars: dict[Path, tuple[str, str]], staging: Path, progress: Progress) -> None:
    missing = [jar for jar in jars if not jar.exists()]
    progress(TASK, len(jars) - len(missing), len(jars))
    pool = ThreadPoolExecutor(8)
    try:
        downloads = [pool.submit(_download, *jars[jar], staging / jar.stem, jar) for jar in missing]
        for done, download in enumerate(as_completed(downloads), len(jars) - len(missing) + 1):
            download.result()
            progress(TASK, done, len(jars))
    finally:
        pool.shutdown(cancel_futures=True)
        shutil.rmtree(staging, ignore_errors=True)


def _download(coordinates: str, sha256: str, staging: Path, jar: Path) -> None:
    from jgo.maven import MavenContext

    group, name, version, *classifier = coordinates.split(":")
    mirror = os.environ.get("BACKSTORY_MAVEN_MIRROR", "").rstrip("/")
    maven = MavenContext(repo_cache=staging, remote_repos={"mirror": mirror} if mirror else None, timeout=30)
    for _ in range(ATTEMPTS):
        shutil.rmtree(staging, ignore_errors=True)  # jgo would take what a cut download left for the whole file
        try:
            staged = maven.project(group, name).at_version(version).artifact("".join(classifier)).resolve()
        except (OSError, RuntimeError) as error:
            cause = getattr(error, "strerror", None) or type(error).__name__  # the full text may hold a mirror's login
            continue
        if _sha256(staged) == sha256:
            staged.replace(jar)
            return
        cause = "its checksum is wrong"
    raise ServerError(
        f"Could not download {coordinates} ({cause}). Check the network and run again, or set BACKSTORY_MAVEN_MIRROR."
    )


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
