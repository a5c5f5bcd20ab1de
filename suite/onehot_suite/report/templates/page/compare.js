// Compares two targets. compare_data.py has judged each pair of answers, so this looks up and counts.
{
  const MOST_EXAMPLES = 3;
  const unfilled = new Map(); // A list may hold hundreds of cases, so it is filled when it opens.
  let tables, drawn;

  const capitalized = (text) => text[0].toUpperCase() + text.slice(1);
  const rowOf = new Map(cases.map((row) => [row.id, row]));

  function side(name) {
    const target = targets.find((each) => each.name === name);
    const [argument, advice] = tables.targets[target.column];
    return { ...target, argument, advice };
  }

  // The cases of one operation by kind of change and by note, with the meanings that are lost.
  function compare(pair, operation) {
    const changed = new Map(), noted = new Map(), lost = new Set();
    const add = (groups, key, item) => (groups.get(key) ?? groups.set(key, []).get(key)).push(item);
    let compared = 0;
    for (const [id, topic, asks, columns, rows] of tables.cases) {
      if (topic !== operation) continue;
      const finding = tables.rows[rows[columns[pair.from.column]]][columns[pair.to.column]];
      const [isCompared, change, notes] = tables.findings[finding];
      const [kind, call, meaning] = change ?? [];
      compared += isCompared;
      if (change) add(changed, kind, { id, asks, call });
      if (meaning) lost.add(meaning);
      for (const note of notes) add(noted, note, { id });
    }
    const kinds = [...changed].map(([kind, items]) => {
      const [heading, isSilent, rank] = tables.kinds[kind];
      return { heading, isSilent, rank: String(rank), items };
    });
    kinds.sort((a, b) => a.rank.localeCompare(b.rank));
    const count = (list) => list.reduce((sum, { items }) => sum + items.length, 0);
    return { kinds, noted, lost, compared, changed: count(kinds), silent: count(kinds.filter((kind) => kind.isSilent)) };
  }

  const addressOf = ({ from, to }, operation) => `#${new URLSearchParams({ view: "compare", from: from.name, to: to.name, operation })}`;
  const linkToCase = (words, id, on = "") => element("a", { href: addressWith({ case: id, on, open: "" }) }, words);

  // What a cell says of one call, or of all, as lines of words and lines of values.
  function answerIn({ calls = [], detail }, number) {
    const shown = number && calls[number - 1] ? [calls[number - 1]] : calls;
    const texts = shown.map(({ title, actual }) => (shown.length > 1 ? `${title}:\n${actual}` : actual));
    const lines = (texts.join("\n") || detail || "").split("\n");
    const isValue = (line) => shown.length === 1 && lines.length > 1 && /^ *\[/.test(line);
    return { words: lines.filter((line) => !isValue(line)), values: lines.filter(isValue) };
  }

  // Lines are marked only where the two answers line up.
  function marked(lines, others) {
    const inAnyType = (line) => line.replace(/\.0\b/g, "");
    const differs = (line, at) => lines.length > 1 && lines.length === others.length && inAnyType(line) !== inAnyType(others[at]);
    return lines.flatMap((line, at) => [differs(line, at) ? element("mark", {}, line) : line, "\n"]);
  }

  function example({ from, to }, { id, call }) {
    const row = rowOf.get(id), cells = [from, to].map(({ column }) => row.cells[column]);
    const answers = cells.map((cell) => answerIn(cell, call));
    const series = call && cells.find(({ calls }) => calls.length > 1)?.calls;
    const sides = [from, to].map((target, at) => {
      const { label } = cells[at], { words, values } = answers[at], other = answers[1 - at];
      return element("div", {},
        element("p", {}, linkToCase(target.label, id, target.name), " ",
          element("span", { className: "quiet unbroken" }, signOf(label), ` ${label === "known" ? "known failure" : label}`)),
        element("p", { className: "answer" }, ...marked(words, other.words)),
        values.length ? element("pre", {}, ...marked(values, other.values)) : "");
    });
    return element("div", { className: "pair" },
      element("p", {}, series ? `In call ${call}: ` : "", element("code", {}, series ? series[call - 1].call : row.call), " ",
        element("small", {}, linkToCase(id, id))),
      ...sides);
  }

  function folded(key, summary, pair, items) {
    const details = element("details", {}, element("summary", {}, summary));
    details.dataset.key = key;
    unfilled.set(key, () => details.append(...items.map((item) => example(pair, item))));
    return details;
  }

  function kindCard(pair, { heading, isSilent, items }) {
    // The cases that ask a headline question come first.
    const shown = isSilent ? Math.min(items.filter(({ asks }) => asks).length, MOST_EXAMPLES) || 1 : 1;
    const rest = items.slice(shown);
    return element("div", { className: `card kind ${isSilent ? "silent" : "loud"}` },
      element("h3", {}, capitalized(heading), " ", element("span", { className: "quiet unbroken" }, counted(items.length, "case"))),
      ...items.slice(0, shown).map((item) => example(pair, item)),
      rest.length ? folded(heading, counted(rest.length, "more case"), pair, rest) : "");
  }

  function headline({ from, to }, operation, { compared, changed, silent }) {
    if (!compared) return `Nothing was compared, as ${from.label} and ${to.label} share no case of ${operation}.`;
    const how = changed ? `, ${silent || "none"} of them silently` : "";
    return `From ${from.label} to ${to.label}, ${changed} of ${counted(compared, "case")} of ${operation} change${how}.`;
  }

  function otherOperations(pair, operations) {
    return operations.flatMap((operation) => {
      const { compared, changed } = compare(pair, operation);
      const link = element("a", { className: "chip", href: addressOf(pair, operation) }, `${operation}: ${changed} of ${compared} change`);
      return compared ? [link, " "] : [];
    });
  }

  function comparison(pair, operation, operations) {
    const found = compare(pair, operation), { from, to } = pair;
    const part = (heading, about, nodes) => nodes.length ? [element("h2", {}, heading), about && element("p", { className: "quiet" }, about), ...nodes] : [];
    const cards = (isSilent) => found.kinds.filter((kind) => kind.isSilent === isSilent).map((kind) => kindCard(pair, kind));
    const advice = new Map(tables.advice[to.advice]).get([...found.lost].sort().join()) ?? [];
    const notes = [...found.noted].map(([note, items]) => {
      const [whose, predicate] = tables.notes[note];
      return folded(`${whose} ${predicate}`, `${pair[whose].label} ${predicate} in ${counted(items.length, "case")}.`, pair, items);
    });
    const others = otherOperations(pair, operations.filter((each) => each !== operation));
    return [
      element("p", { className: "headline", role: "status" }, element("b", {}, headline(pair, operation, found)), " ",
        element("a", { href: addressOf({ from: to, to: from }, operation) }, "Swap the two.")),
      found.compared && cases.some((row) => row.operation === operation && operation !== "one_hot")
        ? element("p", { className: "quiet" }, implied) : "",
      ...part("Silent changes", "No error will tell you. Each target is judged by its own contract, so two that pass can differ.", cards(true)),
      ...part("Workaround for negative labels", "", advice.map(([aim, code]) =>
        element("div", { className: "workaround" }, element("p", {}, aim), element("pre", {}, code)))),
      ...part("Loud changes", `${to.label} returns no value, so you will notice.`, cards(false)),
      ...part("Not counted as changes", "", notes),
      ...part("Other operations", "", others.length ? [element("p", {}, ...others)] : []),
      ...part("Compare them on your own labels", "", from.argument && to.argument
        ? [element("pre", {}, `onehot-suite port ${from.argument} ${to.argument} your-cases.yaml`)] : []),
    ];
  }

  function drawComparison(controls) {
    const [from, to, operation] = [...controls].map(({ value }) => value);
    const key = JSON.stringify([from, to, operation]);
    if (key === drawn) return; // Opening a cell or a list must not cost the reader's place.
    drawn = key;
    tables ??= JSON.parse(byId("compare-data").textContent);
    unfilled.clear();
    const operations = [...controls.operation.options].map(({ value }) => value);
    byId("comparison").replaceChildren(...(from === to
      ? [element("p", { className: "headline" }, "Choose two different targets.")]
      : comparison({ from: side(from), to: side(to) }, operation, operations)));
  }

  document.querySelector("[data-view=compare]")?.addEventListener("draw", ({ target: view }) => {
    const controls = view.querySelector("form").elements, address = addressNow();
    // A link may name just one target, and that may be the other's default.
    const { from, to } = controls, usual = (control) => control.querySelector("[selected]").value;
    if (from.value === to.value && !address.has("to")) to.value = usual(from);
    if (from.value === to.value && !address.has("from")) from.value = usual(to);
    drawComparison(controls);
    for (const key of address.getAll("open")) {
      unfilled.get(key)?.();
      unfilled.delete(key);
    }
  });
}
