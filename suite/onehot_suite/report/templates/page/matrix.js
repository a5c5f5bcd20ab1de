// The table of cases by targets. Each row is one stop for the Tab key, and the arrows do the rest.

const FIRST_ROWS = 50;
const MORE_ROWS = 200;
let drawnMatrix;

// A verdict means what the legend says, so a known failure is "known" and not "fail".
function hasVerdict(cell, wanted) {
  if (wanted === "broken") return breaksAPromise(cell);
  if (wanted === "unexpected") return breaksAPromise(cell) && cell.label !== "known";
  return !wanted || wanted === cell.label || wanted === verdictOf(cell);
}

// The targets that the search names pick the columns, and its other words pick the rows.
function select({ q, target, verdict }) {
  const isAnId = cases.some(({ id }) => id === q);
  const { names, words } = isAnId ? { names: [], words: wordsOf(q) } : readQuery(q, cases.map((row) => row.words));
  const named = names.length ? names.flatMap((name) => targets.filter((each) => each.name === name)) : targets;
  let columns = named.filter(({ name }) => !target || name === target);
  const rows = cases.filter((row) =>
    words.every((word) => hasWord(row.words, word)) && columns.some(({ column }) => hasVerdict(row.cells[column], verdict)));
  if (verdict) columns = columns.filter(({ column }) => rows.some((row) => hasVerdict(row.cells[column], verdict)));
  return { rows, columns };
}

function drawRow(row, columns, verdict) {
  const cells = columns.map(({ name, label, column }) => {
    const cell = row.cells[column];
    const words = `${label}: ${verdictOf(cell)}`;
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
  const limit = Math.max(Number(addressNow().get("rows")) || 0, FIRST_ROWS), chosen = JSON.stringify(filters);
  if (chosen !== drawnMatrix?.chosen) byId("frame").scrollTo(0, 0);
  else if (limit === drawnMatrix.limit) return countHiddenColumns(); // A cell that is drawn anew loses the focus.
  drawnMatrix = { chosen, limit };

  const { rows, columns } = select(filters);
  const shown = rows.slice(0, limit);
  const headings = columns.map(({ name, label }) => {
    const href = addressWith({ view: "target", name }, new URLSearchParams());
    const { about } = targetViews.get(name);
    return element("th", { scope: "col" }, element("a", { href, tabIndex: -1, title: about }, label));
  });
  const matrix = byId("matrix");
  matrix.classList.toggle("few", columns.length <= 2);
  matrix.tHead.replaceChildren(element("tr", {}, element("th", { scope: "col" }, "case"), ...headings));
  matrix.tBodies[0].replaceChildren(...shown.map((row) => drawRow(row, columns, filters.verdict)));
  byId("frame").hidden = !rows.length;
  view.querySelector(".nothing").hidden = rows.length > 0;
  const where = columns.length === 1 ? columns[0].label : `${columns.length} targets`;
  byId("count").textContent = rows.length ? `Showing ${shown.length} of ${counted(rows.length, "case")}, on ${where}.` : "";
  byId("more").hidden = shown.length === rows.length;
  countHiddenColumns();
}

// The part of the frame in which columns are seen, as the cases' names stay on top of the rest.
function columnsInSight() {
  const frame = byId("frame"), corner = byId("matrix").tHead.rows[0].cells[0];
  return { from: corner.getBoundingClientRect().right, to: frame.getBoundingClientRect().left + frame.clientWidth };
}

function countHiddenColumns() {
  const { from, to } = columnsInSight();
  const boxes = [...byId("matrix").querySelectorAll("thead th + th")].map((heading) => heading.getBoundingClientRect());
  const counts = { earlier: boxes.filter(({ left }) => left < from - 2).length, later: boxes.filter(({ right }) => right > to + 2).length };
  byId("sideways").hidden = !counts.earlier && !counts.later;
  for (const [id, count] of Object.entries(counts)) {
    byId(id).ariaDisabled = !count;
    byId(id).querySelector("span").textContent = counted(count, "more target");
  }
}

// A column that was cut off at the edge is whole afterwards.
function scrollColumns(direction) {
  const { from, to } = columnsInSight(), width = byId("matrix").querySelector("thead th + th").offsetWidth;
  byId("frame").scrollBy(direction * Math.max(to - from - width, width), 0);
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
    body.rows[shown].querySelector("button").focus(); // It is where the button was.
  });
  byId("earlier").addEventListener("click", () => scrollColumns(-1));
  byId("later").addEventListener("click", () => scrollColumns(1));
  byId("frame").addEventListener("scroll", countHiddenColumns);
  addEventListener("resize", () => drawnMatrix && countHiddenColumns());
}
