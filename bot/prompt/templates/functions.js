// What templates call to read and change variables, and to read the chat.

const SCOPES = ["global", "local", "message", "cache", "initial"];
const FLAGS = ["n", "nx", "xx", "nxs", "xxs"];
const MOST_WRITES = 1000;
const passing = []; // Paths and values with the scope `cache`, which last for this prompt only.
const injected = new Map();
let writes = [];

function useVariables(variables, log) {
  globalThis.variables = variables;
  for (const [path, value] of passing) _.set(variables, path, value);
  writes = log;
}

// An option may be given by its value alone, as in `setvar("seen", true, "nx")`.
function optionsOf(given) {
  if (typeof given !== "string") return _.isObject(given) ? given : {};
  if (SCOPES.includes(given)) return { scope: given };
  return FLAGS.includes(given) ? { flags: given } : { results: given };
}

function pathOf(key, { index }) {
  return [..._.toPath(key), ...(_.isNil(index) ? [] : [String(index)])];
}

function keep(path, scope) {
  const value = _.cloneDeep(_.get(variables, path));
  if (scope === "cache") return passing.push([path, value]);
  const earlier = writes.findIndex((write) => _.isEqual(write.path, path));
  if (earlier >= 0) writes.splice(earlier, 1);
  if (writes.length < MOST_WRITES) writes.push({ path, value, is_global: scope === "global" });
}

function getvar(key, given) {
  const options = optionsOf(given);
  const path = pathOf(key, options);
  return path.length ? _.get(variables, path, options.defaults) : variables;
}

function setvar(key, value, given) {
  const options = optionsOf(given);
  const path = pathOf(key, options);
  const old = _.get(variables, path);
  const { flags = "n", results } = options;
  if (flags.startsWith(old === undefined ? "xx" : "nx")) return undefined;
  const next = options.merge && _.isObject(old) ? _.merge(_.cloneDeep(old), value) : value;
  _.set(variables, path, next);
  keep(path, options.scope);
  return results === "old" ? old : results === "fullcache" ? variables : next;
}

function incvar(key, amount = 1, given = {}) {
  const options = optionsOf(given);
  const sum = Number(getvar(key, { defaults: 0, ...options })) + Number(amount);
  const value = _.clamp(sum, options.min ?? -Infinity, options.max ?? Infinity);
  return setvar(key, value, { scope: options.outscope, ...options });
}

function decvar(key, amount = 1, given = {}) {
  return incvar(key, -amount, given);
}

function delvar(key, index, given) {
  const hasIndex = !_.isObject(index);
  const path = pathOf(key, hasIndex ? { index } : {});
  if (!_.has(variables, path)) return;
  const holder = path.length > 1 ? _.get(variables, path.slice(0, -1)) : variables;
  if (Array.isArray(holder)) holder.splice(path.at(-1), 1);
  else delete holder[path.at(-1)];
  keep(path.length > 1 ? path.slice(0, -1) : path, optionsOf(hasIndex ? given : index).scope);
}

function insvar(key, value, index, given) {
  const old = getvar(key) ?? [];
  if (_.isPlainObject(old)) return setvar(key, { ...old, [index]: value }, given);
  const at = index ?? old.length;
  const next = Array.isArray(old)
    ? old.toSpliced(at, 0, value)
    : `${String(old).slice(0, at)}${value}${String(old).slice(at)}`;
  return setvar(key, next, given);
}

// `setLocalVar`, `getGlobalVar` and the like.
function scopedFunctions() {
  const verbs = { get: [getvar, 1], set: [setvar, 2], inc: [incvar, 2], dec: [decvar, 2] };
  const named = {};
  for (const [verb, [use, place]] of Object.entries(verbs)) {
    for (const scope of ["local", "global", "message"]) {
      named[`${verb}${_.capitalize(scope)}Var`] = (...given) =>
        use(...[given[0], given[1]].slice(0, place), { ...optionsOf(given[place]), scope });
    }
  }
  return named;
}

// Messages are numbered from the story's start, though only the newest are here.
function messagesBetween(start, end, role) {
  const isWanted = (message) => !role || role === "any" || message.role === role;
  const missing = Math.max(setting.constants.lastMessageId + 1 - setting.messages.length, 0);
  const place = (number) => (number >= 0 ? Math.max(number - missing, 0) : (number ?? undefined));
  return setting.messages
    .filter(isWanted)
    .slice(place(start), place(end ?? undefined))
    .map((message) => message.text);
}

function getChatMessages(first, second, role) {
  if (typeof second === "number") return messagesBetween(first, second, role);
  return messagesBetween(-Math.abs(first ?? Infinity), undefined, second ?? role);
}

function matchChatMessages(patterns, { start = -2, end, role, and = false } = {}) {
  const texts = messagesBetween(start, end, role);
  const isIn = (text, pattern) =>
    pattern instanceof RegExp ? text.search(pattern) >= 0 : text.includes(pattern);
  const isFound = (pattern) => texts.some((text) => isIn(text, pattern));
  return and ? _.castArray(patterns).every(isFound) : _.castArray(patterns).some(isFound);
}

// Chance follows the turn's seed, as that of macros does. This is the generator Mulberry32.
let state = setting.seed;
Math.random = () => {
  state = (state + 0x6d2b79f5) | 0;
  let mixed = Math.imul(state ^ (state >>> 15), state | 1);
  mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
  return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
};

const unheard = new Proxy({}, { get: () => _.noop }); // Authors leave their debugging in.
const reading = {
  getLastMessageId: () => setting.constants.lastMessageId,
  getVariables: () => _.cloneDeep(variables),
  getAllVariables: () => _.cloneDeep(variables),
};
const functions = {
  getvar,
  setvar,
  incvar,
  decvar,
  delvar,
  insvar,
  ...scopedFunctions(),
  getChatMessages,
  getChatMessage: (number, role) => messagesBetween(number, number + 1 || undefined, role)[0] ?? "",
  matchChatMessages,
  define(name, value, merge = false) {
    const old = _.get(globalThis, name);
    const next = typeof value === "function" ? value.bind(globalThis) : value;
    _.set(globalThis, name, merge && _.isObject(old) ? _.merge(old, next) : next);
  },
  injectPrompt(key, text, order = 100) {
    injected.set(key, [...(injected.get(key) ?? []), { text, order }]);
  },
  getPromptsInjected: (key) => _.map(_.sortBy(injected.get(key), "order"), "text").join("\n"),
  hasPromptsInjected: (key) => injected.has(key),
  structuredClone: _.cloneDeep,
  ...reading,
  TavernHelper: reading,
  console: unheard,
  toastr: unheard,
  alert: _.noop,
};
