"""Neo4j Browser with our guide and style in it. The server prefers a zip in its web folder to the jar."""

import hashlib
import zipfile
from io import BytesIO
from pathlib import Path

from ...cypher import FOLDER
from ..folders import replacing
from .home import Home

PAGES = (FOLDER / "browser/guide.html", FOLDER / "browser/style.grass")


def install_browser(home: Home, jars: list[Path]) -> None:
    """Link the home to a zip that all vaults share, making that first if need be."""
    jar = next(jar for jar in jars if "neo4j-browser" in jar.name)
    digest = hashlib.sha256(b"".join(page.read_bytes() for page in PAGES)).hexdigest()
    shared = jar.with_name(f"browser-{digest[:12]}.zip")
    if not shared.exists():
        content = BytesIO(jar.read_bytes())
        with zipfile.ZipFile(content, "a") as archive:
            for page in PAGES:
                archive.writestr(f"browser/{page.name}", page.read_bytes())
        with replacing(shared, 0o644) as file:
            file.write(content.getvalue())
    link = home.folder / "web/neo4j-browser.zip"
    link.unlink(missing_ok=True)
    link.symlink_to(shared)
