// Ticking many rows, and keeping a form's text safe while it is sent. The pages work without it.
"use strict";

(() => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];

  // Lists

  function showTicks(form) {
    const boxes = all("[name=chosen]", form);
    const ticked = boxes.filter((box) => box.checked).length;
    const everything = form.elements.all?.checked ? Number(form.elements.all.value) : 0;
    const counter = form.querySelector("[data-counts]");
    counter.textContent = counter.dataset.counts.replace("#", (everything || ticked).toLocaleString());
    const page = form.querySelector("[data-ticks-page]");
    page.parentElement.hidden = false;
    page.checked = ticked === boxes.length;
    page.indeterminate = ticked > 0 && !page.checked;
    const action = form.querySelector("select[name=action]");
    if (action) form.elements.value.hidden = !("takesValue" in action.selectedOptions[0].dataset);
    form.toggleAttribute("data-edited", ticked > 0); // With none ticked, the list may refresh again.
  }

  document.addEventListener("change", ({ target }) => {
    if (target.type === "file") target.form.requestSubmit();
    const form = target.closest(".lib-list");
    if (!form) return;
    if (target.matches("[data-ticks-page], [name=all]")) {
      for (const box of all("[name=chosen]", form)) box.checked = target.checked;
    }
    if (target.type === "checkbox" && !target.checked && form.elements.all) form.elements.all.checked = false;
    showTicks(form);
  });

  // Forms

  const isOurs = (element) => element.matches("#editor, #talk");
  let opened = [];

  // The answer replaces the form, so what was typed while it was on its way would be lost.
  function freeze(form, isFrozen) {
    for (const box of all("textarea, input", form)) box.readOnly = isFrozen;
  }

  document.addEventListener("htmx:beforeSend", ({ target }) => {
    if (!isOurs(target)) return;
    freeze(target, true);
    opened = all("details[id][open]").map((details) => details.id);
  });
  document.addEventListener("htmx:afterRequest", ({ target, detail }) => {
    if (!isOurs(target) || detail.xhr.getResponseHeader("HX-Redirect")) return;
    freeze(target, false);
    if (detail.xhr.status !== 200) target.dataset.edited = "";
  });
  document.addEventListener("htmx:afterSwap", ({ target }) => {
    if (target.id === "main") {
      for (const id of opened) document.getElementById(id)?.setAttribute("open", "");
      document.getElementById("refusal")?.focus();
      document.getElementById("result")?.scrollIntoView({ block: "nearest" });
    } else if (target.id === "chat") {
      document.getElementById("field-text").focus();
      document.getElementById("talk").scrollIntoView({ block: "nearest" });
    }
  });
  document.addEventListener("htmx:oobAfterSwap", ({ target }) => {
    const box = target.id.endsWith("-remarks") && document.getElementById(target.id.slice(0, -8));
    if (box?.name) box.ariaInvalid = Boolean(target.querySelector(".field-error"));
  });

  document.addEventListener("keydown", (event) => {
    const isChord = event.ctrlKey || event.metaKey;
    const isEnter = event.key === "Enter" && !event.shiftKey && !event.isComposing && event.keyCode !== 229;
    const editor = document.getElementById("editor");
    const talk = event.target.matches("textarea") && event.target.closest("#talk");
    const form = isChord && event.key === "s" ? editor : isEnter && talk;
    if (!form) return;
    event.preventDefault();
    form.requestSubmit();
  });

  // A picture is sent when it is chosen.
  function enhance() {
    all(".lib-list").forEach(showTicks);
    for (const button of all("[data-sends-picture]")) button.hidden = true;
  }

  document.addEventListener("htmx:load", enhance);
  enhance();
})();
