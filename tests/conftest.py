import os
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

# The tests run in two processes, each of which would otherwise start a thread for every core.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("MKL_NUM_THREADS", "1")
os.environ.setdefault("MNE_LOGGING_LEVEL", "ERROR")


class Handler(SimpleHTTPRequestHandler):
    """Serves a folder and notes each request. With `?cut`, it hangs up after a few bytes."""

    def copyfile(self, source, outputfile):
        self.server.requests.append(self.path)
        outputfile.write(source.read(5 if self.path.endswith("?cut") else -1))

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path_factory):
    """A web server on the loopback interface, with its `folder`, `url` and `requests`."""
    folder = tmp_path_factory.mktemp("served")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as running:
        running.folder, running.requests = folder, []
        running.url = f"http://127.0.0.1:{running.server_port}"
        threading.Thread(target=running.serve_forever, args=(0.05,), daemon=True).start()
        yield running
        running.shutdown()


def pytest_collection_modifyitems(items):
    """The slow tests go first, so that neither process is left with a long one at the end."""
    items.sort(key=lambda item: not item.get_closest_marker("workflow"))
