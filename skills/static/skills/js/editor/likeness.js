// Judges list items by their content, where their ids do not tell the whole story.
import { byIdentity, identified, identities, isAnonymous } from "./identity.js";
import { isEmpty, isObject, own, same } from "./json.js";
import { meaning } from "./meaning.js";
import { expanded, inside, itemSpec } from "./spec.js";

/** For each of `keys` that the item had filled in: whether its other version still says that. */
function stillSays(spec, keys, item, version, language) {
  const said = (key) => [item, version].map((each) => meaning(inside(spec, each, key), own(expanded(spec, each), key), language));
  return keys.map(said).filter(([was]) => !isEmpty(was)).map(([was, is]) => {
    if (Array.isArray(was) && Array.isArray(is)) return was.some((one) => is.some((other) => same(one, other)));
    return isObject(was) ? Object.keys(was).every((tag) => same(was[tag], own(is, tag))) : same(was, is);
  });
}

const wordingOf = (stepSpec) => stepSpec.fields.filter(({ widget }) => widget === "text" || widget === "list").map(({ key }) => key);

/** Typing over what an item is known by may mend it, or may put another thing in its place. */
export const isTypedOver = (spec, item, version, language, keys = spec?.knownBy ?? []) => stillSays(spec, keys, item, version, language).includes(false);

/**
 * Gives each item of `theirs` that `base` has under another id that id, where it plainly is the same item.
 * Returns the ids of steps that have the same ID as before but say something else.
 */
export function recognise(spec, base, theirs, language) {
  if (isObject(base) && isObject(theirs)) {
    return Object.keys(theirs).flatMap((key) => recognise(spec && inside(spec, theirs, key), own(base, key), theirs[key], language));
  }
  if (!Array.isArray(base) || !Array.isArray(theirs)) return [];
  const [known, doubtful] = [byIdentity(base), []];
  for (const [id, index] of pairs(spec, known, theirs, language)) {
    const inner = itemSpec(spec, theirs[index]);
    theirs[index] = identified(inner ? expanded(inner, theirs[index]) : theirs[index], id);
    if (spec?.types && inner && isTypedOver(inner, known.get(id), theirs[index], language, wordingOf(inner))) doubtful.push(id);
  }
  return [...doubtful, ...[...byIdentity(theirs)].flatMap(([id, item]) => recognise(itemSpec(spec, item), known.get(id), item, language))];
}

/** Each as an id of `known` and an index of `theirs`: equal items, then anonymous ones that are like just one. */
function pairs(spec, known, theirs, language) {
  const ids = identities(theirs);
  const lost = new Set([...known.keys()].filter((id) => !ids.includes(id)));
  const found = new Set([...ids.keys()].filter((index) => !known.has(ids[index])));
  const paired = [];
  const pair = ([id, index]) => {
    paired.push([id, index]);
    lost.delete(id);
    found.delete(index);
  };

  const meant = (item) => meaning(itemSpec(spec, item), item, language);
  const meanings = new Map([...found].map((index) => [index, meant(theirs[index])]));
  for (const id of lost) {
    const sought = meant(known.get(id));
    const index = [...found].find((each) => same(meanings.get(each), sought));
    if (index !== undefined) pair([id, index]);
  }
  for (const isAlike of spec?.types ? [haveOneWording, haveOneId] : spec?.of ? [shareAName] : []) {
    const anonymous = [...found].filter((index) => isAnonymous(ids[index]));
    const alike = [...lost].flatMap((id) => anonymous.filter((index) => isAlike(spec, known.get(id), theirs[index], language)).map((index) => [id, index]));
    alike.filter(([id, index]) => alike.filter(([one, other]) => one === id || other === index).length === 1).forEach(pair);
  }
  return paired;
}

const haveOneId = (_, step, other) => ["id", "type"].every((key) => same(own(step, key), own(other, key)));

function haveOneWording(listSpec, step, other, language) {
  const spec = itemSpec(listSpec, step);
  const said = spec && spec === itemSpec(listSpec, other) ? stillSays(spec, wordingOf(spec), step, other, language) : [];
  return said.length > 0 && !said.includes(false);
}

/** A branch has no name but those of its conditions. */
function shareAName({ of: spec }, item, other, language) {
  const inParts = (field) => {
    const [parts, others] = [item, other].map((each) => [own(each, field.key) ?? []].flat());
    return parts.some((part) => others.some((each) => shareAName(field, part, each, language)));
  };
  const keys = spec.knownBy.filter((key) => key !== "operator"); // most conditions have the same one
  return stillSays(spec, keys, item, other, language).includes(true) || spec.fields.some((field) => field.of && keys.includes(field.key) && inParts(field));
}
