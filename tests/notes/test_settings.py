import os

import msgspec
import pytest

from backstory.graph.domain.errors import BackstoryError
from backstory.ingest.settings import Settings, read_settings

FULL = 'ignore = ["t/"]\ntimezone = "Asia/Tokyo"\ndate_order = "day-first"\n[fields]\nfollows = "requires"\n'


def test_no_file_gives_the_defaults(tmp_path):
    assert read_settings(tmp_path) == Settings()


def test_a_file_saved_on_windows_reads_and_survives_json(tmp_path):
    (tmp_path / "backstory.toml").write_text(FULL, encoding="utf-8-sig", newline="\r\n")
    read = read_settings(tmp_path)
    assert read == Settings(
        ignore=["t/"], timezone="Asia/Tokyo", date_order="day-first", fields={"follows": ["requires"]}
    )
    assert msgspec.json.decode(msgspec.json.encode(read), type=Settings) == read


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'model = "x"', "unknown setting 'model'"),
        (b'timezone = "Mars/Base"', "unknown timezone"),
        (b'timezone = "localtime"', "unknown timezone"),
        (b'timezone = "../zone"', "unknown timezone"),
        (b'date_order = "dmy"', "month-first, day-first"),
        (b'[fields]\ncauses = ["a"]', "unknown field 'causes'"),
        (b'[fields]\nignore = ["a"]', "move it above"),
        (b"ignore = 3", "ignore"),
        (b"ignore = ['a\\']", "pattern"),
        (b"\nignore = templates", "line 2"),
        (b"ignore = " + b"[" * 5000, "not valid TOML"),
        (b"a." * 40_000 + b"a = 1", "nested"),
        (FULL.encode("utf-16"), "UTF-8"),
        (b"#" * 100_001, "100 kB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_one_line(tmp_path, content, cause):
    (tmp_path / "backstory.toml").write_bytes(content)
    with pytest.raises(BackstoryError, match=rf"\Abackstory.toml: .*{cause}.*\Z"):
        read_settings(tmp_path)


def test_a_link_out_of_the_vault_is_not_followed(tmp_path):
    (tmp_path / "outside.toml").write_text(FULL)
    (vault := tmp_path / "vault").mkdir()
    (vault / "backstory.toml").symlink_to(tmp_path / "outside.toml")
    with pytest.raises(BackstoryError, match="outside the vault"):
        read_settings(vault)


@pytest.mark.parametrize("make", [os.mkfifo, os.mkdir, lambda path: path.symlink_to(path)])
def test_only_an_ordinary_file_is_opened(tmp_path, make):
    make(tmp_path / "backstory.toml")
    with pytest.raises(BackstoryError, match="not an ordinary file"):
        read_settings(tmp_path)
