// The heat map, the senses' shares and the map of usages.
"use strict";

const COLOURS = 8;
// Ids have gaps, so a sense takes its colour from its place among the word's.
const colour = (profile, id) => `colour${(profile.senses.findIndex((own) => own.sense === id) % COLOURS) + 1}`;

function heatMap(profile, measure) {
  const matrix = profile.matrices[measure];
  const periods = profile.periods.map((own) => own.period);
  const highest = matrix.flat().reduce((most, value) => Math.max(most, value ?? 0), 0.05);
  const roomy = periods.length <= 10;
  const cell = (value, a, b) => {
    const title = `${periods[a]} and ${periods[b]}: ${score(value)}, q ${chance(profile.matrices.q[a][b])}`;
    const node = tag("td", { title, class: value === null ? "none" : "" }, roomy && a !== b && score(value));
    if (value !== null) node.style.setProperty("--heat", Math.max(value, 0) / highest);
    return node;
  };
  const rows = matrix.map((row, a) => tag("tr", {}, tag("th", {}, periods[a]), row.map((value, b) => cell(value, a, b))));
  return table(["", ...periods], rows, roomy ? "heat" : "heat dense");
}

function shareBars(profile) {
  const part = (sense, place) => {
    const share = sense.shares[place];
    const title = `${senseTitle(sense)}: ${percent(share)}`;
    const node = tag("span", { class: colour(profile, sense.sense), title }, share >= 0.18 && `${sense.sense}: ${percent(share)}`);
    node.style.width = `${100 * share}%`;
    return node;
  };
  const bar = (own, place) => (own.n ? profile.senses.map((sense) => part(sense, place)) : tag("small", {}, "too rare"));
  const rows = profile.periods.map((own, place) => [tag("span", {}, own.period), tag("div", { class: "bar" }, bar(own, place))]);
  return tag("div", { class: "shares" }, rows);
}

// One panel a period, all on the same axes.
function usageMap(profile) {
  const caption = tag("div", { class: "picked" }, tag("small", {}, "Near points are alike. Choose a ringed one for its source."));
  const examples = new Map(profile.senses.flatMap((sense) => sense.examples.map((usage) => [usage.point, usage])));
  const point = ([x, y, sense], number) => {
    const usage = examples.get(number);
    const show = () => caption.replaceChildren(quotation(usage));
    const active = usage ? { r: 5.5, tabindex: 0, onclick: show, onfocus: show } : { r: 3 };
    return shape("circle", { cx: x, cy: -y, class: `${colour(profile, sense)}${usage ? " example" : ""}`, ...active });
  };
  const panel = (own, place) => {
    const numbers = [...profile.map.keys()].filter((number) => profile.map[number][3] === place);
    numbers.sort((one, other) => examples.has(one) - examples.has(other));
    const points = numbers.map((number) => point(profile.map[number], number));
    const drawing = shape("svg", { viewBox: "-110 -110 220 220", "aria-label": `Usages of ${own.period}` }, points);
    return own.n > 0 && tag("figure", {}, drawing, tag("figcaption", {}, own.period));
  };
  return [tag("div", { class: "map" }, profile.periods.map(panel)), caption];
}
