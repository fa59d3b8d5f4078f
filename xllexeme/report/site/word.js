// One word's page.
"use strict";

const HEATS = ["shift", "change", "apd", "prt", "jsd"];
const FATES = ["gained", "lost", "grown", "shrunk"];

function verdict({ scores, turned, periods }) {
  return [sentence(scores.summary), turned && periods.length > 2 && ` It turned in ${turned}.`];
}

function senseCard(sense, profile) {
  const { scores, periods } = profile;
  const isSure = ["changed", "shifted"].includes(scores.verdict);
  const fate = sense.dismissed ? "dismissed" : isSure && FATES.find((name) => scores[name].includes(sense.sense));
  const shares = [scores.period_a, scores.period_b].map((name) => sense.shares[periods.findIndex((own) => own.period === name)]);
  return tag("section", { class: `card ${colour(profile, sense.sense)}` },
    tag("h3", { dir: "auto" }, `${senseTitle(sense)} `, tag("small", {}, shares.map(percent).join(" → ")), " ", badge(fate)),
    "gloss" in sense && tag("p", { class: "gloss", title: sense.key }, sense.gloss ?? "not in the dictionary"),
    sense.neighbours.length > 0 && tag("p", { dir: "auto" }, tag("small", {}, "Near "), sense.neighbours.join(", ")),
    sense.examples.map(quotation));
}

function scoreTable(scores) {
  const line = (name) => {
    const interval = scores.intervals[name];
    return tag("tr", { title: MEANINGS[name] },
      tag("th", {}, name),
      tag("td", {}, (name === "q" ? chance : score)(scores[name])),
      tag("td", {}, interval ? interval.map(score).join(" to ") : ""));
  };
  return table(["", "score", "95% interval"], Object.keys(MEANINGS).map(line));
}

function periodTable(profile) {
  const line = (own, place) =>
    tag("tr", {},
      tag("th", {}, own.period),
      tag("td", {}, own.n ? `${count(own.n)} of ${count(own.count)}` : count(own.count)),
      tag("td", {}, own.per_million?.toFixed(1) ?? "–"),
      profile.senses.map((sense) => tag("td", {}, sense.per_million[place]?.toFixed(1) ?? "–")),
      tag("td", {}, joined(own.nearest.map(wordLink))));
  return table(["period", "usages", "per million", ...profile.senses.map(senseTitle), "nearest words"], profile.periods.map(line));
}

async function wordView(index, word) {
  const title = tag("h1", { dir: "auto" }, word);
  if (!index.files.has(word)) {
    return [title, tag("p", {}, "This report has no page for the word. The command xllexeme drift shows any word.")];
  }
  const profile = (await load(`words${index.files.get(word)}`)).find((own) => own.word === word);
  const heat = tag("div", {}, heatMap(profile, HEATS[0]));
  const panel = (heading, ...content) => tag("section", {}, tag("h2", {}, heading), content);
  const { flag, reason } = profile.scores;
  return [
    title,
    tag("p", { class: "verdict" }, verdict(profile)),
    flag && tag("p", { class: "caution" }, badge(flag), ` This may not be a change of meaning: ${reason}.`),
    tag("div", { class: "panels" },
      tag("div", {},
        panel("Senses over time", shareBars(profile)),
        panel("Period by period", choice("Score", HEATS, 0, (number) => heat.replaceChildren(heatMap(profile, HEATS[number]))), heat)),
      panel("Map of usages", usageMap(profile))),
    panel("Senses", tag("div", { class: "panels" }, profile.senses.map((sense) => senseCard(sense, profile)))),
    panel("Frequency and nearest words", periodTable(profile)),
    tag("div", { class: "panels" },
      panel("Scores", scoreTable(profile.scores)),
      profile.earliest && panel("Earliest usage in the archive", quotation(profile.earliest))),
  ];
}
