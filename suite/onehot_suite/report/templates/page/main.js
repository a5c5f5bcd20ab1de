// Draws the view that the address names, and writes the reader's choices back to the address.

const SITE = document.title;
const views = [...document.querySelectorAll("[data-view]")];
let shownView;
let typingIn;

const controlsOf = (view) => [...view.querySelectorAll("form [name]")];
const itemsOf = (view) => [...view.querySelectorAll("details[data-key]")];

// The list stands in for an unknown target, and the overview for an unknown view.
function findView(address) {
  const called = (view, name) => views.find(({ dataset }) => dataset.view === view && dataset.name === name);
  const wanted = address.get("view");
  return wanted === "target" ? called(wanted, address.get("name")) ?? called("targets") : called(wanted) ?? called("overview");
}

// Sets the view's controls from the address, and returns what they then hold.
function setControls(view, address) {
  const controls = controlsOf(view);
  for (const control of controls) {
    const value = address.get(control.name) ?? "";
    if (control.value !== value) control.value = value;
    if (control.selectedIndex < 0) control.selectedIndex = control.querySelector("[selected]")?.index ?? 0;
  }
  return Object.fromEntries(controls.map(({ name, value }) => [name, value]));
}

// On a phone, a table's cells show their columns' headings: see base.css.
function labelCells(view) {
  for (const cell of view.querySelectorAll("table:not(.unbroken, #matrix) td:not([colspan], [data-heading])")) {
    const heading = cell.closest("table").tHead?.rows[0].cells[cell.cellIndex];
    if (heading) cell.dataset.heading = heading.textContent;
  }
}

function draw() {
  unknownParts = [];
  const address = addressNow(), view = findView(address);
  const isNew = view !== shownView, isFirst = !shownView;
  shownView = view;
  for (const each of views) each.hidden = each !== view;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.dataset.leadsTo === view.dataset.view.replace(/^target$/, "targets") ? "page" : null;
  }
  const filters = setControls(view, address);
  // A view that draws itself listens for "draw" on its section.
  view.dispatchEvent(new CustomEvent("draw", { detail: filters }));
  filterItems(view, filters);
  labelCells(view);
  for (const item of itemsOf(view)) item.open = address.getAll("open").includes(item.dataset.key);
  unknownParts = findUnknownParts(view, address);

  if (isNew) {
    const heading = view.querySelector("h1");
    document.title = `${heading.textContent} - ${SITE}`;
    if (byId("cell")?.open && !address.has("case")) byId("cell").close();
    heading.tabIndex = -1;
    if (!isFirst) heading.focus({ preventScroll: true });
    scrollTo(0, 0);
    view.querySelector("details[open]")?.scrollIntoView({ block: "nearest" });
  }
  if (targets.length) drawDialog(addressNow());
}

// The reader came by a link, by Back or Forward, or by loading the page.
function arrive() {
  typingIn = undefined;
  changeEntry();
  draw();
  sayUnknownParts();
  if (unknownParts.length) scrollTo(0, 0);
  restorePlace();
}

// A search is one step for Back, however many letters it has.
document.addEventListener("input", ({ target }) => {
  go(addressWith({ [target.name]: target.value, rows: "" }), { replace: typingIn === target });
  typingIn = target.type === "search" ? target : undefined;
});
document.addEventListener("focusout", () => { typingIn = undefined; });
document.addEventListener("submit", (event) => event.preventDefault());
document.addEventListener("click", (event) => {
  const link = event.target.closest("a"), item = event.target.closest("details[data-key] > summary")?.parentElement;
  if (link) {
    const wanted = new URLSearchParams(link.getAttribute("href").match(/^#(.*)/)?.[1]);
    if (!wanted.has("case") || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault(); // A case opens over the view that links to it, which stays as it is.
    go(addressWith({ case: wanted.get("case"), on: wanted.get("on") }));
  } else if (item) {
    event.preventDefault();
    const others = addressNow().getAll("open").filter((key) => key !== item.dataset.key);
    go(addressWith({ open: item.open ? others : [...others, item.dataset.key] }), { replace: true });
  } else if (event.target.matches("[data-clear]")) {
    go(addressWith({ view: shownView.dataset.view }, new URLSearchParams()));
    controlsOf(shownView)[0].focus();
  }
});
addEventListener("popstate", arrive);
if (targets.length) {
  watchMatrix();
  watchDialog();
}
arrive();
