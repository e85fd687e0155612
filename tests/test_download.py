"""Downloads, against a server on the loopback interface."""

import hashlib
import threading
import traceback
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

import lab
import stages
from robopref.core.errors import InputError
from robopref.io.download import download

CONTENT = b"participant,item_a,item_b,choice\n1,a,b,a\n"
SHA256 = hashlib.sha256(CONTENT).hexdigest()


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch, request):
    monkeypatch.setattr("robopref.io.download.WAITS_S", (0, 0, 0))
    if not request.node.get_closest_marker("workflow"):  # that needs the built environments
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


@contextmanager
def answering(*replies):
    """The address of a server that gives these statuses and bodies in turn, and its requests."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body = replies[min(len(requests), len(replies) - 1)]
            requests.append(self.path)
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://ann:secret@127.0.0.1:{running.server_port}/secret?key=secret", requests
        running.shutdown()


def test_a_busy_server_is_asked_again_and_a_refusing_one_is_not(tmp_path):
    with answering((503, b""), (429, b""), (200, CONTENT)) as (url, requests):
        download("a.csv", url, "", str(tmp_path / "a"))
    assert ((tmp_path / "a").read_bytes(), len(requests)) == (CONTENT, 3)
    with answering((403, b"")) as (url, requests), pytest.raises(InputError, match="answered 403"):
        download("a.csv", url, "", str(tmp_path / "b"))
    assert len(requests) == 1


@pytest.mark.parametrize("sha256", ["", SHA256])
@pytest.mark.parametrize(
    "page", [b"\n<!DOCTYPE html><p>Sign in", b"<?xml version='1.0'?><!-- x -->\n<HTML>", b""]
)
def test_a_sign_in_page_is_not_kept(tmp_path, page, sha256):
    with answering((200, page), (200, CONTENT)) as (url, _):
        with pytest.raises(InputError, match="in the place of the file"):
            download("a.csv", url, sha256, str(tmp_path / "a"))
        download("a.csv", url, sha256, str(tmp_path / "a"))
    assert (tmp_path / "a").read_bytes() == CONTENT


def test_no_error_holds_any_part_of_the_address(tmp_path):
    def failure(url):
        with pytest.raises(InputError, match="download failed") as caught:
            download("a.csv", url, "", str(tmp_path / "a"))
        return "".join(traceback.format_exception(caught.value, limit=0))

    with answering((500, b"")) as (url, _):
        assert "secret" not in failure(url)
    assert "secret" not in failure("http://127.0.0.1:secret/a")


def test_hf_endpoint_stands_in_for_hugging_face(tmp_path, server, monkeypatch):
    lab.put(server.folder, "model/a", CONTENT)
    monkeypatch.setenv("HF_ENDPOINT", f"{server.url}/")
    download("a", "https://huggingface.co/model/a", SHA256, str(tmp_path / "a"))
    assert server.requests == ["/model/a"]


@pytest.mark.workflow
def test_an_address_stays_in_sources_csv(tmp_path, server):
    secret, study, cwd = "hunter" + "2x", tmp_path / "study", tmp_path / "cwd"
    lab.put(server.folder, f"{secret}/a.csv", CONTENT)
    url = f"{server.url}/{secret}/a.csv?token={secret}".replace("//", f"//ann:{secret}@")
    lab.put(study, "sources.csv", f"path,url\nresponses/a.csv,{url}\n")
    said = stages.snakemake(cwd, study, "results", "check", "--printshellcmds", "--verbose")
    said += stages.snakemake(cwd, study, "results", "check", "--report", "page.html")
    written = [path.read_bytes() for path in cwd.rglob("*") if path.is_file()]
    assert CONTENT in written
    assert not any(secret.encode() in content for content in [said.encode(), *written])
