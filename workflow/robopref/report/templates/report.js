// The reader's choice of a block and a person. It lives in the address, as #block=B&person=P&at=ID,
// and all that depends on it is shown afresh from there. Users' text enters the page only as text.
"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const [blockPicker, personPicker, suggestions, status] = ["block", "person", "people", "status"].map((id) =>
  document.getElementById(`choose-${id}`),
);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const MOST_SUGGESTIONS = 50;

/** What the address holds. A part that has not been chosen is "". */
function chosen() {
  const address = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(["block", "person", "at"].map((key) => [key, address.get(key) ?? ""]));
}

function addressWith(changes) {
  const parts = Object.entries({ ...chosen(), at: "", ...changes }).filter(([, value]) => value);
  return `#${new URLSearchParams(parts.length ? parts : { block: "" })}`; // a bare # would scroll
}

const choose = (changes) => location.assign(addressWith(changes));

/** Say why there is nothing to show, and offer a choice for which there is. */
function explain(note, reason, changes = null) {
  note.replaceChildren(reason);
  note.hidden = !reason;
  if (!reason || !changes) return;
  const text = `Show ${Object.values(changes)[0]}`;
  note.append(" ", Object.assign(document.createElement("a"), { href: addressWith(changes), text }));
}

/** Each figure, or clip, has the names that it belongs to. With no choice, the first is shown. */
function showGallery(gallery, choice) {
  const [key, figures] = [gallery.dataset.of, all("figure", gallery)];
  const namesOf = (figure) => JSON.parse(figure.dataset.names);
  const wanted = choice[key] || namesOf(figures[0])[0];
  const shown = figures.find((figure) => namesOf(figure).includes(wanted));
  for (const figure of figures) figure.classList.toggle("chosen", figure === shown);
  gallery.classList.toggle("all", Boolean(gallery.querySelector("[type=checkbox]:checked")));
  const reason = shown ? "" : `${gallery.dataset.title} is not on this page for ${wanted}.`;
  explain(gallery.querySelector(".absent"), reason, { [key]: namesOf(figures[0])[0] });
}

/** A table with several rows for a block keeps to the chosen one. Elsewhere the choice is marked. */
function showTable(table, { block, person }) {
  const rows = all("tbody tr", table);
  const narrowed = Boolean(block) && "byBlock" in table.dataset;
  for (const row of rows) {
    row.hidden = narrowed && row.dataset.block !== block;
    row.classList.toggle("marked", row.dataset.person === person || (!narrowed && row.dataset.block === block));
  }
  const reason = rows.some((row) => !row.hidden) ? `Only the rows of ${block} are shown.` : `The page has no rows for ${block}.`;
  explain(table.querySelector(".absent"), narrowed ? reason : "", { block: "" });
  if (narrowed) table.querySelector(".absent a").text = "Show all blocks";
}

/** The IDs that contain the text: an exact match first, then one in another letter case. */
function matching(text) {
  const wanted = text.toLowerCase();
  const closeness = (name) => (name === text) + (name.toLowerCase() === wanted);
  return data.people.filter((name) => name.toLowerCase().includes(wanted)).sort((a, b) => closeness(b) - closeness(a));
}

function suggest(text) {
  suggestions.replaceChildren(...matching(text).slice(0, MOST_SUGGESTIONS).map((name) => new Option(name, name)));
}

function doubtAbout({ block, person }) {
  if (block && !data.blocks.includes(block)) return `There is no block called “${block}”.`;
  if (!person || data.people.includes(person)) return "";
  const [held, total] = [data.people.length, data.headcount].map((number) => number.toLocaleString("en"));
  if (held === total) return `There is no participant called “${person}”.`;
  return `“${person}” is not among the ${held} of ${total} participants that this page holds. The result tables hold everyone.`;
}

function show() {
  const choice = chosen();
  blockPicker.value = choice.block;
  personPicker.value = choice.person;
  suggest("");
  explain(status, doubtAbout(choice));
  for (const gallery of all("[data-of]")) showGallery(gallery, choice);
  for (const table of all(".listing")) showTable(table, choice);
  for (const link of all("a[data-at]")) link.href = addressWith(link.dataset);
  if (data.viewer.length) showViewer(choice);
}

/** Show a new choice while the part of the page that is being read stays where it is. */
function showInPlace() {
  const below = document.querySelector("nav").getBoundingClientRect().bottom;
  const reading = all("main .exhibit, main h2, .listing, .answers").find((part) => part.getBoundingClientRect().bottom > below);
  const before = reading?.getBoundingClientRect().top;
  show();
  if (reading) scrollBy(0, reading.getBoundingClientRect().top - before);
}

const goToPlace = () => document.getElementById(chosen().at)?.scrollIntoView();

function step(key, by) {
  const { block, [key]: current } = chosen();
  const inBlock = data.viewer.find(({ name }) => name === block)?.participant;
  const names = key === "block" ? data.blocks : (inBlock ?? data.people);
  const place = names.indexOf(current);
  choose({ [key]: names.at(place < 0 ? Math.min(by, 0) : (place + by) % names.length) });
}

/** The closest ID or, if none contains the text, the text itself: the page then says so. */
function choosePerson() {
  const text = personPicker.value.trim();
  personPicker.value = text && (matching(text)[0] ?? text);
  if (personPicker.value !== chosen().person) choose({ person: personPicker.value });
}

function start() {
  document.body.classList.add("scripted");
  blockPicker.addEventListener("change", () => choose({ block: blockPicker.value }));
  personPicker.addEventListener("change", choosePerson);
  personPicker.addEventListener("keyup", ({ key }) => key === "Enter" && choosePerson()); // Firefox's list takes the keydown
  personPicker.addEventListener("input", ({ inputType }) =>
    inputType && inputType !== "insertReplacementText" ? suggest(personPicker.value.trim()) : choosePerson(),
  );
  for (const button of all("[data-step]")) {
    button.addEventListener("click", () => step(button.dataset.key, Number(button.dataset.step)));
  }
  for (const box of all("[data-of] [type=checkbox]")) box.addEventListener("change", show);
  for (const link of all("a[data-at]")) {
    link.addEventListener("click", (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      history.pushState(null, "", link.href);
      show();
      goToPlace();
    });
  }
  for (const frame of all(".frame")) frame.addEventListener("click", () => frame.classList.toggle("whole"));
  document.getElementById("select-methods").addEventListener("click", () => {
    getSelection().selectAllChildren(document.querySelector("#methods .prose"));
  });
  document.getElementById("viewer-save")?.addEventListener("click", saveViewer);
  addEventListener("hashchange", showInPlace);
  addEventListener("pageshow", show); // a browser may have restored the controls' earlier state
  addEventListener("load", () => performance.getEntriesByType("navigation")[0].type === "navigate" && goToPlace());
  show();
}
