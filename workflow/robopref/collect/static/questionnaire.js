// The lab's questions, each with a row of numbers or, for a long scale, a slider.

import { element } from "./common.js";
import { button, heading, pressed, row, say, setup, show } from "./screens.js";

const MOST_POINTS = 11;

export async function rate() {
  const ratings = setup.questions.map(() => null);
  const fields = setup.questions.map((question, index) => {
    const [low, high] = setup.scale;
    const input = (high - low < MOST_POINTS ? points : slider)(low, high, question, index);
    const ends = ["lowest", "highest"].map((end) => element("span", {}, say(end)));
    const oninput = ({ target }) => (ratings[index] = Number(target.value));
    const labels = element("div", { className: "ends quiet" }, ...ends);
    return element("fieldset", { oninput }, element("legend", {}, question), input, labels);
  });
  const send = button(say("submit"), "");
  const help = element("p", { className: "quiet" }, say("questionnaire_help"));
  show("prose", heading(say("questionnaire")), help, ...fields, row(send));
  await pressed([send]);
  return { ratings };
}

function points(low, high, question, index) {
  const labels = Array.from({ length: high - low + 1 }, (_, step) => {
    const radio = element("input", { type: "radio", name: `q${index}`, value: low + step });
    return element("label", {}, radio, element("span", {}, `${low + step}`));
  });
  return element("div", { className: "points" }, ...labels);
}

// It shows no position until it is touched, and an untouched one is no answer.
function slider(low, high, question) {
  const value = element("output", {}, "–");
  const input = element("input", { type: "range", min: low, max: high, ariaLabel: question });
  input.value = (low + high) / 2;
  input.className = "untouched";
  input.oninput = () => ([input.className, value.textContent] = ["", input.value]);
  // A tap on the middle moves nothing, and is an answer all the same.
  input.onpointerup = () => input.dispatchEvent(new Event("input", { bubbles: true }));
  return element("div", { className: "slider" }, input, value);
}
