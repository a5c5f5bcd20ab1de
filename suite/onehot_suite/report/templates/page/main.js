// Draws the view that the address names, and writes the reader's choices back to the address.

const SITE = document.title;
const views = [...document.querySelectorAll("[data-view]")];
let shownView;
let typingIn;

function findView(address) {
  const wanted = address.get("view") ?? "overview";
  const named = ({ dataset }) => dataset.view === wanted && (dataset.name ?? null) === address.get("name");
  return views.find(named) ?? views.find(({ dataset }) => dataset.view === "missing");
}

// Sets the view's controls from the address, and returns what they then hold.
function setControls(view, address) {
  const controls = [...view.querySelectorAll("form [name]")];
  for (const control of controls) {
    const value = address.get(control.name) ?? "";
    if (control.value !== value) control.value = value;
    if (control.selectedIndex < 0) control.selectedIndex = 0;
  }
  return Object.fromEntries(controls.map(({ name, value }) => [name, value]));
}

function draw() {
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
  for (const details of view.querySelectorAll("details")) {
    details.open = address.getAll("open").includes(details.dataset.key);
  }

  if (isNew) {
    const heading = view.querySelector("h1");
    document.title = `${heading.textContent} - ${SITE}`;
    if (byId("cell")?.open && !address.has("case")) byId("cell").close();
    heading.tabIndex = -1;
    if (!isFirst) heading.focus({ preventScroll: true });
    scrollTo(0, 0);
    view.querySelector("details[open]")?.scrollIntoView({ block: "nearest" });
  }
  if (targets.length) drawDialog(address);
}

// A search is one step for Back, however many letters it has.
document.addEventListener("input", ({ target }) => {
  go(addressWith({ [target.name]: target.value, rows: "" }), { replace: typingIn === target });
  typingIn = target.type === "search" ? target : undefined;
});
document.addEventListener("focusout", () => { typingIn = undefined; });
document.addEventListener("submit", (event) => event.preventDefault());
document.addEventListener("click", (event) => {
  const summary = event.target.closest("summary"), link = event.target.closest("a[data-over]");
  if (summary) {
    event.preventDefault();
    const { open, dataset } = summary.parentElement;
    const others = addressNow().getAll("open").filter((key) => key !== dataset.key);
    go(addressWith({ open: open ? others : [...others, dataset.key] }), { replace: true });
  } else if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault(); // So that the view's filters stay as they are.
    go(addressWith(Object.fromEntries(new URLSearchParams(link.hash.slice(1)))));
  } else if (event.target.matches("[data-clear]")) {
    go(addressWith({ view: shownView.dataset.view }, new URLSearchParams()));
    shownView.querySelector("form [name]").focus();
  }
});
addEventListener("hashchange", () => { typingIn = undefined; draw(); });
if (targets.length) {
  watchMatrix();
  watchDialog();
}
draw();
