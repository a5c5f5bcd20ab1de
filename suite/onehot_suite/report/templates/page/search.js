// Reads what is typed into a search box. A target is found by its name or by its description.

const LONGEST_NAME = 4; // In words.
const targetViews = new Map([...document.querySelectorAll('[data-view="target"]')].map(({ dataset }) => [dataset.name, dataset]));

const wordsOf = (query) => (query ?? "").toLowerCase().split(/\s+/).filter(Boolean);

// A word must start one in the text, so that "int8" does not find "uint8".
function hasWord(text, word) {
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) {
    if (at === 0 || !/[a-z]/.test(text[at - 1]) || !/[a-z]/.test(word[0])) return true;
  }
  return false;
}

// The targets that a phrase finds in any spacing, best first. A description opens with the framework's name.
function findTargets(phrase) {
  const letters = [...phrase.replace(/[\s_-]/g, "")].map((letter) => letter.replace(/[$()*+.?[\\\]^{|}]/, "\\$&"));
  if (!letters.length) return [];
  const spelling = letters.join("[\\s_-]*");
  const [whole, opening, within] = [`^${spelling}$`, `^${spelling}(?![a-z])`, `(?<![a-z])${spelling}`].map((source) => new RegExp(source, "i"));
  const found = [...targetViews.values()].map(({ name, about }) => {
    const isCalledSo = opening.test(name) || opening.test(about);
    return { name, isCalledSo, rank: [whole.test(name), isCalledSo, within.test(name), within.test(about)].indexOf(true) };
  });
  // A framework's plain target has a shorter name than its other modes.
  return found.filter(({ rank }) => rank >= 0).sort((a, b) => a.rank - b.rank || a.name.length - b.name.length);
}

// Splits a query into the targets that it names, best first, and its other words.
// A word that the searched texts have is looked for in them, unless a target is called so.
function readQuery(query, texts) {
  const left = wordsOf(query), words = [], named = [];
  const isInTexts = (word) => texts.some((text) => hasWord(text, word));
  const targetsOf = (phrase) => {
    const found = findTargets(phrase.join(" "));
    return found.some(({ isCalledSo }) => isCalledSo) || !phrase.every(isInTexts) ? found.map(({ name }) => name) : [];
  };
  while (left.length) {
    let length = Math.min(left.length, LONGEST_NAME);
    while (length && !targetsOf(left.slice(0, length)).length) length--;
    if (length) named.push(targetsOf(left.splice(0, length)));
    else words.push(left.shift());
  }
  // "PyTorch ONNX" asks for the targets that are both, and "PyTorch JAX" for either.
  const either = [...new Set(named.flat())], both = either.filter((name) => named.every((names) => names.includes(name)));
  return { names: both.length ? both : either, words };
}
