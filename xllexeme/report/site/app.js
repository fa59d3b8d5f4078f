// Chooses the view by the address.
"use strict";

function aboutView({ about }) {
  const facts = (pairs) => tag("dl", {}, pairs.map(([name, value]) => [tag("dt", {}, name), tag("dd", {}, value)]));
  return [
    tag("h1", {}, "About this report"),
    facts([
      ["archive", `${about.archive}, ${count(about.documents)} documents`],
      ["periods", about.periods.map(([name, documents]) => `${name} (${count(documents)} documents)`).join(", ")],
      ["model", about.models.join(", confirmed by ")],
      ["snapshot", `${about.snapshot}, of ${about.created}`],
      ["quotations", about.quoteWords ? `up to ${about.quoteWords} words on each side` : "left out"],
      ["senses", "found in the model's vectors, and unchecked unless somebody has named them"],
      ["glosses", about.glosses ? `chosen by a model from ${about.glosses}` : "none"],
      ["made by", `xllexeme ${about.version}`],
    ]),
    tag("h2", {}, "Scores"),
    facts(Object.entries(MEANINGS)),
    tag("h2", {}, "Settings"),
    facts(Object.entries(about.settings)),
  ];
}

const VIEWS = new Map([["word", wordView], ["emerging", emergingView], ["turnover", turnoverView], ["about", aboutView]]);
const scrolled = new Map();

async function show() {
  const address = location.hash;
  const [[name, word] = []] = new URLSearchParams(address.slice(1));
  const main = document.querySelector("main");
  try {
    const index = await load("index");
    if (Array.isArray(index.files)) index.files = new Map(index.files);
    const content = await (VIEWS.get(name) ?? rankingView)(index, word);
    if (address !== location.hash) return;
    main.replaceChildren(tag("div", {}, content));
    const { archive, models, snapshot } = index.about;
    document.title = `${word || archive} · Drift report`;
    document.querySelector("footer").textContent = `${archive} · model ${models.join(", ")} · snapshot ${snapshot}`;
  } catch (error) {
    main.replaceChildren(tag("p", { class: "caution" }, error.message));
  }
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.dataset.view === (VIEWS.has(name) ? name : "ranking") ? "page" : null;
  }
  scrollTo(0, scrolled.get(address) ?? 0);
}

history.scrollRestoration = "manual";
addEventListener("hashchange", (event) => {
  scrolled.set(new URL(event.oldURL).hash, scrollY);
  show();
});
show();
