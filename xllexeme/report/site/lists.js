// The ranking, the new senses, and the words that appear or disappear.
"use strict";

const ROWS_AT_ONCE = 100;
const MEANINGS = {
  change: "how far the senses moved, as far as the test bears it out",
  shift: "the distance between the periods, less that within them",
  apd: "the mean distance between the periods' usages; high for any word with many senses",
  prt: "the distance between the periods' mean vectors",
  jsd: "how far the shares of the senses differ, from 0 to 1",
  amd: "the mean distance to the nearest usage of the other period",
  q: "the share of false finds among words that are at least this significant",
};
const KINDS = { "all words": () => true, "no look-alikes": (flag) => !flag, "look-alikes only": (flag) => flag };
// Kept while a word's page is open.
const list = { ranking: 0, kind: 0, search: "", by: "rank", rising: true, shown: ROWS_AT_ONCE };

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function chosenRows(data) {
  const wanted = folded(list.search.trim());
  if (wanted) data.folded ??= data.word.map(folded);
  const keep = Object.values(KINDS)[list.kind];
  const rows = [...data.word.keys()].filter((row) => keep(data.flag[row]) && (!wanted || data.folded[row].includes(wanted)));
  const values = data[list.by];
  const collator = new Intl.Collator();
  const compare = list.by === "word" ? collator.compare : (one, other) => one - other;
  const inexact = (row) => (wanted ? data.folded[row] !== wanted : 0);
  const order = (a, b) => (values[a] === null) - (values[b] === null) || compare(values[a], values[b]) * (list.rising ? 1 : -1);
  return rows.sort((a, b) => inexact(a) - inexact(b) || order(a, b));
}

// A word that is too rare in this pair of periods may still have a page.
function elsewhere(data, index) {
  const wanted = folded(list.search.trim());
  if (!wanted) return "";
  data.ranked ??= new Set(data.word);
  const words = [...index.files.keys()].filter((word) => !data.ranked.has(word) && folded(word).includes(wanted)).slice(0, 20);
  return words.length ? tag("p", { class: "elsewhere" }, "In other periods: ", joined(words.map(wordLink))) : "";
}

function rankingTable(data, redraw) {
  const rows = chosenRows(data);
  const manyPairs = data.period_a.some((a, row) => a !== data.period_a[0] || data.period_b[row] !== data.period_b[0]);
  const head = (name, className = "") => {
    const onclick = () => {
      list.rising = list.by === name ? !list.rising : ["rank", "word", "q"].includes(name);
      list.by = name;
      redraw();
    };
    const sorted = list.by === name && (list.rising ? "ascending" : "descending");
    return tag("th", { class: className, "aria-sort": sorted, title: MEANINGS[name] ?? null }, tag("button", { onclick }, name));
  };
  const line = (row) =>
    tag("tr", {},
      tag("td", { class: "number" }, row + 1),
      tag("td", { class: "word" }, wordLink(data.word[row]), " ", badge(data.flag[row]), manyPairs && tag("small", {}, `${data.period_a[row]} to ${data.period_b[row]}`)),
      tag("td", { class: "number" }, score(data.change[row])),
      ["shift", "apd", "prt"].map((name) => tag("td", { class: "number wide" }, score(data[name][row]))),
      tag("td", { class: "number" }, chance(data.q[row])),
      tag("td", { class: "number wide" }, `${data.n_a[row]} + ${data.n_b[row]}`),
      tag("td", { class: "wide" }, tag("small", {}, data.reason[row])));
  const heads = [head("rank", "number"), head("word"), head("change", "number"), ...["shift", "apd", "prt"].map((name) => head(name, "number wide"))];
  heads.push(head("q", "number"), tag("th", { class: "number wide" }, "usages"), tag("th", { class: "wide" }, "look-alike"));
  const more = () => {
    list.shown += 5 * ROWS_AT_ONCE;
    redraw();
  };
  return [
    tag("p", { class: "note", role: "status" }, `${count(rows.length)} of ${count(data.word.length)} words`),
    table(heads, rows.slice(0, list.shown).map(line), "ranking"),
    rows.length > list.shown ? tag("button", { class: "more", onclick: more }, "Show more") : "",
  ];
}

