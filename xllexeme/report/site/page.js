// Building blocks. An archive's text reaches the page only as text nodes and attribute values.
"use strict";

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== null && value !== false) node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

const tag = (name, attributes = {}, ...children) => fill(document.createElement(name), attributes, children);
const shape = (name, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);

const waiting = new Map();
const loaded = new Map();

// Every data file calls this.
function receive(name, text) {
  waiting.get(name)(JSON.parse(text));
}

function load(name) {
  const request = (resolve, reject) => {
    waiting.set(name, resolve);
    const onerror = () => reject(new Error(`xllexeme/${name}.js is missing: keep the report's folder whole.`));
    document.head.append(tag("script", { src: `xllexeme/${name}.js`, onerror }));
  };
  if (!loaded.has(name)) loaded.set(name, new Promise(request));
  return loaded.get(name);
}

const score = (value) => (value === null || value === undefined ? "–" : value.toFixed(3));
const chance = (value) => (value !== null && value < 0.001 ? "<0.001" : score(value));
const count = (value) => value.toLocaleString("en");
const percent = (share) => (share === null ? "–" : `${Math.round(100 * share)}%`);
const joined = (items, gap = ", ") => items.flatMap((item, place) => (place ? [gap, item] : [item]));
const sentence = (clause) => `${clause[0].toUpperCase()}${clause.slice(1).replaceAll("`", "")}.`;
const notes = (clauses) => clauses.length > 0 && tag("p", { class: "note omissions" }, clauses.map(sentence).join(" "));
const badge = (text) => text && tag("span", { class: "flag" }, text);
const senseTitle = ({ sense, name }) => `Sense ${sense}${name ? `, “${name}”` : ""}`;
const wordLink = (word) => tag("a", { href: `#word=${encodeURIComponent(word)}`, dir: "auto" }, word);

function table(heads, rows, className = "") {
  const head = tag("thead", {}, tag("tr", {}, heads.map((cell) => (cell instanceof Node ? cell : tag("th", {}, cell)))));
  return tag("div", { class: "scroll" }, tag("table", { class: className }, head, tag("tbody", {}, rows)));
}

function choice(label, options, chosen, onchoose) {
  const items = options.map((name, value) => tag("option", { value, selected: value === chosen }, name));
  const onchange = (event) => onchoose(Number(event.target.value));
  return tag("label", {}, label, " ", tag("select", { onchange }, items));
}

function quotation(usage) {
  const [left, word, right] = usage.quote ?? [];
  const text = usage.quote && tag("p", { dir: "auto" }, left, tag("mark", {}, word), right);
  return tag("blockquote", {}, text, tag("cite", {}, `${usage.date}, ${usage.document}`));
}
