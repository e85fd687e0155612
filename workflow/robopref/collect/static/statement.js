// The EEG protocol: two clips in turn, a statement, and then a button unless the loop is closed.

import { element, request, sleep } from "./common.js";
import { presented } from "./players.js";
import { button, pressed, row, say, setup, show } from "./screens.js";

let timesHidden = 0;
document.addEventListener("visibilitychange", () => timesHidden++);

// The EEG's clock less this page's, from the quickest of several round trips (Cristian 1989).
async function clockOffset() {
  const trips = [];
  while (trips.length < 8) {
    const sent = performance.now();
    const theirs = await request("clock");
    const received = performance.now();
    trips.push({ taken: received - sent, offset: theirs - (sent + received) / 2000 });
  }
  return trips.sort((a, b) => a.taken - b.taken)[0].offset;
}

// The reply, or null if the page was out of sight and the comparison must be shown again.
export async function judge(step, players) {
  const [showing] = crypto.getRandomValues(new Uint32Array(1));
  const hiddenBefore = timesHidden;
  const plus = element("p", { className: "cross", ariaHidden: "true" }, "+");
  const stage = element("div", { className: "stage" }, plus);
  const put = (...children) => presented(() => stage.replaceChildren(...children));
  const cross = () => put(plus);
  // Pauses vary, so that the EEG cannot lock onto a rhythm.
  const pause = () => sleep(setup.pause_s * (1 + 0.25 * Math.random()));
  const rested = document.querySelector(".cross"); // while the last statement was decoded
  show("trial", stage);
  const [offset] = await Promise.all([clockOffset(), rested || pause()]);

  let sending = Promise.resolve();
  function mark(kind, frame, clip) {
    const message = { id: step.id, showing, kind, clip, at: frame / 1000 + offset };
    sending = sending.then(() => request("marker", message));
    return message.at;
  }

  for (const [index, { view, play }] of players.entries()) {
    const label = element("h2", {}, say("clip", { number: index + 1 }));
    const onset = await put(label, element("div", { className: "screen" }, view));
    mark("observation", onset, index + 1);
    await play();
    mark("observation_end", await cross(), index + 1);
    await pause();
  }
  const claim = say("statement", { better: step.claimed, worse: 3 - step.claimed });
  const text = element("p", { className: "statement" }, claim);
  text.setAttribute("elementtiming", "statement"); // lets the browser report when it was drawn
  if (timesHidden !== hiddenBefore) return null;
  const onset = await put(text);
  const reply = { showing, statement_at: mark("statement", onset) };
  await sleep(setup.statement_s);
  if (timesHidden !== hiddenBefore) return null;

  if (setup.protocol === "loop") {
    await cross();
  } else {
    const buttons = [
      button(`← ${say("agree")}`, "agree", "ArrowLeft"),
      button(`${say("disagree")} →`, "disagree", "ArrowRight"),
    ];
    stage.append(Object.assign(row(...buttons), { dir: "ltr" }));
    const { value, time } = await pressed(buttons);
    Object.assign(reply, { choice: value, seconds: (time - onset) / 1000 });
  }
  await sending;
  return reply;
}
