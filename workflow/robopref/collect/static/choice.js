// Two clips side by side, and a button under each.

import { element } from "./common.js";
import { button, pressed, row, say, setup, show } from "./screens.js";

export async function choose(step, players) {
  const choices = [
    button(say("choose", { number: 1 }), "left", "ArrowLeft"),
    button(say("choose", { number: 2 }), "right", "ArrowRight"),
  ];
  const cards = players.map(({ view }, index) =>
    element(
      "section",
      { className: "card unseen" },
      element("h2", {}, say("clip", { number: index + 1 })),
      element("div", { className: "screen" }, view),
      choices[index],
    ),
  );
  const others = [button(say("replay"), "replay", "ArrowUp", "plain")];
  if (setup.ties) others.push(button(say("tie"), "tie", "ArrowDown", "plain"));
  const buttons = [...choices, ...others];
  buttons.forEach((option) => (option.disabled = true));
  const title = element("h1", { ariaLive: "polite" });
  show("pair", title, element("div", { className: "cards", dir: "ltr" }, ...cards), row(...others));

  for (let asked; ; others[0].classList.remove("pressed")) {
    title.textContent = say("watch");
    for (const [index, { play }] of players.entries()) {
      cards[index].className = "card playing";
      await play();
      cards[index].className = "card";
    }
    title.textContent = say("question");
    asked ??= performance.now();
    const { value, time } = await pressed(buttons);
    if (value !== "replay") return { choice: value, seconds: Math.max(0, time - asked) / 1000 };
  }
}
