"""The web application: its addresses, and who may use them."""

import time
from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

from flask import Flask, Response, abort, jsonify, render_template, request, send_file

from robopref.collect.eeg import Eeg
from robopref.collect.experiment import Experiment
from robopref.collect.overview import overview
from robopref.collect.steps import Steps
from robopref.collect.storage import Links
from robopref.collect.visit import Visit

LARGEST_REQUEST = 16_000  # bytes
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; media-src blob:; img-src data:; "
    "frame-ancestors 'none'; base-uri 'none'; form-action 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Embedder-Policy": "require-corp",  # with the last, it unlocks precise timers
    "Referrer-Policy": "same-origin",  # an address holds its token
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
    "Cache-Control": "no-store",
}


class Site:
    """The pages of some visits, as people reach them at `url`."""

    def __init__(
        self, experiment: Experiment, visits: Sequence[Visit], url: str, eeg: Eeg | None = None
    ) -> None:
        links = Links(experiment.folder)
        self.experiment, self.url, self.eeg = experiment, url.rstrip("/"), eeg
        self.steps = Steps(links, eeg)
        self.visits = {links.token("visit", visit.name): visit for visit in visits}
        self.clips = {self.steps.clip(*key): shown for key, shown in experiment.shown.items()}
        self.links = {visit: f"{self.url}/p/{token}/" for token, visit in self.visits.items()}
        secret = f"/experimenter/{links.token('experimenter')}/"
        self.experimenter_link = self.url + secret

        self.app = app = Flask(__name__)
        app.config["MAX_CONTENT_LENGTH"] = LARGEST_REQUEST
        app.before_request(self._refuse_other_sites)
        app.after_request(_with_headers)
        app.get("/p/<token>/")(self.page)
        app.route("/p/<token>/step", methods=["GET", "POST"])(self.step)
        app.get("/p/<token>/upcoming")(self.upcoming)
        app.get("/p/<token>/clips/<name>")(self.clip)
        app.get(secret)(self.experimenter)
        app.get(secret + "overview")(self.overview)
        if eeg:
            app.get("/p/<token>/clock")(self.clock)
            app.post("/p/<token>/marker")(self.marker)

    def page(self, token: str) -> str:
        """The participant's page, which is the same at every step."""
        settings, wording = self.experiment.settings["collect"], self.experiment.wording
        setup = {key: settings[key] for key in ("consent", "ties", "pause_s", "statement_s")} | {
            "protocol": self._visit(token).protocol,
            "wording": wording,
            "questions": list(settings["questions"].values()),
            "scale": self.experiment.settings["questionnaire"]["scale"],
        }
        return render_template("participant.html", setup=setup, language=settings["language"])

    def step(self, token: str) -> Response:
        """The present step, after taking any reply to it."""
        visit = self._visit(token)
        if request.method == "POST":
            self.steps.reply(visit, _message())
        return jsonify(self.steps.view(visit))

    def upcoming(self, token: str) -> Response:
        """The clips that the next step may show."""
        return jsonify(self.steps.upcoming(self._visit(token)))

    def clip(self, token: str, name: str) -> Response:
        """A video, or a drawing."""
        self._visit(token)
        shown = self.clips.get(name) or abort(404)
        if isinstance(shown, dict):
            return jsonify(shown)
        kind = "webm" if shown.suffix.lower() == ".webm" else "mp4"
        return send_file(shown, f"video/{kind}", download_name=f"clip.{kind}", etag=False)

    def clock(self, token: str) -> Response:
        """The time on the EEG's clock, by which the page sets its own."""
        self._visit(token)
        return jsonify(self.eeg and self.eeg.clock())

    def marker(self, token: str) -> Response:
        """Send a marker for what the page has shown."""
        self.steps.mark(self._visit(token), _message())
        return jsonify(None)

    def experimenter(self) -> str:
        """The experimenter's page."""
        return render_template("experimenter.html", study=self.experiment.folder.name)

    def overview(self) -> Response:
        """What that page shows."""
        return jsonify(overview(self.experiment, self.links, self.eeg))

    def _visit(self, token: str) -> Visit:
        visit = self.visits.get(token) or abort(404)
        visit.last_seen = time.monotonic()
        return visit

    def _refuse_other_sites(self) -> None:
        """Even a site that has learnt a link cannot post with it."""
        origin = request.headers.get("Origin")
        foreign = origin and urlsplit(origin).netloc not in (
            request.host,
            urlsplit(self.url).netloc,
        )
        if request.method == "POST" and foreign:
            abort(403)


def _message() -> dict[str, Any]:
    """The request's JSON. Any other type is refused, so another site's form cannot post."""
    try:
        message = request.get_json()
    except RecursionError:
        abort(400)
    return message if isinstance(message, dict) else abort(400)


def _with_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    return response
