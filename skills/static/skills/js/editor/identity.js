// Which list item is which, however it is moved or edited. The ids are no part of the value.
import { isObject, own } from "./json.js";

const ids = new WeakMap();
const isContainer = (value) => Array.isArray(value) || isObject(value);

export function identity(item) {
  if (!isObject(item)) return `=${JSON.stringify(item)}`; // a keyword is known by its text
  if (!ids.has(item)) ids.set(item, crypto.getRandomValues(new BigUint64Array(1))[0].toString(36));
  return ids.get(item);
}

/** One for each item, no two alike. */
export function identities(list) {
  const distinct = new Set();
  for (const item of list) {
    let id = identity(item);
    while (distinct.has(id)) id += "+";
    distinct.add(id);
  }
  return [...distinct];
}

export const byIdentity = (list) => new Map(identities(list).map((id, index) => [id, list[index]]));

export function identified(item, id) {
  if (isObject(item)) ids.set(item, id);
  return item;
}

/** Its items are the same items, where those of a `clone` are new. */
export function copy(value) {
  if (Array.isArray(value)) return value.map((item) => identified(copy(item), identity(item)));
  return isObject(value) ? Object.fromEntries(Object.entries(value).map(([key, each]) => [key, copy(each)])) : value;
}

function* itemsIn(value) {
  for (const each of isContainer(value) ? Object.values(value) : []) {
    if (Array.isArray(value) && isObject(each)) yield each;
    yield* itemsIn(each);
  }
}

/** As the server keeps them beside a draft. */
export const itemIds = (value) => [...itemsIn(value)].map(identity);

/** The value that the server sent. Items that come without ids are numbered, the same in every tab. */
export function received({ value, revision, itemIds: known = [] }) {
  [...itemsIn(value)].forEach((item, index) => ids.set(item, known[index] ?? `@${revision}.${index}`));
  return value;
}

export const isNumbered = (id) => id.startsWith("@");

/** Whether the id says nothing of where its item came from. */
export const isAnonymous = (id) => isNumbered(id) || id.startsWith("=");

/** Where what was at `path` in `before` is in `after`, and what it holds in each. */
export function follow(path, before, after) {
  const fits = (key) => path === key || path.startsWith(`${key}.`) || path.startsWith(`${key}:`);
  const key = isContainer(before) ? Object.keys(before).findLast(fits) : undefined;
  if (key === undefined) return { path, before, after };
  const moved = Array.isArray(before) && Array.isArray(after) ? identities(after).indexOf(identities(before)[key]) : key;
  const inner = follow(path.slice(key.length + 1), before[key], own(after, moved));
  return { ...inner, path: `${moved}${path.charAt(key.length)}${inner.path}` };
}
