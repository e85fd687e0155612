"""Starting the server."""

import logging
import signal
import socket
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import waitress

from robopref.collect import storage
from robopref.collect.app import LARGEST_REQUEST, Site
from robopref.collect.eeg import Eeg
from robopref.collect.experiment import Experiment, prepare
from robopref.collect.overview import cautions
from robopref.collect.visit import Protocol, Visit
from robopref.core.errors import InputError, suggest
from robopref.runner.locate import locate

LINKS_PRINTED = 50
CONNECTIONS, THREADS = 900, 16


@dataclass(frozen=True)
class Options:
    """The command line's. `eeg` is the participant of an EEG session."""

    folder: str
    host: str
    port: int
    url: str | None
    eeg: str | None
    decoder: str | None


def serve(options: Options) -> None:
    """Serve the study until the process is stopped."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # so that converted clips are removed
    if options.url and urlsplit(options.url).scheme not in ("http", "https"):
        raise InputError("--url", f"'{options.url}' is no web address", "Begin it with https://.")
    study = locate({"study": str(Path(options.folder).expanduser().absolute())})
    with tempfile.TemporaryDirectory(prefix="robopref-") as scratch:
        experiment = prepare(study, Path(scratch))
        visits = _visits(experiment, options)
        with storage.lock(experiment.folder, visits[0].name if options.eeg else "choice"):
            for visit in visits:
                visit.check()
            listener = _listen(options)
            eeg = _connect(experiment, visits[0], options.decoder) if options.eeg else None
            site = Site(experiment, visits, options.url or _address(listener), eeg)
            server = waitress.create_server(
                site.app,
                sockets=[listener],
                threads=THREADS,
                connection_limit=CONNECTIONS,
                asyncore_use_poll=True,
                max_request_header_size=LARGEST_REQUEST,
                max_request_body_size=LARGEST_REQUEST,
                ident="",
            )
            logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a queue is no fault
            _announce(site)
            server.run()


def _visits(experiment: Experiment, options: Options) -> list[Visit]:
    if options.eeg is None:
        if options.decoder:
            raise InputError("--decoder", "is one person's", "Name them too, as in --eeg p01.")
        free = [who for who in experiment.schedule if who not in experiment.taken]
        return [Visit(experiment, who, "choice") for who in free]
    if options.eeg not in experiment.schedule:
        first, *_, last = [*experiment.schedule] * 2
        cure = f"{suggest(options.eeg, experiment.schedule)}The schedule has {first} to {last}."
        raise InputError("--eeg", f"there is no participant '{options.eeg}'", cure)
    protocol: Protocol = "loop" if options.decoder else "eeg"
    return [Visit(experiment, options.eeg, protocol)]


def _connect(experiment: Experiment, visit: Visit, decoder_file: str | None) -> Eeg:
    from robopref.collect import lsl  # LSL announces itself on the network, so only when asked
    from robopref.collect.loop import Loop, load_decoder

    loop = None
    if decoder_file:
        decoder = load_decoder(decoder_file)
        loop = Loop(decoder, lsl.receive(experiment.settings["eeg"]["stream"]), lsl.clock)
    markers = lsl.Markers(f"robopref {experiment.folder.name} {visit.name}")
    return Eeg(lsl.clock, markers.send, markers.is_recorded, loop)


def _listen(options: Options) -> socket.socket:
    family = socket.AF_INET6 if ":" in options.host else socket.AF_INET
    try:
        return socket.create_server((options.host, options.port), family=family)
    except (OSError, OverflowError) as error:
        place, what = f"{options.host}, port {options.port}", f"cannot be listened on ({error})"
        raise InputError(place, what, "Choose another with --host or --port.") from None


def _address(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    host = socket.gethostname() if host in ("0.0.0.0", "::") else host
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _announce(site: Site) -> None:
    links = [f"{visit.participant}: {link}" for visit, link in site.links.items()]
    more = ["The experimenter's page has the other links."] * (len(links) > LINKS_PRINTED)
    lines = [*links[:LINKS_PRINTED], *more, *cautions(site.experiment)]
    lines.append(f"Experimenter: {site.experimenter_link}")
    print(*lines, "Stop with Ctrl-C. The links stay valid at the next start.", sep="\n", flush=True)
