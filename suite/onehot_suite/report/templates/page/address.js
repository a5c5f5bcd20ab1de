// All that is on screen is in the address, and the page is drawn from the address alone.

// The parts of the address that this report lacks, as [name, value, words]. No script sees them.
let unknownParts = [];

function addressNow() {
  const isKnown = ([name, value]) => !unknownParts.some((part) => part[0] === name && part[1] === value);
  return new URLSearchParams([...new URLSearchParams(location.hash.slice(1))].filter(isKnown));
}

// The address with some values changed. An empty one is taken out, and a list is repeated.
function addressWith(changes, address = addressNow()) {
  for (const [name, values] of Object.entries(changes)) {
    address.delete(name);
    for (const value of [values].flat().filter(Boolean)) address.append(name, value);
  }
  return `#${address}`;
}

function go(hash, { replace = false } = {}) {
  if (replace) history.replaceState(history.state, "", hash);
  else if (hash !== location.hash) {
    history.pushState(null, "", hash);
    changeEntry();
  }
  draw();
  // A filter may take an open item away, which is no fault of a link.
  if (unknownParts.length) history.replaceState(history.state, "", addressWith({}));
  byId("unknown").replaceChildren();
}

// In words, what one part of an address asks for, if this report or the drawn view lacks it.
function whatIsMissing(view, name, value) {
  const lacks = (noun, known) => !known.includes(value) && `${noun} “${value}”`;
  const control = controlsOf(view).find((each) => each.name === name);
  if (control?.options) {
    const label = control.labels[0]?.firstChild.textContent.trim() ?? name;
    return value && ![...control.options].some((option) => option.value === value) && `“${value}” to choose under ${label}`;
  }
  if (control || name === "rows") return false;
  if (name === "view") return lacks("view", views.map(({ dataset }) => dataset.view));
  if (name === "name") return lacks("target", [...targetViews.keys()]);
  if (name === "on") return lacks("results of the target", targets.map((target) => target.name));
  if (name === "case") return lacks("case", cases.map(({ id }) => id));
  if (name === "open") return lacks("fault or other entry in this view called", itemsOf(view).map(({ dataset }) => dataset.key));
  return `filter in this view called “${name}”`;
}

function findUnknownParts(view, address) {
  const parts = [...address].map((part) => [...part, whatIsMissing(view, ...part)]);
  const isBroken = parts.some(([, , words]) => words);
  // A dialog would cover the words that say what is missing, so a broken link opens none.
  return parts.filter(([name, , words]) => words || (isBroken && ["case", "on"].includes(name)));
}

function sayUnknownParts() {
  const missing = unknownParts.map(([, , words]) => words).filter(Boolean).join(", and no ");
  const text = `This report has no ${missing}. The link may have been made for another run.`;
  byId("unknown").replaceChildren(...(missing ? [element("p", {}, text)] : []));
}
