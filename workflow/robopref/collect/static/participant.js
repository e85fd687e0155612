// The participant's page. The server says which step is due, so a reload goes on from there.

import { choose } from "./choice.js";
import { element, request, sleep } from "./common.js";
import { player, preload } from "./players.js";
import { rate } from "./questionnaire.js";
import { button, heading, notice, paragraphs, pressed, row, say, setup, show } from "./screens.js";
import { judge } from "./statement.js";

const header = document.querySelector("header");
const message = (key) => show("prose centred", element("p", { className: "quiet" }, say(key)));
let introduced = null; // the part whose opening screen has been shown

async function consent() {
  const buttons = [button(say(setup.consent ? "agree_to_take_part" : "continue"), "agree")];
  if (setup.consent) buttons.push(button(say("decline"), "decline", null, "plain"));
  const text = paragraphs(setup.consent ?? say("welcome"));
  show("prose", heading(say("title")), ...text, row(...buttons));
  if ((await pressed(buttons)).value === "agree") return {};
  message("declined");
  await new Promise(() => {});
}

async function introduce(step) {
  const title = step.block.total > 1 ? say("block", step.block) : say("title");
  if (step.stage === "practice") {
    const key = setup.protocol === "choice" ? "instructions" : `instructions_${setup.protocol}`;
    return notice(say("practice"), say(key));
  }
  if (!step.reference) return notice(title, say("ready"));
  const { view, play, close } = await player(step.reference);
  const buttons = [
    button(say("continue"), "", "Enter"),
    button(say("replay"), "replay", "ArrowUp", "plain"),
  ];
  buttons.forEach((option) => (option.disabled = true));
  const screen = element("div", { className: "screen" }, view);
  show("prose", heading(title), ...paragraphs(say("reference")), screen, row(...buttons));
  do await play();
  while ((await pressed(buttons)).value === "replay");
  close();
}

async function compare(step) {
  const practice = step.stage === "practice";
  const needed = [step.reference, ...step.clips].filter(Boolean);
  request("upcoming").then((next) => preload([...needed, ...next]));
  document.getElementById("count").textContent = practice ? say("practice") : say("progress", step);
  Object.assign(document.getElementById("bar"), { max: step.total, value: step.number - 1 });
  const part = `${step.stage} ${step.block.number}`;
  if (part !== introduced) {
    await introduce(step);
    introduced = part;
    return null; // much may have happened while that was on the screen
  }
  if (step.wait) {
    message("waiting");
    return sleep(1);
  }
  const slow = setTimeout(message, 300, "loading");
  const players = await Promise.all(step.clips.map(player)).finally(() => clearTimeout(slow));
  const reply = await (setup.protocol === "choice" ? choose : judge)(step, players);
  players.forEach(({ close }) => close());
  return reply;
}

// Back can bring the page out of the browser's cache, as it was before it was left.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

try {
  let step = await request("step");
  while (step.stage !== "finished") {
    header.hidden = !step.clips;
    const reply = await ({ consent, questionnaire: rate }[step.stage] ?? compare)(step);
    step = await request("step", reply && { id: step.id, ...reply });
  }
  header.hidden = true;
  show("prose centred", heading(say("thanks")), ...paragraphs(say("finished")));
} catch (error) {
  message("unplayable");
  throw error;
}
