// Shows one cell, or one case on every target, over whichever view is open.

const PURPOSE = "The mistake that this case looks for, in any target";
const closeDialog = () => go(addressWith({ case: "", on: "" }));
const block = (text) => text && element("pre", {}, text);
const linkTo = (state, words) => element("a", { href: addressWith(state, new URLSearchParams()) }, words);
let drawnDialog;

function rerunCommand(command) {
  const text = block(command), status = element("span", { role: "status" });
  const onclick = async () => {
    try {
      await navigator.clipboard.writeText(command);
      status.textContent = " Copied.";
    } catch {
      // A page that is served over plain HTTP has no clipboard.
      getSelection().selectAllChildren(text);
      status.textContent = document.execCommand("copy") ? " Copied." : " Press Ctrl+C to copy it.";
    }
  };
  return element("div", {}, text, element("button", { type: "button", onclick }, "Copy the command"), status);
}

// A fact is a term and its value, and one without a value is left out.
const factList = (facts) => element("dl", {}, ...facts
  .filter(([, value]) => value)
  .flatMap(([term, value]) => [element("dt", {}, term), element("dd", {}, value)]));

function callFacts({ title, call, expected, actual }) {
  const facts = factList([
    ["Its arguments", block(call)],
    ["What the contract asks for", block(expected)],
    ["What the target gave", block(actual)],
  ]);
  return title ? element("div", { className: "call" }, element("h3", {}, title), facts) : facts;
}

function cellFacts(row, target) {
  const cell = row.cells[target.column], deviation = deviations.get(cell.deviation), calls = cell.calls ?? [];
  const cause = deviation && linkTo({ view: "target", name: target.name, open: deviation.cause }, deviation.title);
  return [
    factList([
      ["Verdict", element("p", {}, signOf(cell.label), ` ${verdictOf(cell)}. ${verdicts.get(cell.label).meaning}`)],
      ["The call", block(row.call)],
      [breaksAPromise(cell) ? "What is wrong" : "Why", block(cell.detail)],
      ["The known fault", deviation && element("p", {}, cause, `. ${deviation.reason}`)],
      ["How the call was adapted", cell.adapted],
      [`How ${row.operation} is read`, row.operation !== "one_hot" && calls.length > 0 && implied],
    ]),
    ...calls.map(callFacts),
    factList([
      [PURPOSE, breaksAPromise(cell) && row.about],
      ["To run it again", target.arguments && rerunCommand(`onehot-suite run --target ${target.arguments} ${row.arguments}`)],
      ["See also", element("p", {},
        element("a", { href: addressWith({ on: "" }) }, "This case on every target"), ", and ",
        linkTo({ view: "target", name: target.name }, `all about ${target.label}`), ".")],
    ]),
  ];
}

function caseFacts(row) {
  const answers = new Map();
  for (const target of targets) {
    const { label, answer } = row.cells[target.column];
    const heading = answer ? `Gave: ${answer}` : label === "unsupported" ? "Cannot take this call" : "Not run";
    const link = element("a", { className: "chip", href: addressWith({ on: target.name }) },
      signOf(label), ` ${target.label}`, element("span", { className: "unseen" }, `: ${label}`));
    answers.set(heading, [...(answers.get(heading) ?? []), link, " "]);
  }
  const rank = ([heading, links]) => (heading.startsWith("Gave") ? -links.length : 0);
  const groups = [...answers].sort((a, b) => rank(a) - rank(b));
  return [factList([
    ["The call", block(row.call)],
    [PURPOSE, row.about],
    ...groups.map(([heading, links]) => [heading, element("p", {}, ...links)]),
  ])];
}

function drawDialog(address) {
  const dialog = byId("cell");
  const row = cases.find(({ id }) => id === address.get("case"));
  const target = targets.find(({ name }) => name === address.get("on"));
  if (!row) return dialog.close();
  if (dialog.open && drawnDialog === String(address)) return;
  drawnDialog = String(address);

  byId("cell-title").textContent = `${row.id} on ${target?.label ?? "every target"}`;
  dialog.replaceChildren(dialog.querySelector(".top"), ...(target ? cellFacts(row, target) : caseFacts(row)));
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
  byId("close").focus();
}

function watchDialog() {
  const dialog = byId("cell");
  const isOutside = ({ target, clientX: x, clientY: y }) => {
    const { left, right, top, bottom } = dialog.getBoundingClientRect();
    return target === dialog && (x < left || x > right || y < top || y > bottom);
  };
  // A drag that selects text may end outside, so the press must have begun there too.
  let pressedOutside = false;
  dialog.addEventListener("pointerdown", (event) => { pressedOutside = isOutside(event); });
  dialog.addEventListener("click", (event) => pressedOutside && isOutside(event) && closeDialog());
  dialog.addEventListener("close", () => !dialog.open && addressNow().has("case") && closeDialog());
  byId("close").addEventListener("click", closeDialog);
}
