"""Remake jars.txt with Maven: `python graph/server/remake_jars.py 2026.10.2`.

Maven resolves the tree because jgo's resolver gives a different one, with test libraries in it.
"""

import hashlib
import subprocess
import sys
import tempfile
from pathlib import Path

POM = """<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>backstory</groupId><artifactId>server</artifactId><version>0</version>
  <dependencies>
    <dependency>
      <groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{version}</version>
      <!-- Only the bulk importer uses it, and it is not published beside the rest. -->
      <exclusions><exclusion><groupId>blue.strategic.parquet</groupId><artifactId>*</artifactId></exclusion></exclusions>
    </dependency>
    <!-- The newest Browser that is published as a jar. -->
    <dependency>
      <groupId>org.neo4j.client</groupId><artifactId>neo4j-browser</artifactId><version>5.24.0</version>
    </dependency>
  </dependencies>
</project>
"""


def line(jar: Path, repository: Path) -> str:
    """`SHA-256 group:artifact:version[:classifier]`, read from where a jar lies in a Maven repository."""
    *group, artifact, version, _ = jar.relative_to(repository).parts
    classifier = jar.stem.removeprefix(f"{artifact}-{version}").replace("-", ":", 1)
    return f"{hashlib.sha256(jar.read_bytes()).hexdigest()} {'.'.join(group)}:{artifact}:{version}{classifier}\n"


def main(version: str) -> None:
    with tempfile.TemporaryDirectory() as work:
        Path(work, "pom.xml").write_text(POM.format(version=version))
        goal = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"
        options = ["-DincludeScope=runtime", "-Dmdep.useRepositoryLayout", "-DoutputDirectory=jars"]
        subprocess.run(["mvn", "--quiet", "--batch-mode", goal, *options], cwd=work, check=True)
        repository = Path(work, "jars")
        lines = [line(jar, repository) for jar in sorted(repository.rglob("*.jar"))]
    Path(__file__).with_name("jars.txt").write_text("".join(lines))


if __name__ == "__main__":
    main(sys.argv[1])
