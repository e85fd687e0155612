// The experimenter's page, kept up to date. Rows stay in place, so a link can be selected.

import { element, request, sleep } from "./common.js";

const rows = new Map();

function ago(seconds) {
  if (seconds === null) return "";
  if (seconds < 90) return `${Math.round(seconds)} s ago`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min ago` : `${Math.round(seconds / 3600)} h ago`;
}

function newRow({ participant, link }) {
  const [stage, answers, seen] = [element("td"), element("span"), element("td", { className: "quiet" })];
  const bar = element("progress", { ariaHidden: "true" });
  const field = element("input", { value: link, readOnly: true, ariaLabel: `Link of ${participant}` });
  field.onfocus = () => field.select();
  const cells = [stage, element("td", {}, bar, answers), seen, element("td", {}, field)];
  document.querySelector("tbody").append(element("tr", {}, element("th", {}, participant), ...cells));
  return { stage, bar, answers, seen };
}

function list(id, texts) {
  const box = document.getElementById(id);
  if (box.textContent !== texts.join("")) box.replaceChildren(...texts.map((t) => element("p", {}, t)));
}

for (; ; await sleep(1)) {
  const { warnings, notes, people } = await request("overview");
  list("warnings", warnings);
  list("notes", notes);
  const finished = people.filter(({ stage }) => stage === "finished").length;
  document.getElementById("summary").textContent = `${finished} of ${people.length} have finished.`;
  for (const person of people) {
    if (!rows.has(person.participant)) rows.set(person.participant, newRow(person));
    const { stage, bar, answers, seen } = rows.get(person.participant);
    stage.textContent = person.stage;
    Object.assign(bar, { max: person.total, value: person.done });
    answers.textContent = `${person.done} of ${person.total}`;
    seen.textContent = ago(person.idle_s);
  }
}
