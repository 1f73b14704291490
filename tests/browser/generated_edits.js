// Two people edit one generated draft at random, and the editor's own merge joins their work.
// Every item has a tag, which also starts each text in it, so a text on the wrong item shows.
async ({ seeds, keepsIds }) => {
  const load = (name) => import(`/static/skills/js/editor/${name}.js`);
  const [{ form }, { copy, itemIds, received }, { BOTH_ITEMS, merge }, { Slot }] = await Promise.all(["form", "identity", "merge", "slot"].map(load));

  let state, count;
  const below = (n) => Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * n);
  const pick = (list) => list[below(list.length)];
  const some = (kind) => Array.from({ length: 1 + below(3) }, () => make(kind));
  const text = (tag) => `${tag} ${++count}`;
  const either = (tag) => (below(2) ? text(tag) : { en: text(tag) });

  const MAKERS = {
    options: (tag) => (below(3) ? { tag, value: text(tag), label: either(tag) } : text(tag)),
    conditions: (tag) => ({ tag, field: text(tag), operator: "eq", value: text(tag) }),
    branches: (tag) => ({ tag, conditions: some("conditions") }),
    escalation_rules: (tag) => ({ tag, keywords: some("keywords"), reason: text(tag) }),
    red_lines: (tag) => ({ tag, rule: text(tag) }),
    response_templates: (tag) => ({ tag, name: text(tag), text: either(tag) }),
    keywords: text,
    steps: (tag) =>
      below(2)
        ? { tag, type: "collect_input", input_prompt: either(tag), input_key: "answer", input_validation: { type: "choice", options: some("options") } }
        : { tag, type: "condition", branches: some("branches") },
  };
  const make = (kind) => MAKERS[kind](`t${++count}`);
  const tagOf = (item) => item.tag ?? (item.value ?? item).split(" ")[0];
  const inFull = (item) => (typeof item === "string" ? { value: item, label: item } : item);
  const translated = (words, tag) => ({ ...(typeof words === "string" ? { en: words } : words), [pick(["ar", "fr"])]: text(tag) });
  const DETAILS = {
    options: (item, tag) => ({ label: translated(item.label, tag) }),
    conditions: (_, tag) => ({ value: text(tag) }),
    branches: (_, tag) => ({ note: text(tag) }),
    escalation_rules: (item, tag) => ({ messages: translated(item.messages, tag) }),
    red_lines: (_, tag) => ({ pattern: text(tag) }),
    response_templates: (item, tag) => ({ text: translated(item.text, tag) }),
    steps: (item, tag) => (item.input_prompt ? { input_prompt: translated(item.input_prompt, tag) } : { name: text(tag) }),
  };

  /** Every list, with the tags of the items that it is in. */
  const listsIn = (holder, within = []) =>
    Object.entries(holder).flatMap(([kind, value]) => {
      if (!Array.isArray(value)) return typeof value === "object" ? listsIn(value, within) : [];
      return [{ kind, list: value, within }, ...value.flatMap((item) => (typeof item === "object" ? listsIn(item, [...within, tagOf(item)]) : []))];
    });
  const itemsIn = (draft) => listsIn(draft).flatMap(({ kind, list }) => list.map((item) => ({ kind, item })));
  const textsIn = (value) => JSON.stringify(value).match(/t\d+ \d+/g) ?? [];
  const freeId = ({ steps }) => ["step", ...steps.map((_, n) => `step_${n + 2}`)].find((id) => !steps.some((step) => step.id === id));
  const linksTo = (draft, step) => itemsIn(draft).map(({ item }) => item).filter((item) => step.id && item.next_step_id === step.id);

  /** Makes one edit, and returns the tags of what it touched. */
  function edit(draft) {
    const { kind, list, within } = pick(listsIn(draft));
    const index = below(list.length);
    const [item, place] = [list[index], new Slot(() => list, () => {}).at(index)];
    const action = item ? pick(["add", "remove", "move", "detail", "detail", "retype", "link"]) : "add";
    let others = [];
    if (action === "add") {
      list.splice(below(list.length + 1), 0, kind === "steps" ? { ...make(kind), id: freeId(draft) } : make(kind));
      return within;
    }
    if (action === "move") {
      list.splice(below(list.length), 0, ...list.splice(index, 1));
      return [...within, `order of ${kind} in ${within}`];
    }
    if (action === "remove" || kind === "keywords") {
      others = linksTo(draft, item);
      for (const holder of others) for (const key of ["next_step_id", "leadsTo"]) delete holder[key];
      list.splice(index, 1);
    } else if (action === "retype" && kind === "steps") {
      const id = freeId(draft);
      for (const holder of linksTo(draft, item)) holder.next_step_id = id;
      item.id = id;
    } else if (action === "retype") {
      place.write(inFull(make(kind)));
    } else if (action === "link" && (kind === "branches" || item.input_prompt)) {
      const target = pick(draft.steps);
      Object.assign(item, { next_step_id: target.id, leadsTo: target.tag });
    } else {
      place.write({ ...inFull(item), ...DETAILS[kind](inFull(item), tagOf(item)) });
    }
    return [...within, tagOf(item), ...others.flatMap((holder) => [holder.tag, ...listsIn(draft).find((each) => each.list.includes(holder))?.within ?? []])];
  }

  function faultsOf(merged) {
    const faults = [];
    for (const { item } of itemsIn(merged)) {
      const ownParts = Object.values(inFull(item)).filter((part) => !Array.isArray(part) && !part.options);
      if (textsIn(ownParts).some((each) => tagOf(each) !== tagOf(item))) faults.push("a text is on another item");
      // Without ids, a step's public ID is all that says which step a link means.
      const target = merged.steps.find(({ id }) => id === item.next_step_id);
      if (keepsIds && target && target.tag !== item.leadsTo) faults.push("a link leads to another step");
    }
    if (new Set(merged.steps.map(({ id }) => id)).size < merged.steps.length) faults.push("two steps share an ID");
    return faults;
  }

  const report = { faults: [], asked: 0, apart: 0 };
  for (let seed = 1; seed <= seeds; seed++) {
    [state, count] = [seed * 2654435761, 0];
    const value = { trigger: { keywords: some("keywords"), conditions: some("conditions") }, steps: [] };
    for (const kind of ["red_lines", "response_templates", "escalation_rules"]) value[kind] = some(kind);
    for (const step of [...some("steps"), make("steps")]) value.steps.push({ ...step, id: freeId(value) });
    const base = received({ value, revision: 1 });
    const [mine, edited] = [copy(base), copy(base)];
    const touched = [mine, edited].map((side) => new Set(Array.from({ length: 1 + below(8) }, () => edit(side)).flat()));
    const theirs = received({ value: JSON.parse(JSON.stringify(edited)), revision: 2, itemIds: keepsIds ? itemIds(edited) : [] });

    const collisions = [];
    const joined = (choose) => merge(form, base, mine, theirs, (collision) => (collisions.push(collision), choose(collision))).merged;
    const results = [(each) => each.mine, (each) => each.theirs, (each) => (each.combine ? BOTH_ITEMS : each.mine)].map(joined);
    const faults = results.flatMap(faultsOf);

    const [had, ...have] = [base, mine, theirs].map(textsIn);
    const written = have.map((texts) => texts.filter((each) => !had.includes(each)));
    written.forEach((texts, side) => texts.some((each) => !textsIn(results[side]).includes(each)) && faults.push("the chosen side lost a text"));
    if (!collisions.length) {
      const expected = new Set([...had.filter((each) => have.every((texts) => texts.includes(each))), ...written.flat()]);
      if (expected.symmetricDifference(new Set(textsIn(results[0]))).size) faults.push("an edit was lost unasked");
    }
    const areApart = touched[0].isDisjointFrom(touched[1]);
    if (areApart && collisions.length) faults.push("edits of different items collide");

    report.asked += collisions.length > 0;
    report.apart += areApart;
    if (faults.length) report.faults.push(`seed ${seed}: ${[...new Set(faults)].join("; ")}`);
  }
  return report;
}
