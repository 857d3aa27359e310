// What every page does: local times, confirmations, messages, and regions that stay current.
// Pages work without it, as links and forms.
"use strict";

(() => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const body = document.body;

  // Times

  const times = new Intl.DateTimeFormat(document.documentElement.lang, {
    dateStyle: "medium",
    timeStyle: "short",
  });

  function localise(root) {
    for (const time of all("time[datetime*='T']", root)) {
      time.textContent = times.format(new Date(time.dateTime));
    }
  }

  // Messages

  function sayOffline() {
    const flash = Object.assign(document.createElement("div"), { className: "flash error offline" });
    flash.append(Object.assign(document.createElement("p"), { textContent: body.dataset.offline }));
    document.getElementById("flash").replaceChildren(flash);
  }

  const sayOnline = () => document.querySelector(".flash.offline")?.remove();

  document.addEventListener("click", (event) => {
    event.target.closest("[data-dismisses]")?.closest(".flash").remove();
  });
  document.addEventListener("animationend", (event) => {
    if (event.animationName === "leave") event.target.remove();
  });
  document.addEventListener("htmx:sendError", sayOffline);
  document.addEventListener("htmx:responseError", sayOffline);
  document.addEventListener("htmx:beforeSwap", sayOnline);

  // Forms

  document.addEventListener(
    "submit",
    (event) => {
      const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
      if (question && !confirm(question)) {
        event.preventDefault();
        event.stopPropagation();
      } else {
        delete event.target.dataset.edited;
      }
    },
    true,
  );
  document.addEventListener("submit", (event) => {
    const button = event.submitter;
    if (event.defaultPrevented || !button) return;
    button.classList.add("htmx-request");
    setTimeout(() => button.classList.remove("htmx-request"), 8000); // A download leaves the page as it is.
  });
  document.addEventListener("input", (event) => {
    const form = event.target.form;
    if (form?.getAttribute("method") === "post") form.dataset.edited = "";
  });
  addEventListener("beforeunload", (event) => {
    if (document.querySelector("form[data-unsaved][data-edited]")) event.preventDefault();
  });

  // Live regions

  const due = new Set(); // The ids of those that wait for a refresh.
  const served = new WeakMap(); // Each one's markup as the server last wrote it.
  let isRefreshing = false;

  function isInUse(region) {
    const focused = document.activeElement;
    const isTyping = region.contains(focused) && focused.matches("input, textarea, select");
    const selection = getSelection();
    const isSelecting = !selection.isCollapsed && region.contains(selection.anchorNode);
    return isTyping || isSelecting || region.querySelector("[data-edited], .htmx-request");
  }

  function replace(region, fresh) {
    const markup = fresh.outerHTML;
    if (served.get(region) === markup) return;
    const focusable = "a[href], button, summary, [tabindex]";
    const focused = region.contains(document.activeElement) && document.activeElement;
    for (const details of all("details[id]", region)) {
      fresh.querySelector(`#${CSS.escape(details.id)}`)?.toggleAttribute("open", details.open);
    }
    const top = region.scrollTop;
    region.replaceWith(fresh);
    served.set(fresh, markup);
    fresh.scrollTop = top;
    if (focused) {
      // Never a mere neighbour: the next Enter would decide something that has not been read.
      const twins = all(focusable, fresh).filter((each) => each.isEqualNode(focused));
      const twin = twins.find((each) => each.form?.action === focused.form?.action);
      if (twin && (twins.length === 1 || focused.id)) twin.focus({ preventScroll: true });
    }
    htmx.process(fresh);
    htmx.trigger(fresh, "htmx:load", { elt: fresh });
  }

  async function refresh() {
    const regions = [...due].map((id) => document.getElementById(id));
    const ready = regions.filter((region) => region && !isInUse(region));
    if (isRefreshing || document.hidden || !ready.length) return;
    isRefreshing = true;
    const source = (region) => region.dataset.source ?? location.href;
    const address = source(ready[0]);
    const batch = ready.filter((region) => source(region) === address);
    batch.forEach((region) => due.delete(region.id));
    try {
      const response = await fetch(address, { headers: { "X-Live": "1" } });
      if (response.status === 401 && !document.querySelector("[data-edited]")) location.reload();
      if (response.status >= 500) throw new Error(response.statusText);
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      sayOnline();
      for (const region of batch) {
        const fresh = page.getElementById(region.id);
        if (!region.isConnected || isInUse(region) || source(region) !== address) due.add(region.id);
        else if (fresh) replace(region, fresh);
      }
    } catch {
      batch.forEach((region) => due.add(region.id));
      sayOffline();
      await new Promise((resume) => setTimeout(resume, 3000));
    } finally {
      isRefreshing = false;
    }
  }

  function hear(topics) {
    for (const region of all("[data-live]")) {
      const wanted = region.dataset.live.split(" ");
      const isMeant = topics.includes("story") || wanted.some((each) => topics.includes(each));
      if (isMeant) due.add(region.id);
    }
    refresh();
  }

  // A browser allows a site six connections, so a tab that is out of sight gives its own up.
  let stream = null;
  function listen() {
    const isWanted = !document.hidden && body.dataset.changes && document.querySelector("[data-live]");
    if (stream && (!isWanted || stream.readyState === EventSource.CLOSED)) {
      stream.close();
      stream = null;
    }
    if (isWanted && !stream) {
      stream = new EventSource(body.dataset.changes);
      stream.onopen = () => hear(["story"]); // Anything may have happened meanwhile.
      stream.onmessage = (event) => hear(event.data.split(" "));
    }
  }

  let seconds = 0;
  setInterval(() => {
    seconds += 1;
    for (const region of all("[data-poll]")) {
      if (seconds % Number(region.dataset.poll) === 0) due.add(region.id);
    }
    if (seconds % 5 === 0) listen();
    refresh();
  }, 1000);

  for (const region of all("[data-live], [data-poll]")) served.set(region, region.outerHTML);
  document.addEventListener("visibilitychange", listen);
  document.addEventListener("htmx:load", (event) => localise(event.target));
  localise(document);
  listen();
})();
