// Joins two edits of one draft.
import { isObject, isString, own, same } from "./json.js";

/** Where both changed the same thing, `settle({keys, mine, theirs})` gives the value to keep. */
export function merge(base, mine, theirs, settle, keys = []) {
  if (same(mine, theirs) || same(base, theirs)) return mine;
  if (same(base, mine)) return theirs;
  const deeper = (sides, key) => merge(...sides, settle, [...keys, String(key)]);
  if (isObject(mine) && isObject(theirs)) {
    const names = [...new Set([...Object.keys(mine), ...Object.keys(theirs)])];
    const entries = names.map((name) => [name, deeper([base, mine, theirs].map((side) => own(side, name)), name)]);
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }
  const lists = [base, mine, theirs].map((side) => side ?? []);
  if (lists.every(Array.isArray)) {
    if (lists.every(hasIdentities)) return byIdentity(lists, deeper);
    if (lists.every((list) => keepsPlaces(list, lists[0]))) {
      const edited = lists[0].map((_, index) => deeper(lists.map((list) => list[index]), index));
      const [myNew, theirNew] = lists.slice(1).map((list) => list.slice(edited.length));
      return [...edited, ...myNew, ...theirNew.filter((item) => !myNew.some((other) => same(item, other)))];
    }
  }
  return settle({ keys, mine, theirs });
}

// A keyword is known by its text, and a step by its id.
const identity = (item) => (isString(item) ? item : own(item, "id"));
const hasIdentities = (list) => list.map(identity).every(isString) && new Set(list.map(identity)).size === list.length;

/** Whether items were only edited and appended, so that position tells which is which. */
function keepsPlaces(list, base) {
  const moved = (item, index) => !same(item, base[index]) && base.some((other) => same(item, other));
  return list.length >= base.length && !list.some(moved);
}

function byIdentity(lists, deeper) {
  const sides = lists.map((list) => new Map(list.map((item) => [identity(item), item])));
  const [base, mine, theirs] = sides.map((side) => [...side.keys()]);
  const iReordered = !same(mine.filter((id) => sides[0].has(id)), base.filter((id) => sides[1].has(id)));
  const [order, others] = iReordered ? [[...mine], theirs] : [[...theirs], mine];
  const lastShared = others.findLastIndex((id) => order.includes(id));
  others.forEach((id, index) => {
    if (!order.includes(id)) order.splice(index > lastShared ? order.length : order.indexOf(others[index - 1]) + 1, 0, id);
  });
  // A step that I removed has no place in my list, so it is named by its id.
  const place = (id) => (sides[1].has(id) ? mine.indexOf(id) : `#${id}`);
  return order.map((id) => deeper(sides.map((side) => side.get(id)), place(id))).filter((item) => item !== undefined);
}
