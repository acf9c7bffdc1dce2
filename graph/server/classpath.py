"""The jars that the server runs: Neo4j's, with our guide and style added to Browser's."""

import hashlib
import zipfile
from io import BytesIO
from pathlib import Path

from ...cypher import FOLDER
from ..domain.progress import Progress
from ..system.folders import replacing
from .jars import fetch_jars

PAGES = (FOLDER / "browser/guide.html", FOLDER / "browser/style.grass")


def classpath(progress: Progress) -> list[Path]:
    """Every jar, downloading and making those that are missing."""
    return [_with_our_pages(jar) if "neo4j-browser" in jar.name else jar for jar in fetch_jars(progress)]


def _with_our_pages(jar: Path) -> Path:
    """Neo4j would also take a zip in its web folder, but it unpacks that anew at every start."""
    digest = hashlib.sha256(b"".join(page.read_bytes() for page in PAGES)).hexdigest()
    ours = jar.with_name(f"backstory-browser-{digest[:12]}.jar")
    if not ours.exists():
        content = BytesIO(jar.read_bytes())
        with zipfile.ZipFile(content, "a") as archive:
            for page in PAGES:
                archive.writestr(f"browser/{page.name}", page.read_bytes())
        with replacing(ours, 0o644) as file:
            file.write(content.getvalue())
    return ours
