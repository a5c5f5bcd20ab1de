// The table of cases by targets. Each row is one stop for the Tab key, and the arrows do the rest.

const FIRST_ROWS = 50;
const MORE_ROWS = 200;
let drawnMatrix;

function hasVerdict(cell, wanted) {
  if (wanted === "broken") return breaksAPromise(cell);
  if (wanted === "unexpected") return breaksAPromise(cell) && cell.label !== "known";
  return !wanted || cell.label === wanted || cell.verdict === wanted;
}

// A word that is a target's name picks its column. So does a part of one, if no case has that word.
function select({ q, target, verdict }) {
  let columns = targets.filter(({ name }) => !target || name === target);
  let rows = cases;
  const named = new Set();
  for (const word of wordsOf(q)) {
    const exact = targets.filter(({ name }) => name.toLowerCase() === word);
    const partial = targets.filter(({ name }) => hasWord(name.toLowerCase(), word));
    const inCases = cases.some((row) => hasWord(row.words, word));
    const meant = exact.length ? exact : inCases ? [] : partial;
    meant.forEach((each) => named.add(each));
    if (!meant.length) rows = rows.filter((row) => hasWord(row.words, word));
  }
  if (named.size) columns = columns.filter((each) => named.has(each));
  rows = rows.filter((row) => columns.some(({ column }) => hasVerdict(row.cells[column], verdict)));
  if (verdict) columns = columns.filter(({ column }) => rows.some((row) => hasVerdict(row.cells[column], verdict)));
  return { rows, columns };
}

function drawRow(row, columns, verdict) {
  const cells = columns.map(({ name, column }) => {
    const cell = row.cells[column];
    const words = `${name}: ${cell.label}${cell.label === "known" ? ` ${cell.verdict}` : ""}`;
    const button = element("button", { type: "button", tabIndex: -1, value: name, title: words }, verdicts.get(cell.label).sign);
    button.ariaLabel = words;
    button.className = hasVerdict(cell, verdict) ? cell.label.replace(" ", "-") : "quiet";
    return element("td", {}, button);
  });
  const name = element("button", { type: "button", title: row.call }, row.id);
  const line = element("tr", {}, element("th", { scope: "row" }, name), ...cells);
  line.dataset.case = row.id;
  return line;
}

function drawMatrix({ target: view, detail: filters }) {
  const limit = Math.max(Number(addressNow().get("rows")) || 0, FIRST_ROWS);
  const wanted = JSON.stringify([filters, limit]);
  if (wanted === drawnMatrix) return; // Or opening a cell would lose the place in the table.
  drawnMatrix = wanted;

  const { rows, columns } = select(filters);
  const shown = rows.slice(0, limit);
  const headings = columns.map(({ name }) => {
    const href = addressWith({ view: "target", name }, new URLSearchParams());
    return element("th", { scope: "col" }, element("a", { href, tabIndex: -1 }, name));
  });
  const matrix = byId("matrix");
  matrix.classList.toggle("few", columns.length <= 2);
  matrix.tHead.replaceChildren(element("tr", {}, element("th", { scope: "col" }, "case"), ...headings));
  matrix.tBodies[0].replaceChildren(...shown.map((row) => drawRow(row, columns, filters.verdict)));
  byId("frame").hidden = !rows.length;
  view.querySelector(".nothing").hidden = rows.length > 0;
  const where = columns.length === 1 ? columns[0].name : `${columns.length} targets`;
  const count = `${rows.length} ${rows.length === 1 ? "case" : "cases"}`;
  byId("count").textContent = rows.length ? `Showing ${shown.length} of ${count}, on ${where}.` : "";
  byId("more").hidden = shown.length === rows.length;
}

// The browser scrolls to the focus, but does not know that the headings stay on top of the cells.
function keepInSight({ target }) {
  const frame = byId("frame"), corner = byId("matrix").tHead.rows[0].cells[0];
  frame.style.scrollPaddingTop = `${corner.offsetHeight + 4}px`;
  frame.style.scrollPaddingLeft = target.closest("td") ? `${corner.offsetWidth + 4}px` : "0";
  if (target.matches(":focus-visible")) target.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function moveFocus(event) {
  const cell = event.target.closest("td, th"), line = cell.parentElement;
  const next = {
    ArrowLeft: cell.previousElementSibling,
    ArrowRight: cell.nextElementSibling,
    ArrowUp: line.previousElementSibling?.cells[cell.cellIndex],
    ArrowDown: line.nextElementSibling?.cells[cell.cellIndex],
    Home: line.firstElementChild,
    End: line.lastElementChild,
  };
  if (!(event.key in next) || event.altKey || event.metaKey) return;
  event.preventDefault();
  next[event.key]?.firstElementChild.focus();
}

function watchMatrix() {
  const body = byId("matrix").tBodies[0];
  body.closest("section").addEventListener("draw", drawMatrix);
  body.addEventListener("focusin", keepInSight);
  body.addEventListener("keydown", moveFocus);
  body.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    if (button) go(addressWith({ case: button.closest("tr").dataset.case, on: button.value }));
  });
  byId("more").addEventListener("click", () => {
    const shown = body.rows.length;
    go(addressWith({ rows: shown + MORE_ROWS }), { replace: true });
    body.rows[shown].querySelector("button").focus();
  });
}
