// Seeded runs of edits, undos, redos and a colleague's changes, through the editor's own history.
async (seeds) => {
  const load = (name) => import(`/static/skills/js/editor/${name}.js`);
  const [{ form }, { History, MOST_EDITS }, { copy, received }, { same, clone }, { moved, without }] = await Promise.all(["form", "history", "identity", "json", "wiring"].map(load));

  let state, count;
  const below = (n) => Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * n);
  const pick = (list) => list[below(list.length)];
  const newStep = (who) => ({ type: "message", id: `s${++count}`, messages: { en: `${who}${count}` } });
  const EDITS = [
    (draft, who) => (draft.name = `${who}${++count}`),
    (draft, who) => draft.trigger.keywords.push(`${who}${++count}`),
    ({ trigger: { keywords } }) => keywords.splice(below(keywords.length), 1),
    ({ steps }, who) => steps.splice(below(steps.length + 1), 0, newStep(who)),
    ({ steps }, who) => (pick(steps).messages[pick(["en", "fr"])] = `${who}${++count}`),
    ({ steps }) => (pick(steps).next_step_id = pick(steps).id),
    (draft) => draft.steps.length > 1 && (draft.steps = without(form.spec, draft.steps, below(draft.steps.length))),
    (draft) => draft.steps.length > 1 && (draft.steps = moved(form.spec, draft.steps, below(draft.steps.length - 1), 1)),
  ];
  const textsOf = (who, value) => JSON.stringify(value).match(new RegExp(`${who}\\d+`, "g")) ?? [];

  function start(seed) {
    [state, count] = [seed * 2654435761, 0];
    const value = received({ value: { name: "old0", trigger: { keywords: ["old00"] }, steps: [newStep("old"), newStep("old")] }, revision: 1 });
    const page = { spec: form.spec, defaultLanguage: "en", language: "en", value };
    const history = new History(page);
    const edit = (change = pick(EDITS)) => {
      history.endEdit();
      change(page.value, "mine");
      history.changed();
    };
    const travel = (way) => {
      const found = history[way]();
      if (found) page.value = found.value;
      history.changed();
      return found;
    };
    return { page, history, edit, travel };
  }

  /** Alone, it is a plain list of states. */
  function* alone(seed) {
    const { page, edit, travel } = start(seed);
    let [states, at] = [[clone(page.value)], 0];
    for (let turn = 0; turn < 40; turn++) {
      const action = pick(["edit", "edit", "undo", "undo", "redo"]);
      if (action === "edit") {
        edit();
        if (!same(page.value, states[at])) states = [...states.slice(0, ++at), clone(page.value)];
      } else {
        travel(action);
        at = action === "undo" ? Math.max(0, at - 1) : Math.min(states.length - 1, at + 1);
      }
      if (!same(page.value, states[at])) yield `${action} gave another state`;
    }
  }

  let undone = 0;

  /** Nothing that I undo or redo may lose words of theirs that I left alone, or bring back what they removed. */
  function* together(seed) {
    const { page, history, edit, travel } = start(seed);
    const [written, removed] = [new Set(), new Set()];
    const all = (value) => textsOf("(?:old|mine|theirs)", value);
    for (let turn = 0; turn < 25; turn++) {
      const action = pick(["edit", "edit", "theirs", "undo", "undo", "redo"]);
      if (action === "edit") {
        edit();
        for (const text of written) if (!all(page.value).includes(text)) written.delete(text);
      } else if (action === "theirs") {
        const next = copy(page.value);
        pick(EDITS)(next, "theirs");
        for (const text of all(page.value)) if (!all(next).includes(text)) written.delete(text), removed.add(text);
        for (const text of all(next)) if (!all(page.value).includes(text)) written.add(text);
        history.theyChanged(next);
        page.value = next;
      } else {
        undone += Boolean(travel(action));
      }
      if ([...written].some((text) => !all(page.value).includes(text))) yield `${action} lost their words`;
      if (all(page.value).some((text) => removed.has(text))) yield `${action} brought back what they removed`;
    }
  }

  const faults = [];
  for (let seed = 1; seed <= seeds; seed++) for (const run of [alone, together]) faults.push(...run(seed).take(1).map((fault) => `seed ${seed}: ${fault}`));
  const { history, edit } = start(0);
  for (let turn = 0; turn < MOST_EDITS + 5; turn++) edit(EDITS[0]);
  return { faults, undone, kept: history.past.length };
}
