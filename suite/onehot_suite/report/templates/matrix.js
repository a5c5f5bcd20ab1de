// The case-by-target matrix. Text reaches the page only through textContent.
"use strict";

const PAGE = 100;
const NOT_RUN = "not run";
const SIGNS = {
  pass: "✓", known: "!", fail: "✗", crash: "C", timeout: "T",
  unsupported: "–", undefined: "?", [NOT_RUN]: "·",
};

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const targets = data.targets.map(([name, quoted], column) => ({ name, quoted, column }));
const cases = data.cases.map(([id, about, call, tags, rerun, columns, kinds]) => ({
  id, about, call, rerun,
  words: `${id} ${about} ${tags}`.toLowerCase(),
  cells: columns.map((kind) => {
    const [label, expected, actual, detail, adapted, deviation] =
      kind < 0 ? [NOT_RUN] : kinds[kind].map((text) => data.texts[text]);
    return { label, expected, actual, detail, adapted, deviation };
  }),
}));
let shown = PAGE;

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const classOf = (label) => label.replace(" ", "-");

function openCell(row, target) {
  const cell = row.cells[target.column];
  const facts = {
    "verdict": cell.deviation ? `${cell.label}: ${cell.deviation}` : cell.label,
    "the fault that this case exposes": row.about,
    "input": row.call,
    "adapted": cell.adapted,
    "expected": cell.expected,
    "actual": cell.actual,
    "detail": cell.detail,
    "rerun": `onehot-suite run --target ${target.quoted} ${row.rerun}`,
  };
  byId("cell-title").textContent = `${row.id} on ${target.name}`;
  byId("cell").querySelector("dl").replaceChildren(
    ...Object.entries(facts).filter(([, text]) => text).flatMap(([term, text]) => [
      element("dt", {}, term),
      element("dd", {}, element("pre", {}, text)),
    ]),
  );
  byId("cell").showModal();
}

function drawRow(row, columns) {
  const cells = columns.map((target) => {
    const { label } = row.cells[target.column];
    const title = `${target.name}: ${label}`;
    const sign = element("span", { className: classOf(label) }, SIGNS[label]);
    const onclick = () => openCell(row, target);
    return element("td", {}, element("button", { title, ariaLabel: title, onclick }, sign));
  });
  return element("tr", {}, element("th", { scope: "row", title: row.about }, row.id), ...cells);
}

function draw() {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  const [verdict, only] = [byId("verdict").value, byId("target").value];
  const columns = targets.filter((target) => !only || target.name === only);
  const rows = cases.filter((row) =>
    words.every((word) => row.words.includes(word)) &&
    (!verdict || columns.some((target) => row.cells[target.column].label === verdict)));

  const headings = columns.map(({ name }) => element("th", { scope: "col" }, element("span", {}, name)));
  byId("matrix").tHead.replaceChildren(element("tr", {}, element("th"), ...headings));
  byId("matrix").tBodies[0].replaceChildren(...rows.slice(0, shown).map((row) => drawRow(row, columns)));
  byId("count").textContent = `Showing ${Math.min(shown, rows.length)} of ${rows.length} cases.`;
  byId("more").hidden = shown >= rows.length;
}

for (const [label, sign] of Object.entries(SIGNS)) {
  byId("verdict").add(new Option(label, label));
  byId("legend").append(element("span", {}, element("b", { className: classOf(label) }, sign), ` ${label}`));
}
targets.forEach(({ name }) => byId("target").add(new Option(name, name)));
byId("filters").oninput = () => { shown = PAGE; draw(); };
byId("filters").onsubmit = (event) => event.preventDefault();
byId("more").onclick = () => { shown += 5 * PAGE; draw(); };
byId("cell").onclick = (event) => event.target === byId("cell") && byId("cell").close();
for (const link of document.querySelectorAll("[data-case]")) {
  link.onclick = () => {
    byId("filters").reset();
    byId("search").value = link.dataset.case;
    draw();
  };
}
draw();
