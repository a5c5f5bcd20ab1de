// The matrix, unpacked from what matrix_data.py wrote. Text reaches the page only as text nodes.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

const verdicts = new Map(data.verdicts.map(([label, sign, meaning]) => [label, { sign, meaning }]));
const deviations = new Map(data.deviations.map(([id, title, reason, cause]) => [id, { title, reason, cause }]));
const targets = data.targets.map(([name, arguments_, isOurs], column) => (
  { name, arguments: arguments_, column, label: isOurs ? `${name} (ours)` : name }
));
const texts = data.texts.map((lines) => lines.map((at) => data.lines[at]).join("\n"));
const cases = data.cases.map(([id, about, call, operation, tags, arguments_, columns, kinds]) => {
  const cells = kinds.map((kind) => {
    const [label, verdict, answer, detail, adapted, deviation, ...rest] = kind.map((at) => texts[at]);
    const calls = [];
    while (rest.length) {
      const [title, call, expected, actual] = rest.splice(0, 4);
      calls.push({ title, call, expected, actual });
    }
    return { label, verdict, answer, detail, adapted, deviation, calls };
  });
  return {
    id, about, call, operation,
    arguments: arguments_,
    words: `${id} ${about} ${call} ${tags}`.toLowerCase(),
    cells: columns.map((kind) => cells[kind] ?? { label: "not run" }),
  };
});

// How the output of any operation but one-hot is shown.
const implied = data.implied.join(" ");

const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const verdictOf = (cell) => (cell.label === "known" ? `known ${cell.verdict}` : cell.label);
const breaksAPromise = (cell) => ["fail", "crash", "timeout"].includes(cell.verdict);

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const signOf = (label) => element("b", { className: label.replace(" ", "-"), ariaHidden: "true" }, verdicts.get(label).sign);
