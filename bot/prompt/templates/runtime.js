// Running templates for the bot, which calls `__host`. The engine cannot call the bot, so a template
// that needs another entry waits on a promise, and the bot finds its request in the next report.

const AsyncFunction = (async () => {}).constructor;
const { stringify } = JSON;
let current; // The template that the bot is waiting for.

function ask(request) {
  return new Promise((resolve) => current.waiting.push({ request, resolve }));
}

async function render({ script, shares, book }, locals) {
  const pieces = [];
  let length = 0;
  function write(...values) {
    for (const value of values) {
      if (value === undefined || value === null) continue;
      // Authors forget to await `getwi`, and cannot within a callback.
      const piece = value instanceof Promise ? value : String(value);
      length += piece.length || 1;
      if (length > mostOutput) throw new RangeError("wrote too much");
      pieces.push(piece);
    }
  }
  const body = `with (__own) with (__locals) {${script}\n;__share((name) => eval(name))}`;
  const own = { print: write, ...loreFunctions(book) };
  current.print ??= write;
  const run = new AsyncFunction("__write", "__share", "__own", "__locals", body);
  await run.call(globalThis, write, (read) => share(shares, read), own, locals ?? {});
  return (await Promise.all(pieces)).join("");
}

// Authors write as if the whole prompt were one template, so later ones see what this one declared.
function share(names, read) {
  for (const name of names) {
    try {
      if (!reserved.has(name) && read(name) !== undefined) globalThis[name] = read(name);
    } catch {
      // It was declared within a block, or was only a word in a comment.
    }
  }
}

function loreFunctions(ownBook) {
  // Both take `(title, extra)` or `(book, title, extra)`.
  async function find(kind, given) {
    const hasBook = typeof given[1] === "string" || given[1] instanceof RegExp;
    const [book, wanted, extra] = hasBook ? given : [null, ...given];
    const titles = wanted instanceof RegExp && (await ask({ kind: "titles" }));
    const title = titles ? titles.find((each) => each.match(wanted)) : wanted;
    const names = { book: String(book || ownBook), title: String(title ?? "") };
    return [await ask({ kind, ...names, force: extra === true }), extra];
  }
  async function getwi(...given) {
    const [entry, locals] = await find("read", given);
    return entry ? (entry.text ?? render(entry, locals)) : "";
  }
  async function activewi(...given) {
    return (await find("activate", given))[0];
  }
  return { getwi, getWorldInfo: getwi, activewi, activateWorldInfo: activewi };
}

// Text that is cut within a character would not be valid JSON for the bot.
const wellFormed = (key, value) => (typeof value === "string" ? value.toWellFormed() : value);

const host = {
  start(job) {
    const run = (current = { waiting: [], asked: [], writes: [] });
    useVariables(job.variables, run.writes);
    render(job).then(
      (text) => (run.text = text),
      // With no memory left, the engine cannot even make an error, and throws null.
      (error) => (run.error = error === null ? "out of memory" : String(error) || "Error"),
    );
  },
  resume(answers) {
    current.asked.forEach(({ resolve }, number) => resolve(answers[number]));
  },
  report() {
    const { error, writes } = current;
    current.asked = current.waiting.splice(0);
    const requests = current.asked.map(({ request }) => request);
    const hasEnded = current.text !== undefined && !requests.length;
    return stringify(hasEnded ? { text: current.text, writes } : { error, requests }, wellFormed);
  },
};

Object.assign(globalThis, setting.constants, functions, loreFunctions(""), { _, YAML });
globalThis.print = (...values) => current.print(...values);
Object.defineProperty(globalThis, "__host", { value: Object.freeze(host) });
const reserved = new Set([...Object.getOwnPropertyNames(globalThis), "variables"]);
