// Choosing many items of the review queue, and keeping a reader's place while a story goes on.
"use strict";

(() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const boxes = () => all("input[form=chosen]");

  // A live region waits for as long as anything in it is marked as edited.
  const hold = (element, isHeld) => element.toggleAttribute("data-edited", isHeld);

  function countChosen() {
    const form = document.getElementById("chosen");
    if (!form) return;
    const count = boxes().filter((box) => box.checked).length;
    const everything = form.querySelector("[data-chooses-all]");
    const output = form.querySelector("output");
    everything.closest("label").hidden = false;
    everything.checked = count === boxes().length;
    everything.indeterminate = count > 0 && !everything.checked;
    output.value = count ? output.dataset.words.replace("#", count) : "";
    form.querySelectorAll("button").forEach((button) => (button.disabled = !count));
    hold(form, count > 0);
  }

  document.addEventListener("change", ({ target }) => {
    if (target.matches("[data-chooses-all]")) boxes().forEach((box) => (box.checked = target.checked));
    countChosen();
  });

  document.addEventListener(
    "toggle",
    ({ target }) => {
      if (target.matches(".story-amend:not([open])")) hold(target.querySelector("form"), false);
    },
    true,
  );

  // After a decision the keyboard goes on from the item that has taken its place, and what was
  // ticked stays so. The focus is on no button, so that a second Enter decides nothing unread.
  let before = null;
  document.addEventListener("htmx:beforeRequest", ({ target }) => {
    if (target.matches(".story-more")) hold(target.parentElement, visitedFurther(target));
    if (!target.closest("#queue")) return;
    const item = target.closest(".story-item") ?? target.closest(".story-turn")?.querySelector(".story-item");
    const ticked = target.id === "chosen" ? [] : boxes().filter((box) => box.checked);
    before = { place: all(".story-item").indexOf(item), ticked: ticked.map((box) => box.value) };
  });

  // Someone who has asked for more of a list would lose it to a refresh.
  const visitedFurther = (more) => more.getAttribute("hx-trigger") === "click";

  document.addEventListener("click", (event) => {
    if (event.target.closest(".story-more a")) event.preventDefault(); // Its item fetches it.
  });

  document.addEventListener("htmx:load", ({ target }) => {
    if (before && target.id === "queue") {
      const items = all(".story-item");
      boxes().forEach((box) => (box.checked = before.ticked.includes(box.value)));
      const next = items[Math.min(Math.max(before.place, 0), items.length - 1)];
      (next ?? target).focus();
      before = null;
    }
    countChosen();
  });

  // A transcript or a tree is not refreshed under someone who has scrolled back in it.
  document.addEventListener(
    "scroll",
    ({ target }) => {
      if (target.matches?.(".story-pages.from-the-end")) hold(target.firstElementChild, target.scrollTop < -80);
    },
    true,
  );
})();
