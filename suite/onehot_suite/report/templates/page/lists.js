// Filters a view's items by its form. An item's data-item lists its values for each control.

const describeItem = (node, index) => ({ node, index, values: JSON.parse(node.dataset.item), text: node.textContent.toLowerCase() });

// Within each group, the items of the best matching target come first.
function sortItems(items, query) {
  const { names } = readQuery(query, []);
  const rank = ({ values }) => Math.min(names.length, ...(values.target ?? []).map((name) => names.indexOf(name)).filter((at) => at >= 0));
  for (const group of new Set(items.map(({ node }) => node.parentElement))) {
    const its = items.filter(({ node }) => node.parentElement === group), after = its.at(-1).node.nextSibling;
    const sorted = [...its].sort((a, b) => rank(a) - rank(b) || a.index - b.index);
    if (sorted.some((item, at) => item !== its[at])) for (const { node } of sorted) group.insertBefore(node, after);
  }
}

function filterItems(view, filters) {
  const { q, ...choices } = filters;
  const items = [...view.querySelectorAll("[data-item]")].map((node, index) => (node.described ??= describeItem(node, index)));
  if (!items.length) return;
  const { names, words } = readQuery(q, items.map(({ text }) => text));
  for (const { node, values, text } of items) {
    const isOfNamed = values.target?.some((name) => names.includes(name));
    node.hidden = !(
      Object.entries(choices).every(([name, value]) => !value || values[name].includes(value)) &&
      (isOfNamed ? words : wordsOf(q)).every((word) => hasWord(text, word))
    );
  }
  sortItems(items, q);
  for (const group of view.querySelectorAll("[data-group]")) {
    const count = group.querySelectorAll("[data-item]:not([hidden])").length;
    group.hidden = count === 0;
    group.querySelector("[data-count]")?.replaceChildren(count);
  }
  const nothing = view.querySelector(".nothing");
  if (nothing) nothing.hidden = items.some(({ node }) => !node.hidden);
}
