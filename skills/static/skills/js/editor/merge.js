// Joins two edits of one value, item by item.
import { byIdentity, copy, identified, isNumbered } from "./identity.js";
import { isObject, own, same } from "./json.js";
import { isTypedOver, recognise } from "./likeness.js";
import { inFull, meaning } from "./meaning.js";
import { keepingLinks } from "./merge-links.js";
import { blank, inside, itemSpec } from "./spec.js";

/** To settle a collision over one item by keeping both versions, as two items. */
export const BOTH_ITEMS = Symbol("both items");

/**
 * Returns the `merged` value, and `theirs` with its items under the ids that they have in `base`.
 *
 * Where the edits collide, `settle({spec, trail, base, mine, theirs})` gives the value to keep. The
 * trail leads there by keys and item ids. If an item may have been replaced, `combine(settle)` gives
 * it with both edits. `isSuspect` marks an item of theirs that may be one which I removed. With
 * `isOrder`, the sides are lists in two orders, and one of them must be returned.
 */
export function merge({ spec, defaultLanguage: language }, base, mine, theirs, settle) {
  theirs = copy(theirs);
  const context = { language, settle, doubtful: new Set(recognise(spec, base, theirs, language)) };
  const merged = keepingLinks(spec, [base, mine, theirs].map(copy), (sides) => mergeValues(context, spec, sides, []));
  return { merged, theirs };
}

function mergeValues(context, spec, sides, trail) {
  if (same(sides[0], sides[2])) return sides[1];
  const [base, mine, theirs] = sides.map((side) => meaning(spec, side, context.language));
  if (same(base, mine)) return sides[2];
  if (same(base, theirs) || same(mine, theirs)) return sides[1];

  const full = sides.map((side) => inFull(spec, side, context.language));
  const collision = { spec, trail, base: sides[0], mine: sides[1], theirs: sides[2] };
  if (isObject(full[1]) && isObject(full[2])) {
    const combine = (settle) => mergeObjects({ ...context, settle }, spec, full, trail);
    const mayBeReplaced = context.doubtful.has(trail.at(-1)) || sides.some((side) => isTypedOver(spec, sides[0], side, context.language));
    return mayBeReplaced ? context.settle({ ...collision, combine }) : combine(context.settle);
  }
  const lists = full.map((side) => side ?? (spec?.widget === "value" ? null : []));
  if (lists.every(Array.isArray) && !haveRivalValues(spec, lists)) return mergeLists(context, spec, lists, trail);
  return context.settle(collision);
}

function mergeObjects(context, spec, sides, trail) {
  const [, mine, theirs] = sides;
  const keys = [...new Set([...Object.keys(mine), ...Object.keys(theirs)])];
  const merged = (key) => mergeValues(context, spec && inside(spec, mine, key), sides.map((side) => own(side, key)), [...trail, key]);
  return Object.fromEntries(keys.map((key) => [key, merged(key)]).filter(([, value]) => value !== undefined));
}

/** Unlike keywords, operands and the values in a condition's list are typed over, and both may have typed over one. */
function haveRivalValues(spec, lists) {
  if (spec?.widget === "day") return true; // two people's periods would add up to hours that neither meant
  if (spec && !["value", "operands"].includes(spec.widget)) return false;
  const [base, ...edits] = lists.map((list) => [...byIdentity(list).keys()]);
  return base.some((id) => edits.every((edit) => !edit.includes(id))) && edits.every((edit) => edit.some((id) => !base.includes(id)));
}

function mergeLists(context, spec, lists, trail) {
  const sides = lists.map(byIdentity);
  const [repeated, suspects] = [addedByBoth(context, spec, sides), perhapsRemovedByMe(sides)];
  return mergeOrders(context, spec, sides, trail).flatMap((id) => {
    const versions = sides.map((side) => side.get(id));
    const inner = itemSpec(spec, versions[1] ?? versions[2] ?? versions[0]);
    const item = suspects.has(id) && !repeated.has(id)
      ? context.settle({ spec: inner, trail: [...trail, id], theirs: versions[2], isSuspect: true })
      : mergeValues(context, inner, versions, [...trail, id]);
    if (item === BOTH_ITEMS) return [identified(versions[2], id), copy(versions[1])];
    return item === undefined || repeated.has(id) ? [] : [identified(item, id)];
  });
}

/** The ids of their new items that say just what one of mine does. Two blank ones are yet to differ. */
function addedByBoth({ language }, spec, [base, mine, theirs]) {
  if (!spec?.of) return new Set();
  const meant = (item) => meaning(spec.of, item, language);
  const added = (side, other) => [...side].filter(([id, item]) => !base.has(id) && !other.has(id) && !same(meant(item), meant(blank(spec.of))));
  const myNew = added(mine, theirs).map(([, item]) => meant(item));
  return new Set(added(theirs, mine).filter(([, item]) => myNew.some((other) => same(meant(item), other))).map(([id]) => id));
}

/** Without ids, a new item of theirs may be one that I removed, changed out of recognition. */
function perhapsRemovedByMe([base, mine, theirs]) {
  const isOneGone = [...base.keys()].some((id) => !mine.has(id) && !theirs.has(id));
  return new Set([...theirs.keys()].filter((id) => isOneGone && isNumbered(id) && !base.has(id) && !mine.has(id)));
}

/** The ids in the order of whoever reordered, with the other's new ones after their neighbours. */
function mergeOrders({ settle }, spec, sides, trail) {
  const [base, mine, theirs] = sides.map((side) => [...side.keys()]);
  const disagree = (one, other) => !same(one.filter((id) => other.includes(id)), other.filter((id) => one.includes(id)));
  let isMine = disagree(base, mine);
  if (isMine && disagree(base, theirs) && disagree(mine, theirs) && (spec?.of || spec?.types)) {
    const collision = { spec, trail, isOrder: true, mine: [...sides[1].values()], theirs: [...sides[2].values()] };
    isMine = settle(collision) === collision.mine;
  }
  const [order, others] = isMine ? [[...mine], theirs] : [[...theirs], mine];
  const lastShared = others.findLastIndex((id) => order.includes(id));
  others.forEach((id, index) => {
    if (order.includes(id)) return;
    const supplants = order.includes(base[index]) && !others.includes(base[index]) && base[index - 1] === others[index - 1];
    const after = supplants ? base[index] : index > lastShared ? order.at(-1) : others[index - 1];
    order.splice(order.indexOf(after) + 1, 0, id);
  });
  return order;
}
