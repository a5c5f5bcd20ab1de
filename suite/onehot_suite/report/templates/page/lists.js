// Filters a view's items by its form. An item's data-item lists its values for each control.

const wordsOf = (query) => (query ?? "").toLowerCase().split(/\s+/).filter(Boolean);

// A word must start one in the text, so that "int8" does not find "uint8".
function hasWord(text, word) {
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) {
    if (at === 0 || !/[a-z]/.test(text[at - 1]) || !/[a-z]/.test(word[0])) return true;
  }
  return false;
}

function filterItems(view, filters) {
  const { q, ...choices } = filters;
  const items = [...view.querySelectorAll("[data-item]")];
  if (!items.length) return;
  for (const item of items) {
    const values = JSON.parse(item.dataset.item);
    item.words ??= item.textContent.toLowerCase();
    item.hidden = !(
      Object.entries(choices).every(([name, value]) => !value || values[name].includes(value)) &&
      wordsOf(q).every((word) => hasWord(item.words, word))
    );
  }
  for (const group of view.querySelectorAll("[data-group]")) {
    const count = group.querySelectorAll("[data-item]:not([hidden])").length;
    group.hidden = count === 0;
    group.querySelector("[data-count]")?.replaceChildren(count);
  }
  const nothing = view.querySelector(".nothing");
  if (nothing) nothing.hidden = items.some((item) => !item.hidden);
}
