// The parts that the participant's screens are made of.

import { element } from "./common.js";

export const setup = JSON.parse(document.getElementById("setup").textContent);
const main = document.querySelector("main");

export function say(key, fields = {}) {
  return setup.wording[key].replace(/\{(\w+)\}/g, (_, name) => fields[name]);
}

export function show(layout, ...children) {
  main.className = layout;
  main.replaceChildren(...children.filter(Boolean));
  scrollTo(0, 0);
}

export const heading = (text) => element("h1", {}, text);

// Paragraphs are parted by blank lines. One that begins with "# " is a heading.
export function paragraphs(text) {
  const parts = text.trim().split(/\n\s*\n/);
  return parts.map((part) =>
    part.startsWith("# ") ? element("h2", {}, part.slice(2)) : element("p", {}, part),
  );
}

export function button(text, value, key, className = "") {
  const made = element("button", { type: "button", value, className }, text);
  if (key) made.ariaKeyShortcuts = key;
  return made;
}

export const row = (...buttons) => element("div", { className: "buttons" }, ...buttons);

// Enables the buttons until one is clicked or its key is pressed: its value, and when that was.
export function pressed(buttons) {
  const listening = new AbortController();
  const { signal } = listening;
  return new Promise((resolve) => {
    for (const option of buttons) {
      const take = (event) => {
        event.preventDefault();
        listening.abort();
        buttons.forEach((other) => (other.disabled = true));
        option.classList.add("pressed");
        resolve({ value: option.value, time: event.timeStamp });
      };
      const onKey = (event) => {
        const held = event.repeat || event.altKey || event.ctrlKey || event.metaKey;
        const elsewhere = event.key === "Enter" && event.target.matches("button");
        if (event.key === option.ariaKeyShortcuts && !held && !elsewhere) take(event);
      };
      option.disabled = false;
      // The second click of a double click was meant for the screen before.
      option.addEventListener("click", (event) => event.detail < 2 && take(event), { signal });
      addEventListener("keydown", onKey, { signal });
    }
  });
}

export async function notice(title, text) {
  const onward = button(say("continue"), "", "Enter");
  show("prose", heading(title), ...paragraphs(text), row(onward));
  await pressed([onward]);
}
