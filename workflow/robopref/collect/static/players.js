// Clips and drawings: loaded whole beforehand, and played without controls.

import { element, request } from "./common.js";

const loads = new Map();

export const nextFrame = () => new Promise(requestAnimationFrame);

// A frame that is drawn now reaches the screen as the next one begins. This is that moment.
export async function presented(change) {
  await nextFrame();
  change();
  return nextFrame();
}

function load(name) {
  const read = (response) =>
    response.headers.get("Content-Type").includes("json") ? response.json() : response.blob();
  if (!loads.has(name)) loads.set(name, request(`clips/${name}`, null, read));
  return loads.get(name);
}

// Fetches these one after another, and forgets all others.
export async function preload(names) {
  for (const name of loads.keys()) if (!names.includes(name)) loads.delete(name);
  for (const name of names) await load(name);
}

// `view` is its element. `play()` settles when it has been on the screen from start to end.
export async function player(name) {
  const content = await load(name);
  return content instanceof Blob ? videoPlayer(content) : drawingPlayer(content);
}

async function videoPlayer(blob) {
  const view = element("video", { muted: true, playsInline: true, preload: "auto" });
  view.disablePictureInPicture = true;
  view.oncontextmenu = (event) => event.preventDefault();
  const until = (name) =>
    new Promise((resolve, reject) => {
      view.addEventListener(name, resolve, { once: true });
      view.onerror = () => reject(new DOMException("", "NotSupportedError"));
    });
  view.src = URL.createObjectURL(blob);
  view.load();
  await until("loadedmetadata");
  async function play() {
    const onlyWhileSeen = () => (document.hidden ? view.pause() : view.play());
    await nextFrame();
    document.addEventListener("visibilitychange", onlyWhileSeen);
    const start = view.play().catch((error) => error.name === "AbortError" || Promise.reject(error));
    await Promise.all([start, until("ended")]);
    document.removeEventListener("visibilitychange", onlyWhileSeen);
  }
  return { view, play, close: () => URL.revokeObjectURL(view.src) };
}

function drawingPlayer(drawing) {
  const [width, height] = drawing.size;
  const view = element("canvas", { width, height });
  const pen = view.getContext("2d");
  Object.assign(pen, { lineCap: "round", lineJoin: "round", textAlign: "center" });
  pen.font = "22px system-ui, sans-serif";

  function line(points, strokeStyle, lineWidth) {
    Object.assign(pen, { strokeStyle, lineWidth }).beginPath();
    points.forEach((point) => pen.lineTo(...point));
    pen.stroke();
  }
  function dot(point, radius, fillStyle) {
    Object.assign(pen, { fillStyle }).beginPath();
    pen.arc(...point, radius, 0, 2 * Math.PI);
    pen.fill();
  }
  function paint(share) {
    const soFar = (path) => {
      const place = share * (path.length - 1);
      const [from, to] = [path[Math.floor(place)], path[Math.ceil(place)]];
      const now = from.map((value, axis) => value + (place % 1) * (to[axis] - value));
      return [...path.slice(0, Math.ceil(place)), now];
    };
    Object.assign(pen, { fillStyle: "#fbfcfd" }).fillRect(0, 0, width, height);
    drawing.grid.forEach((ends) => line(ends, "#e2e6eb", 1.5));
    drawing.shadows.forEach((shadow, robot) => {
      line(soFar(shadow), "#c3cad3", 4);
      line([soFar(shadow).at(-1), soFar(drawing.paths[robot]).at(-1)], "#c3cad3", 2);
    });
    for (const { name, outline } of drawing.objects) {
      line([...outline, outline[0]], "#b9894a", 2);
      Object.assign(pen, { fillStyle: "#e9cfa8cc" }).fill();
      const middle = outline.reduce((sum, [x]) => sum + x, 0) / outline.length;
      pen.fillStyle = "#6b5a40";
      pen.fillText(name, middle, Math.max(...outline.map(([, y]) => y)) + 24);
    }
    drawing.goals.forEach((goal) => dot(goal, 16, "#2f9e6366"));
    for (const path of drawing.paths.map(soFar)) {
      line(path, "#7aa7e0", 5);
      dot(path.at(-1), 12, "#1d5bb5");
    }
  }
  async function play() {
    // A hidden tab draws no frames, and its time does not count.
    for (let [shown, last] = [0, await nextFrame()]; shown < drawing.seconds; ) {
      const now = await nextFrame();
      [shown, last] = [shown + Math.min((now - last) / 1000, 0.25), now];
      paint(Math.min(1, shown / drawing.seconds));
    }
  }
  paint(0);
  return { view, play, close() {} };
}
