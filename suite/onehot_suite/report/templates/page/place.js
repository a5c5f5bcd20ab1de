// Keeps the reader's place for each entry of the browser's history: what is scrolled, and the focus.

let places = {};
try {
  places = sessionStorage; // It outlasts a reload, and a visit to another site.
} catch {
  // A sandboxed frame has none.
}
let entry;

// A view may be drawn anew, so a node is kept as its position in the document.
const pathOf = (node) => (node.parentElement ? [...pathOf(node.parentElement), [...node.parentElement.children].indexOf(node)] : []);
const nodeAt = (path) => path.reduce((node, index) => node?.children[index], document.documentElement);
const scrollers = () => [document.documentElement, ...document.querySelectorAll("section:not([hidden]) .scroll, dialog[open]")];

function keepPlace() {
  const scrolls = scrollers().map((node) => [pathOf(node), node.scrollLeft, node.scrollTop]);
  places[entry] = JSON.stringify({ scrolls, focus: pathOf(document.activeElement) });
}

// Call it when the browser is at another entry, and the page still shows the last one.
function changeEntry() {
  if (entry) keepPlace();
  entry = history.state?.entry ?? `onehot-place-${Math.random()}`;
  history.replaceState({ entry }, "");
}

function restorePlace() {
  if (!places[entry]) return;
  const { scrolls, focus } = JSON.parse(places[entry]);
  nodeAt(focus)?.focus({ preventScroll: true });
  for (const [path, left, top] of scrolls) nodeAt(path)?.scrollTo(left, top);
}

history.scrollRestoration = "manual";
addEventListener("pagehide", keepPlace);
