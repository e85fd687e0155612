// The pickers. Users' text only ever enters the page through textContent and Option.
"use strict";
document.body.classList.add("scripted");

/** Let the buttons among `controls` step through `select`, round the ends. */
function stepThrough(controls, select) {
  for (const button of controls.querySelectorAll("[data-step]")) {
    button.addEventListener("click", () => {
      if (!select.length) return;
      const step = Number(button.dataset.step);
      select.selectedIndex = (select.selectedIndex + step + select.length) % select.length;
      select.dispatchEvent(new Event("change"));
    });
  }
}

for (const gallery of document.querySelectorAll("[data-of]")) {
  const select = gallery.querySelector("select");
  const all = gallery.querySelector("[type=checkbox]");
  const show = () => {
    gallery.classList.toggle("all", all.checked);
    gallery.querySelectorAll("figure").forEach((figure, place) => {
      figure.classList.toggle("chosen", place === select.selectedIndex);
    });
  };
  select.addEventListener("change", () => {
    all.checked = false;
    show();
  });
  all.addEventListener("change", show);
  addEventListener("pageshow", show); // a browser may restore the controls' earlier state
  stepThrough(gallery, select);
}

document.getElementById("select-methods").addEventListener("click", () => {
  getSelection().selectAllChildren(document.querySelector("#methods .prose"));
});
