// One person's ranking, preference graph and polytope, drawn from the page's data.
const { blue, orange, red, sky, grey, ink } = data.colours;
const MOST_BISECTORS = 200;

function add(parent, tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

const write = (parent, x, y, text, look = {}) => add(parent, "text", { x, y, ...look }, text);
const dot = (first, second) => first.reduce((sum, value, axis) => sum + value * second[axis], 0);
const [BOLD, MIDDLE, END] = [{ "font-weight": "bold" }, { "text-anchor": "middle" }, { "text-anchor": "end" }];

function edgesOf(block, person) {
  const items = block.items.length;
  return block.edges[person].map((code) => ({
    winner: Math.floor(code / 2 / items),
    loser: Math.floor(code / 2) % items,
    missed: code % 2 === 1,
  }));
}

function drawRanking(svg, block, ranking, edges) {
  const [top, spine, left, width] = [95, 240, 335, 110];
  const step = Math.min(48, 340 / ranking.length);
  const rows = new Map(ranking.map(([item], row) => [item, top + step * (row + 0.5)]));
  const across = (rank) => left + (width * (rank - 1)) / (block.items.length - 1);
  const bottom = top + step * ranking.length;
  write(svg, 5, 82, "Their ranking, and their answers", BOLD);
  write(svg, 497, 82, "chance of best", { ...BOLD, ...END });
  for (const { winner, loser, missed } of edges) {
    if (!rows.has(winner) || !rows.has(loser)) continue;
    const [from, to, colour] = [rows.get(winner), rows.get(loser), missed ? orange : blue];
    const [side, middle] = [Math.sign(to - from), (from + to) / 2];
    const bow = side * 16 + ((to - from) / (bottom - top)) * (side > 0 ? 150 : 100);
    const d = `M${spine},${from} Q${spine + bow},${middle} ${spine},${to}`;
    add(svg, "path", { d, fill: "none", stroke: colour, "stroke-width": 1.2, opacity: 0.8 });
    add(svg, "path", { d: `M${spine + bow / 2},${middle + 4 * side} l3.5,${-8 * side} h-7 z`, fill: colour });
  }
  ranking.forEach(([item, low, high, best], row) => {
    const y = rows.get(item);
    write(svg, 5, y + 4, row + 1, BOLD);
    add(write(svg, 26, y + 4, block.labels[item]), "title", {}, block.items[item]);
    add(svg, "circle", { cx: spine, cy: y, r: 3.5 });
    const bar = { stroke: sky, "stroke-width": 6, "stroke-linecap": "round" };
    add(svg, "line", { x1: across(low), x2: across(high), y1: y, y2: y, ...bar });
    add(svg, "circle", { cx: across(row + 1), cy: y, r: 3.5, fill: blue });
    write(svg, 497, y + 4, `${best}%`, END);
  });
  add(svg, "path", { d: `M${left},${bottom + 4} v-4 h${width} v4`, fill: "none", stroke: grey });
  for (const rank of [1, block.items.length]) write(svg, across(rank), bottom + 17, rank, MIDDLE);
  write(svg, left + width / 2, bottom + 17, "rank", MIDDLE);
}

/** The part of a convex polygon in which the linear function `depth` is positive. */
function cut(corners, depth) {
  return corners.flatMap((corner, place) => {
    const previous = corners.at(place - 1);
    const [before, here] = [depth(previous), depth(corner)];
    const crossing = corner.map((value, axis) => (value * before - previous[axis] * here) / (before - here));
    return [...(before > 0 !== here > 0 ? [crossing] : []), ...(here > 0 ? [corner] : [])];
  });
}

/** In the plane through the person's centre. The frame widens to take that in. */
function drawPolytope(svg, block, person, ranking, edges) {
  const [left, top, side, centre] = [600, 90, 350, block.centre[person]];
  const reach = Math.max(block.reach, 1.15 * Math.abs(centre[0]), 1.15 * Math.abs(centre[1]));
  const scale = side / 2 / reach;
  const at = ([x, y]) => [side / 2 + scale * x, side / 2 - scale * y];
  const chart = add(svg, "svg", { x: left, y: top, width: side, height: side });
  const shade = add(chart, "polygon", { fill: sky, opacity: 0.35, class: "region" });
  let region = [[-reach, -reach], [reach, -reach], [reach, reach], [-reach, reach]];
  for (const { winner, loser, missed } of edges) {
    const [first, second] = [block.places[winner], block.places[loser]];
    const normal = first.map((value, axis) => value - second[axis]);
    const length = Math.hypot(normal[0], normal[1]);
    if (!length) continue;
    const offset = (dot(first, first) - dot(second, second)) / 2;
    const depth = ([x, y]) => dot([x, y, ...centre.slice(2)], normal) - offset;
    region = cut(region, depth);
    if (edges.length > MOST_BISECTORS && !missed) continue;
    const [x, y, foot] = [normal[0] / length, normal[1] / length, -depth([0, 0]) / length];
    const ends = [-2 * reach, 2 * reach].map((far) => at([foot * x - far * y, foot * y + far * x]));
    add(chart, "polyline", { points: ends.join(" "), stroke: missed ? orange : grey, "stroke-width": missed ? 1.4 : 0.6 });
  }
  shade.setAttribute("points", region.map(at).join(" "));
  const [cx, cy] = at(centre);
  add(chart, "circle", { cx, cy, r: scale * block.radius[person], fill: "none", stroke: blue });
  const numbers = new Map(ranking.map(([item], row) => [item, row + 1]));
  block.places.forEach((place, item) => {
    const [x, y] = at(place);
    const mark = add(chart, "circle", { cx: x, cy: y, r: numbers.has(item) ? 8 : 2.5, stroke: "white" });
    add(mark, "title", {}, block.items[item]);
    if (numbers.has(item)) write(chart, x, y + 3.5, numbers.get(item), { ...MIDDLE, fill: "white", "font-size": 10 });
  });
  add(chart, "path", { d: `M${cx - 6},${cy} h12 m-6,-6 v12`, stroke: red, "stroke-width": 2.5, class: "centre" });
  add(svg, "rect", { x: left, y: top, width: side, height: side, fill: "none", stroke: grey });
  const tick = Number((0.7 * reach).toPrecision(1));
  for (const value of [-tick, 0, tick]) {
    const [x, y] = at([value, value]);
    write(svg, left + x, top + side + 15, value, MIDDLE);
    write(svg, left - 5, top + y + 4, value, END);
  }
  write(svg, left, 82, "Where their ideal point can lie", BOLD);
  write(svg, left + side / 2, top + side + 33, "first axis (map units)", MIDDLE);
  write(svg, 0, 0, "second axis (map units)", { ...MIDDLE, transform: `translate(${left - 34},${top + side / 2}) rotate(-90)` });
}

function drawPerson(svg, block, person) {
  const [ranking, edges] = [block.ranking[person], edgesOf(block, person)];
  const facts = [data.regions[block.region[person]]];
  for (const [name, digits] of Object.entries({ distinctiveness: 2, cycles: 0, team: 0, trust: 0 })) {
    if (block[name][person] !== null) facts.push(`${name}: ${block[name][person].toFixed(digits)}`);
  }
  svg.replaceChildren();
  const page = add(svg, "g", { fill: ink, "font-size": 12, "font-family": "DejaVu Sans, Helvetica, Arial, sans-serif" });
  const title = write(page, 5, 18, `${block.participant[person]} · ${block.title}`, { ...BOLD, class: "who" });
  title.setAttribute("font-size", Math.min(14.5, 1400 / title.textContent.length));
  write(page, 5, 37, `On the map, ${facts.join("; ")}.`);
  write(page, 5, 54, block.warning);
  if (data.simulated) write(page, 955, 37, "SIMULATED DATA", { ...BOLD, ...END, fill: red, "font-size": 11 });
  drawRanking(page, block, ranking, edges);
  drawPolytope(page, block, person, ranking, edges);
}

/** With no block chosen, the first that has the person; with no person chosen, the block's first. */
function showViewer(choice) {
  const viewer = document.getElementById("viewer");
  const theirs = data.viewer.filter(({ participant }) => !choice.person || participant.includes(choice.person));
  const block = theirs.find(({ name }) => !choice.block || name === choice.block);
  const note = viewer.querySelector(".absent");
  viewer.querySelector("figure").hidden = document.getElementById("viewer-save").disabled = !block;
  if (!block) {
    const whose = [choice.person, choice.block].filter(Boolean).join(" in ");
    const reason = doubtAbout(choice) || `This page has no ranking and map for ${whose}.`;
    viewer.querySelector("svg").replaceChildren();
    return explain(note, `${reason} There is nothing to draw or save.`, theirs.length ? { block: theirs[0].name } : null);
  }
  const person = Math.max(0, block.participant.indexOf(choice.person));
  const name = ["person", block.participant[person], block.name].join("-").replace(/[^\p{L}\p{N}_-]+/gu, "_");
  viewer.dataset.file = `${name.slice(0, 120)}.svg`;
  explain(note, "");
  drawPerson(viewer.querySelector("svg"), block, person);
}

function saveViewer() {
  const viewer = document.getElementById("viewer");
  const drawing = new XMLSerializer().serializeToString(viewer.querySelector("svg"));
  const href = `data:image/svg+xml,${encodeURIComponent(drawing)}`;
  Object.assign(document.createElement("a"), { href, download: viewer.dataset.file }).click();
}