async function rankingView(index) {
  const results = tag("div");
  const redraw = async () => {
    const data = await load(`ranking${list.ranking}`);
    data.rank ??= [...data.word.keys()];
    results.replaceChildren(notes(data.notes) || "", elsewhere(data, index), ...rankingTable(data, redraw));
  };
  const set = (name) => (value) => {
    Object.assign(list, { [name]: value, shown: ROWS_AT_ONCE });
    redraw();
  };
  await redraw();
  const oninput = (event) => set("search")(event.target.value);
  const controls = [
    tag("input", { type: "search", placeholder: "Find a word", "aria-label": "Find a word", value: list.search, oninput }),
    choice("Compare", index.rankings, list.ranking, set("ranking")),
    choice("Show", Object.keys(KINDS), list.kind, set("kind")),
  ];
  const lead = "A high score is a lead, so read the usages. A look-alike is a shift with a duller cause than meaning.";
  return [tag("h1", {}, "The words that changed most"), tag("p", { class: "note" }, lead), tag("div", { class: "controls" }, controls), results];
}

async function emergingView() {
  const { rows, notes: omissions } = await load("emerging");
  const line = (row) =>
    tag("tr", {},
      tag("td", { class: "word" }, wordLink(row.word), " ", badge(row.kind === "grown" && row.kind), " ", badge(row.flag), tag("small", { dir: "auto" }, senseTitle(row))),
      tag("td", { class: "number wide" }, row.period),
      tag("td", { class: "number wide" }, `${count(row.n_before)} → ${count(row.n)}`),
      tag("td", { class: "number wide" }, percent(row.share)),
      tag("td", { class: "number" }, chance(row.q)),
      tag("td", { dir: "auto" }, tag("small", {}, [row.label, row.reason].filter(Boolean).join("; ")), quotation(row.usage)));
  const heads = ["word", ...["period", "usages", "share"].map((name) => tag("th", { class: "number wide" }, name))];
  heads.push(tag("th", { class: "number" }, "q"), "typical usage");
  const lead = "Senses that a period has and all earlier ones all but lack, or that grew greatly. Usages are counted before the period, and in it.";
  const listed = rows.length ? table(heads, rows.map(line), "emerging") : tag("p", {}, "None.");
  return [tag("h1", {}, "New senses"), tag("p", { class: "note" }, lead), notes(omissions), listed];
}

async function turnoverView() {
  const { rows, pair, notes: omissions } = await load("turnover");
  const ownPeriods = (row) => (row.period_a !== pair[0] || row.period_b !== pair[1]) && tag("small", {}, `${row.period_a} to ${row.period_b}`);
  const line = (row) =>
    tag("tr", {},
      tag("td", { class: "word", dir: "auto" }, row.word, " ", badge(row.flag), ownPeriods(row)),
      [row.count_a, row.count_b].map((value) => tag("td", { class: "number" }, count(value))),
      tag("td", { class: "number wide" }, count(row.units)),
      tag("td", { class: "wide" }, row.earliest && quotation(row.earliest)));
  const section = (trend, title) => {
    const own = rows.filter((row) => row.trend === trend);
    if (!own.length) return [tag("h2", {}, title), tag("p", {}, "None.")];
    const heads = pair.map((name) => tag("th", { class: "number" }, name));
    heads.push(tag("th", { class: "number wide" }, "documents"), tag("th", { class: "wide" }, "earliest usage"));
    const listed = table(["word", ...heads], own.map(line));
    return tag("details", { open: trend === "appears" }, tag("summary", {}, `${title} (${count(own.length)})`), listed);
  };
  const lead = "These have no score, because one period holds too few usages to compare.";
  return [tag("h1", {}, "Appear and disappear"), tag("p", { class: "note" }, lead), notes(omissions), section("disappears", "Words that disappear"), section("appears", "Words that appear")];
}
