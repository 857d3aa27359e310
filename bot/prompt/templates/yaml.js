// `YAML.stringify`, with which templates print variables for the model.

const YAML = (() => {
  const MISREAD = /^$|^[\s\-?:,[\]{}#&*!|>'"%@`]|[\s:]$|: | #|^(true|false|null|~)$/i;

  function scalar(value, indent) {
    if (typeof value !== "string") return JSON.stringify(value);
    if (value.includes("\n") && value === value.trim()) {
      return `|-\n${value.replace(/^(?=.)/gm, indent || "  ")}`;
    }
    const needsQuotes = MISREAD.test(value) || value.includes("\n") || !isNaN(Number(value));
    return needsQuotes ? JSON.stringify(value) : value;
  }

  const isBlock = (value) => _.isObject(value) && !_.isEmpty(value);

  // The first line is not indented, since it may follow a dash.
  function written(value, indent) {
    if (!isBlock(value)) return scalar(value, indent);
    const deeper = `${indent}  `;
    const field = ([key, item]) =>
      `${scalar(key, "")}:${isBlock(item) ? `\n${deeper}` : " "}${written(item, deeper)}`;
    const lines = Array.isArray(value)
      ? value.map((item) => `- ${written(item, deeper)}`)
      : Object.entries(value).map(field);
    return lines.join(`\n${indent}`);
  }

  const plain = (value) => JSON.parse(JSON.stringify(value) ?? "null");
  return { stringify: (value) => `${written(plain(value), "")}\n` };
})();
