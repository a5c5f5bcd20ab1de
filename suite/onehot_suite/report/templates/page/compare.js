// Compares two targets. compare_data.py has judged each pair of answers, so this looks up and counts.
{
  const MOST_EXAMPLES = 3;
  const unfilled = new Map(); // A list may hold hundreds of cases, so it is filled when it opens.
  let tables, drawn;

  const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
  const capitalized = (text) => text[0].toUpperCase() + text.slice(1);
  const rowOf = new Map(cases.map((row) => [row.id, row]));

  function side(name) {
    const column = tables.targets.findIndex(([each]) => each === name);
    const [, isOurs, argument, advice] = tables.targets[column];
    return { name, column, argument, advice, label: isOurs ? `${name} (ours)` : name };
  }

  // The cases of one operation by kind of change and by note, with the meanings that are lost.
  function compare(pair, operation) {
    const changed = new Map(), noted = new Map(), lost = new Set();
    const add = (groups, key, item) => (groups.get(key) ?? groups.set(key, []).get(key)).push(item);
    let compared = 0;
    for (const [id, topic, asks, calls, columns, cells, rows] of tables.cases) {
      if (topic !== operation) continue;
      const [[before, ...old], [after, ...now]] = [pair.from, pair.to].map(({ column }) => cells[columns[column]]);
      const [isCompared, change, notes] = tables.findings[tables.rows[rows[before]][after]];
      const [kind, call, meaning] = change ?? [];
      const whole = { id, asks, calls, call: 0, answers: [old[0], now[0]] };
      compared += isCompared;
      if (change) add(changed, kind, { ...whole, call, answers: [old[call], now[call]] });
      if (meaning) lost.add(meaning);
      for (const note of notes) add(noted, note, whole);
    }
    const kinds = [...changed].map(([kind, items]) => {
      const [heading, isSilent, rank] = tables.kinds[kind];
      return { heading, isSilent, rank: String(rank), items };
    });
    kinds.sort((a, b) => a.rank.localeCompare(b.rank));
    const count = (list) => list.reduce((sum, { items }) => sum + items.length, 0);
    return { kinds, noted, lost, compared, changed: count(kinds), silent: count(kinds.filter((kind) => kind.isSilent)) };
  }

  function addressOf(pair, operation, more = {}) {
    return addressWith({ view: "compare", from: pair.from.name, to: pair.to.name, operation, ...more }, new URLSearchParams());
  }

  function linkOver(words, state) {
    const link = element("a", { href: addressWith(state) }, ...words);
    link.dataset.over = "";
    return link;
  }

  function answer(id, target, [words, values], [, others]) {
    const { label } = rowOf.get(id).cells[target.column];
    const unmarked = others?.split("\n");
    const lines = (values ?? "").split("\n").flatMap((line, at, all) =>
      [unmarked?.length === all.length && others && line !== unmarked[at] ? element("mark", {}, line) : line, "\n"]);
    return element("div", {},
      linkOver([target.label], { case: id, on: target.name }), " ",
      element("span", { className: "quiet unbroken" }, signOf(label), ` ${label}`),
      element("p", {}, words),
      values ? element("pre", { tabIndex: 0 }, ...lines) : "");
  }

  function example(pair, { id, calls, call, answers }) {
    const [old, now] = answers.map((at) => tables.answers[at]);
    return element("div", { className: "example" },
      element("p", {},
        call ? `Call ${call} of ${calls.length}: ` : "",
        element("code", {}, call ? calls[call - 1] : rowOf.get(id).call), " ",
        element("small", {}, linkOver([id], { case: id }))),
      answer(id, pair.from, old, now),
      answer(id, pair.to, now, old));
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
      ...part("Silent changes", `${to.label} returns a value, so no error will tell you.`, cards(true)),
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
    for (const option of view.querySelectorAll("option[selected]")) {
      if (!address.has(option.parentElement.name)) option.selected = true;
    }
    drawComparison(controls);
    for (const key of address.getAll("open")) {
      unfilled.get(key)?.();
      unfilled.delete(key);
    }
  });
}
