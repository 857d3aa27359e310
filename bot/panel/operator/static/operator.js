// Dropping files in, with the upload's progress, and narrowing a list of models.
// Without it, files are chosen and sent as any form's are.
"use strict";

(() => {
  for (const box of document.querySelectorAll("[data-narrows]")) {
    box.hidden = false;
    box.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
    box.addEventListener("input", () => {
      const wanted = box.value.trim().toLowerCase();
      for (const row of document.getElementById(box.dataset.narrows).children) {
        row.hidden = !row.textContent.toLowerCase().includes(wanted);
      }
    });
  }

  const form = document.getElementById("upload");
  if (!form) return;
  const zone = form.querySelector(".op-drop");
  const chooser = form.elements.files;
  const sending = form.querySelector("[data-sending]");
  const refusal = form.querySelector("[data-refusal]");

  function refuse(message) {
    Object.assign(refusal, { textContent: message, hidden: false });
    sending.hidden = true;
    chooser.value = "";
  }

  // Each of `files` is a file and its name, which has its folders if a folder was dropped.
  function send(files) {
    if (!files.length || !sending.hidden) return;
    const bytes = files.reduce((sum, [file]) => sum + file.size, 0);
    if (bytes > Number(form.dataset.mostBytes)) return refuse(form.dataset.tooLarge);
    if (files.length > Number(form.dataset.mostFiles)) return refuse(form.dataset.tooMany);
    const data = new FormData(form);
    data.delete("files");
    for (const [file, name] of files) data.append("files", file, name);

    const request = new XMLHttpRequest(); // `fetch` does not tell how much has been sent.
    request.upload.onprogress = (event) => {
      sending.querySelector("progress").value = event.loaded / event.total;
    };
    request.onerror = () => refuse(form.dataset.broke);
    request.onload = () => {
      if (request.status < 400) return location.assign(form.action);
      const answer = new DOMParser().parseFromString(request.responseText, "text/html");
      refuse(answer.querySelector(".flash p")?.textContent ?? form.dataset.broke);
    };
    request.open("POST", form.action);
    request.setRequestHeader("HX-Request", "true"); // A refusal then comes as its message alone.
    request.send(data);
    refusal.hidden = document.getElementById("report").hidden = true;
    sending.hidden = false;
  }

  async function filesIn(entry) {
    if (entry.isFile) {
      const file = await new Promise((...ends) => entry.file(...ends));
      return [[file, entry.fullPath.slice(1)]];
    }
    const reader = entry.createReader();
    const next = () => new Promise((...ends) => reader.readEntries(...ends));
    const found = [];
    for (let batch = await next(); batch.length; batch = await next()) {
      for (const inner of batch) {
        if (!inner.name.startsWith(".")) found.push(...(await filesIn(inner)));
      }
    }
    return found;
  }

  chooser.classList.add("sr-only"); // Its label is the button, in the page's language.
  zone.querySelector("button").hidden = true;
  chooser.addEventListener("change", () => send([...chooser.files].map((each) => [each, each.name])));

  // The whole page takes a drop, since a browser opens a file that misses its mark.
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    zone.classList.add("is-over");
  });
  document.addEventListener("dragleave", () => zone.classList.remove("is-over"));
  document.addEventListener("drop", async (event) => {
    event.preventDefault();
    zone.classList.remove("is-over");
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    const reads = items.map((item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      return entry?.isDirectory ? filesIn(entry) : [[file, file.name]];
    });
    try {
      send((await Promise.all(reads)).flat());
    } catch {
      refuse(form.dataset.broke);
    }
  });
})();
