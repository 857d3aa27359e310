// The functions of Lodash that templates use, written on what the language has today.

const _ = (value) => wrapped(value, false);

function wrapped(value, isChained) {
  const method = (name) => (...rest) => {
    if (name === "value") return value;
    const result = _[name](value, ...rest);
    return isChained || _.isObject(result) ? wrapped(result, isChained) : result;
  };
  return new Proxy({}, { get: (target, name) => (name === "then" ? undefined : method(name)) });
}

{
  const STEP = /\[\s*(?:"([^"]*)"|'([^']*)'|([^[\]]*))\s*\]|([^.[\]]+)/g;
  const isObject = (value) => Object(value) === value;
  const isPlainObject = (value) =>
    isObject(value) && [Object.prototype, null].includes(Object.getPrototypeOf(value));
  const isList = (value) => Array.isArray(value) || typeof value === "string";
  const keys = (value) => Object.keys(value ?? {});
  const values = (value) => Object.values(value ?? {});
  const entries = (value) => Object.entries(value ?? {});
  const pairs = (value) => (isList(value) ? [...[...value].entries()] : entries(value));
  const size = (value) => (value instanceof Map || value instanceof Set ? value.size : keys(value).length);

  function toPath(path) {
    if (Array.isArray(path)) return path.map(String);
    return [...String(path ?? "").matchAll(STEP)].map((step) => step.slice(1).join(""));
  }

  // A key that has a dot in it is found as it is, before it is taken for a path.
  const pathIn = (object, path) =>
    !Array.isArray(path) && isObject(object) && path in object ? [path] : toPath(path);

  function get(object, path, otherwise) {
    const steps = pathIn(object, path);
    const found = steps.length ? steps.reduce((at, step) => at?.[step], object) : undefined;
    return found === undefined ? otherwise : found;
  }

  function holderOf(object, path) {
    const steps = pathIn(object, path);
    return [steps.length > 1 ? get(object, steps.slice(0, -1)) : object, steps.at(-1)];
  }

  function has(object, path) {
    const [holder, key] = holderOf(object, path);
    return isObject(holder) && Object.hasOwn(holder, key);
  }

  function unset(object, path) {
    const [holder, key] = holderOf(object, path);
    return !isObject(holder) || delete holder[key];
  }

  function set(object, path, value) {
    const steps = pathIn(object, path);
    if (!isObject(object) || steps.includes("__proto__")) return object;
    steps.reduce((at, step, number) => {
      if (number === steps.length - 1) return (at[step] = value);
      return isObject(at[step]) ? at[step] : (at[step] = /^\d+$/.test(steps[number + 1]) ? [] : {});
    }, object);
    return object;
  }

  function cloneDeep(value) {
    if (Array.isArray(value)) return value.map(cloneDeep);
    return isPlainObject(value) ? mapValues(value, cloneDeep) : value;
  }

  function merge(target, ...sources) {
    for (const [key, value] of sources.flatMap(entries)) {
      if (key === "__proto__" || (value === undefined && key in target)) continue;
      const isNested = isObject(target[key]) && (isPlainObject(value) || Array.isArray(value));
      target[key] = isNested ? merge(target[key], value) : cloneDeep(value);
    }
    return target;
  }

  function isEqual(a, b) {
    if (!isObject(a) || !isObject(b)) return a === b || Object.is(a, b);
    const isAlike = Array.isArray(a) === Array.isArray(b) && size(a) === size(b);
    return isAlike && keys(a).every((key) => key in b && isEqual(a[key], b[key]));
  }

  function isMatch(value, pattern) {
    if (!isPlainObject(pattern)) return isEqual(value, pattern);
    return entries(pattern).every(([key, wanted]) => isMatch(value?.[key], wanted));
  }

  // In place of a function there may be a path, `[path, value]`, or fields to match.
  function iteratee(given) {
    if (typeof given === "function") return given;
    if (given === undefined || given === null) return (value) => value;
    if (Array.isArray(given)) return (value) => isEqual(get(value, given[0]), given[1]);
    return isObject(given) ? (value) => isMatch(value, given) : (value) => get(value, given);
  }

  const onPair = (given, whole) => ([key, value]) => iteratee(given)(value, key, whole);
  const map = (whole, given) => pairs(whole).map(onPair(given, whole));
  const kept = (whole, given) => pairs(whole).filter(onPair(given, whole));
  const filter = (whole, given) => kept(whole, given).map(([, value]) => value);
  const negate = (given) => (...rest) => !iteratee(given)(...rest);
  const mapValues = (whole, given) =>
    Object.fromEntries(entries(whole).map((pair) => [pair[0], onPair(given, whole)(pair)]));
  const groupBy = (whole, given) => ({ ...Object.groupBy(values(whole), (v) => iteratee(given)(v)) });
  const sum = (list) => values(list).reduce((total, value) => total + (value ?? 0), 0);
  const rounded = (round) => (number, digits = 0) =>
    Number(`${round(Number(`${Number(number).toFixed(20)}e${digits}`))}e${-digits}`);

  function forEach(whole, visit) {
    pairs(whole).every(([key, value]) => visit(value, key, whole) !== false);
    return whole;
  }

  function reduce(whole, step, ...start) {
    const rest = pairs(whole);
    const first = start.length ? start[0] : rest.shift()?.[1];
    return rest.reduce((result, [key, value]) => step(result, value, key, whole), first);
  }

  function transform(whole, step, result = Array.isArray(whole) ? [] : {}) {
    forEach(whole, (value, key) => step(result, value, key, whole));
    return result;
  }

  function orderBy(whole, by, orders) {
    const [reads, directions] = [[by].flat().map(iteratee), [orders].flat()];
    return values(whole).sort((a, b) => {
      const signs = reads.map((read, number) => {
        const [x, y] = [read(a), read(b)];
        const sign = _.isNil(x) - _.isNil(y) || (x > y ? 1 : x < y ? -1 : 0);
        return directions[number] === "desc" ? -sign : sign;
      });
      return signs.find(Boolean) ?? 0;
    });
  }

  function uniqBy(list, given) {
    const seen = new Set();
    return values(list).filter((value) => seen.size < seen.add(iteratee(given)(value)).size);
  }

  function range(start, end, step) {
    if (end === undefined) [start, end] = [0, start];
    step ??= start < end ? 1 : -1;
    const length = Math.max(Math.ceil((end - start) / (step || 1)), 0);
    return Array.from({ length }, (nothing, number) => start + number * step);
  }

  function random(...given) {
    const numbers = given.filter((each) => typeof each !== "boolean").map(Number);
    const bounds = numbers.length > 1 ? numbers : [0, numbers[0] ?? 1];
    const [low, high] = [Math.min(...bounds), Math.max(...bounds)];
    const isWhole = !given.includes(true) && bounds.every(Number.isInteger);
    return low + (isWhole ? Math.floor(Math.random() * (high - low + 1)) : Math.random() * (high - low));
  }

  function inRange(number, start, end = 0) {
    return number >= Math.min(start, end) && number < Math.max(start, end);
  }

  function pick(object, ...paths) {
    const present = paths.flat().filter((path) => has(object, path));
    return present.reduce((picked, path) => set(picked, pathIn(object, path), get(object, path)), {});
  }

  function omit(object, ...paths) {
    const copy = cloneDeep({ ...object });
    for (const path of paths.flat()) unset(copy, path);
    return copy;
  }

  const shuffle = (whole) => map(orderBy(map(whole, (value) => [Math.random(), value]), 0), 1);
  const text = (value) => String(value ?? "");
  const having = (list, given) => filter(list, (value) => !_.isNil(iteratee(given)(value)));
  const maxBy = (list, given) => orderBy(having(list, given), [given], "desc")[0];
  const minBy = (list, given) => orderBy(having(list, given), [given])[0];

  function trim(value, letters) {
    if (typeof letters !== "string") return text(value).trim();
    const [all, isKept] = [[...text(value)], (letter) => !letters.includes(letter)];
    return all.slice(all.findIndex(isKept), all.findLastIndex(isKept) + 1).join("");
  }

  Object.assign(_, {
    toPath, get, set, has, unset, cloneDeep, merge, isEqual, isMatch, isObject, isPlainObject,
    keys, values, entries, size, map, filter, mapValues, groupBy, forEach, reduce, transform,
    orderBy, uniqBy, range, random, inRange, pick, omit, shuffle, sum, maxBy, minBy, negate,
    each: forEach,
    forOwn: forEach,
    forIn: forEach,
    toPairs: entries,
    toArray: values,
    toString: text,
    toNumber: Number,
    assign: Object.assign,
    isArray: Array.isArray,
    isFinite: Number.isFinite,
    isInteger: Number.isInteger,
    isNaN: Number.isNaN,
    round: rounded(Math.round),
    floor: rounded(Math.floor),
    ceil: rounded(Math.ceil),
    chain: (value) => wrapped(value, true),
    noop: () => {},
    identity: (value) => value,
    isNil: (value) => value === undefined || value === null,
    isNull: (value) => value === null,
    isUndefined: (value) => value === undefined,
    isString: (value) => typeof value === "string",
    isNumber: (value) => typeof value === "number",
    isBoolean: (value) => typeof value === "boolean",
    isFunction: (value) => typeof value === "function",
    isObjectLike: (value) => typeof value === "object" && value !== null,
    isEmpty: (value) => size(value) === 0,
    defaultTo: (value, otherwise) => (_.isNil(value) || Number.isNaN(value) ? otherwise : value),
    castArray: (value) => (Array.isArray(value) ? value : [value]),
    toInteger: (value) => Math.trunc(Number(value)) || 0,
    clone: (value) => (Array.isArray(value) ? [...value] : isObject(value) ? { ...value } : value),
    defaults: (object, ...sources) =>
      transform(sources.flatMap(entries), (into, [key, value]) => {
        if (into[key] === undefined) into[key] = value;
      }, object),
    update: (object, path, change) => set(object, path, change(get(object, path))),
    fromPairs: (list) => Object.fromEntries(list ?? []),
    mapKeys: (whole, given) => _.fromPairs(entries(whole).map((p) => [onPair(given, whole)(p), p[1]])),
    pickBy: (whole, given) => Object.fromEntries(kept(whole, given)),
    omitBy: (whole, given) => Object.fromEntries(kept(whole, negate(given))),
    keyBy: (whole, given) => mapValues(groupBy(whole, given), (group) => group.at(-1)),
    countBy: (whole, given) => mapValues(groupBy(whole, given), "length"),
    reject: (whole, given) => filter(whole, negate(given)),
    partition: (whole, given) => [filter(whole, given), _.reject(whole, given)],
    find: (whole, given) => pairs(whole).find(onPair(given, whole))?.[1],
    findLast: (whole, given) => pairs(whole).findLast(onPair(given, whole))?.[1],
    findKey: (whole, given) => entries(whole).find(onPair(given, whole))?.[0],
    findIndex: (list, given) => pairs(list).findIndex(onPair(given, list)),
    some: (whole, given) => pairs(whole).some(onPair(given, whole)),
    every: (whole, given) => pairs(whole).every(onPair(given, whole)),
    includes: (whole, value) => (isList(whole) ? whole : values(whole)).includes(value),
    flatMap: (whole, given) => map(whole, given).flat(),
    sortBy: (whole, ...by) => orderBy(whole, by.length ? by.flat() : undefined),
    sample: (whole) => values(whole)[random(0, Math.max(size(whole) - 1, 0))],
    sampleSize: (whole, count = 1) => shuffle(whole).slice(0, count),
    times: (count, given) => range(Math.max(count, 0)).map((number) => iteratee(given)(number)),
    head: (list) => list?.[0],
    first: (list) => list?.[0],
    last: (list) => list?.at(-1),
    nth: (list, place = 0) => list?.at(place),
    take: (list, count = 1) => values(list).slice(0, Math.max(count, 0)),
    takeRight: (list, count = 1) => (count > 0 ? values(list).slice(-count) : []),
    drop: (list, count = 1) => values(list).slice(Math.max(count, 0)),
    slice: (list, start, end) => values(list).slice(start, end),
    chunk: (list, each = 1) => range(0, size(list), each).map((at) => list.slice(at, at + each)),
    concat: (...lists) => lists.flat(),
    compact: (list) => values(list).filter(Boolean),
    flatten: (list) => values(list).flat(),
    flattenDeep: (list) => values(list).flat(Infinity),
    reverse: (list) => list?.reverse(),
    uniq: (list) => uniqBy(list),
    union: (...lists) => uniqBy(lists.flatMap(values)),
    without: (list, ...others) => values(list).filter((value) => !others.includes(value)),
    difference: (list, ...others) => _.without(list, ...others.flat()),
    intersection: (list, ...others) => uniqBy(list).filter((v) => others.every((o) => _.includes(o, v))),
    zipObject: (names, list) => _.fromPairs(map(names, (name, place) => [name, list?.[place]])),
    join: (list, between = ",") => values(list).join(between),
    sumBy: (list, given) => sum(map(list, given)),
    mean: (list) => sum(list) / size(list),
    max: (list) => maxBy(list),
    min: (list) => minBy(list),
    clamp: (number, ...bounds) =>
      Math.max(Math.min(number, bounds.at(-1)), bounds.length > 1 ? bounds[0] : -Infinity),
    trim,
    split: (value, between, most) => text(value).split(between, most),
    repeat: (value, count = 1) => text(value).repeat(Math.max(count, 0)),
    padStart: (value, length, filler) => text(value).padStart(length, filler),
    padEnd: (value, length, filler) => text(value).padEnd(length, filler),
    startsWith: (value, start) => text(value).startsWith(start),
    endsWith: (value, end) => text(value).endsWith(end),
    toLower: (value) => text(value).toLowerCase(),
    toUpper: (value) => text(value).toUpperCase(),
    capitalize: (value) => _.toUpper(text(value)[0]) + _.toLower(text(value).slice(1)),
    escapeRegExp: (value) => text(value).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"),
  });
}
