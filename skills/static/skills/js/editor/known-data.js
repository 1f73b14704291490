// What the server says that each step can read. A field is `{path, kind, values?, about?}`.
import { stepsOf } from "./flow.js";
import { form, refresh } from "./form.js";
import { isString, own, parse } from "./json.js";

const recent = parse(document.getElementById("recent-data").textContent);
const GENERAL = [
  { title: "Sent by your bot lately", fields: recent.filter(({ path }) => !form.everywhere.some((each) => each.path === path)) },
  { title: "Always known", fields: form.everywhere },
];
let known = form.stored.data ?? { steps: [], sources: [] };

document.addEventListener("draft:saved", ({ detail }) => {
  known = detail.data;
  refresh();
});

/** The sources of data, each `{title, fields}`, for the control at this place in the form. */
export function sourcesFor(place) {
  const [section, index, key] = place.split(".");
  if (section !== "steps") return GENERAL;
  const id = own(stepsOf()[index], "id");
  const at = known.steps.indexOf(id);
  const readsItsOwn = key === "tool_result_message" || key === "assignments";
  const canRead = ({ step, readers, isFailure }) => readers.includes(at) || (step === id ? readsItsOwn && !isFailure : at < 0);
  return [...known.sources.filter(canRead), ...GENERAL];
}

export const fieldsFor = (place) => sourcesFor(place).flatMap(({ fields }) => fields);

const bare = (path) => path.trim().replace(/^collected_?data\./i, "");

/** What is known of the data at `path`. Where several steps store it, their options are joined. */
export function fieldAt(path, place) {
  const found = isString(path) ? fieldsFor(place).filter((each) => bare(each.path) === bare(path)) : [];
  if (!found.length || found.some(({ kind }) => kind !== found[0].kind)) return undefined;
  const values = found.every((each) => each.values) ? [...new Map(found.flatMap((each) => each.values))] : undefined;
  return { ...found[0], values };
}

export const isWhole = ({ kind }) => kind === "group" || kind === "list";

/** The fields of a list's items, by their paths inside an item. */
export function itemFields(path, place) {
  const start = `${bare(path)}.0.`;
  const inside = fieldsFor(place).filter((each) => bare(each.path).startsWith(start));
  return inside.map((each) => ({ ...each, path: bare(each.path).slice(start.length) })).filter((each) => !/\.0(\.|$)/.test(each.path));
}

/** `[value, label]` for all that it can be, if that is known. */
export const valuesOf = (field) => (field?.kind === "yes_no" ? [[true, "Yes"], [false, "No"]] : field?.values);

const KINDS = { text: "Text", number: "Number", yes_no: "Yes or no", date: "Date", time: "Time", choice: "The chosen option", list: "List", group: "All of it" };

export function describe({ path, kind, about }) {
  return about ?? [KINDS[kind], /\.0(\.|$)/.test(path) && "first item"].filter(Boolean).join(", ");
}
