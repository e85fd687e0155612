"""Downloads, against a server on the loopback interface."""

import hashlib

import pytest

import lab
from robopref.core.errors import InputError
from robopref.io.download import download

CONTENT = b"participant,item_a,item_b,choice\n1,a,b,a\n"
SHA256 = hashlib.sha256(CONTENT).hexdigest()


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ROBOPREF_CACHE", str(tmp_path / "cache"))


def test_a_verified_file_is_fetched_once_and_again_if_its_copy_rots(tmp_path, server):
    lab.put(server.folder, "a.csv", CONTENT)
    for name in ("first", "second"):
        download("a.csv", f"{server.url}/a.csv", SHA256, str(tmp_path / name))
    assert ((tmp_path / "second").read_bytes(), server.requests) == (CONTENT, ["/a.csv"])
    (tmp_path / "first").write_bytes(b"rotten")
    download("a.csv", f"{server.url}/a.csv", SHA256, str(tmp_path / "third"))
    assert (tmp_path / "third").read_bytes() == CONTENT


def test_a_file_without_a_checksum_stays_out_of_the_shared_cache(tmp_path, server):
    lab.put(server.folder, "a.csv", CONTENT)
    download("a.csv", f"{server.url}/a.csv", "", str(tmp_path / "a"))
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("a", CONTENT)]


@pytest.mark.parametrize(
    ("name", "sha256", "words"),
    [
        ("a.csv", "0" * 64, "does not have the sha256"),
        ("absent.csv?token=secret", SHA256, "404"),
        ("a.csv?cut", SHA256, "download failed"),
        ("a.csv?cut", "", "download failed"),
    ],
)
def test_a_failed_download_leaves_nothing(tmp_path, server, name, sha256, words):
    lab.put(server.folder, "a.csv", CONTENT)
    with pytest.raises(InputError, match=words) as caught:
        download("responses/a.csv", f"{server.url}/{name}", sha256, str(tmp_path / "a"))
    assert "secret" not in str(caught.value)
    assert not [path for path in tmp_path.rglob("*") if not path.is_dir()]
