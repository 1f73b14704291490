// A draft may hold any JSON, and what is not edited must come back as it was.

/** Numbers that JavaScript would round or respell are kept as they were written. */
export function parse(text) {
  return JSON.parse(text, (_, value, { source } = {}) =>
    typeof value === "number" && source && source !== String(value) ? JSON.rawJSON(source) : value,
  );
}

export const clone = (value) => (value === undefined ? value : parse(JSON.stringify(value)));
export const isString = (value) => typeof value === "string";
export const isNumber = (value) => typeof value === "number" || Boolean(JSON.isRawJSON?.(value));
export const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value) && !isNumber(value);
export const isEmpty = (value) =>
  value == null || value === "" || ((Array.isArray(value) || isObject(value)) && Object.keys(value).length === 0);

/** Never what an object inherits: a key may well be "constructor". */
export function own(holder, key) {
  return (Array.isArray(holder) || isObject(holder)) && Object.hasOwn(holder, key) ? holder[key] : undefined;
}

/** `undefined` removes the key or item. */
export function put(holder, key, value) {
  if (value !== undefined) Object.defineProperty(holder, key, { value, enumerable: true, writable: true, configurable: true });
  else if (Array.isArray(holder)) holder.splice(key, 1);
  else delete holder[key];
}

export function same(one, other) {
  if (!(isObject(one) && isObject(other)) && !(Array.isArray(one) && Array.isArray(other))) {
    return JSON.stringify(one) === JSON.stringify(other);
  }
  const keys = Object.keys(one);
  return keys.length === Object.keys(other).length && keys.every((key) => same(one[key], own(other, key)));
}

/** The number that was typed, or `undefined`. */
export function numberIn(text) {
  const digits = text.trim().replace(/[٠-٩۰-۹]/g, (digit) => digit.charCodeAt(0) % 16);
  if (!/^-?(\d{1,18}(\.\d*)?|\.\d+)$/.test(digits)) return undefined;
  return /^-?[1-9]\d*$/.test(digits) ? parse(digits) : Number(digits);
}

export function inWords(value) {
  if (isEmpty(value)) return "(nothing)";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (Array.isArray(value)) return value.map(inWords).join(value.some(isObject) ? "\n\n" : ", ");
  if (!isObject(value)) return isString(value) ? value : JSON.stringify(value);
  return Object.entries(value).map(([key, each]) => `${key.replaceAll("_", " ")}: ${inWords(each)}`).join("\n");
}
