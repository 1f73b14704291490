// Where a choice gets its options: from the author, or from a list in the data.
import { element } from "../dom.js";
import { dropDown, grouped, labelled } from "./controls.js";
import { pathBox } from "./data-menu.js";
import { canShow, group, strays } from "./fields.js";
import { stepAround } from "./flow.js";
import { form, redraw } from "./form.js";
import { isEmpty, isObject, isString, own, put } from "./json.js";
import { isWhole, itemFields } from "./known-data.js";
import { languageName } from "./spec.js";
import { undoable } from "./undo.js";

const ORIGINS = [["listed", "Written here"], ["data", "From a list, such as a tool's answer"]];

export function optionsFrom(spec, slot) {
  if (spec.fields.some((each) => !canShow(each, slot.at(each.key).value))) return group(spec, slot);
  const choose = (origin) => {
    const dropped = origin === "data" ? stepAround(slot).at("input_validation").at("options") : slot;
    const isLoss = origin === "data" ? !isEmpty(dropped.value) : Boolean(slot.value.path);
    const change = () => {
      dropped.write(undefined);
      if (origin === "data") slot.write({ path: "" });
    };
    if (isLoss) return undoable("The old options are removed.", change, `${slot.path}:origin`);
    change();
    redraw();
  };
  const origin = dropDown(`${slot.path}:origin`, ORIGINS, slot.value ? "data" : "listed", choose);
  const choice = labelled({ label: spec.label }, slot, origin);
  if (!slot.value) return choice;
  const specs = Object.fromEntries(spec.fields.map((each) => [each.key, each]));
  const fields = [listBox(specs.path, slot), partBox(specs.value, slot.at("value"), slot), labelBox(specs.label, slot)];
  return grouped({}, slot, element("div", { class: "fields" }, choice, fields), strays(spec, slot));
}

const partsOf = (source) => (isString(source.value.path) ? itemFields(source.value.path, source.path) : []);

function listBox(spec, source) {
  const path = source.at("path");
  const { box, body } = pathBox(path, (text) => path.write(text), { placeholder: spec.empty, fits: ({ kind }) => kind === "list" || kind === "any" });
  // The usual names spare the operator two more choices.
  box.addEventListener("change", () => {
    const parts = partsOf(source).filter((part) => !isWhole(part)).map((part) => part.path);
    if (!parts.length || source.value.value || source.value.label) return;
    const named = (pattern) => parts.find((part) => pattern.test(part));
    source.at("value").write(named(/^(id|sku|code|value)$/i) ?? named(/(_id|Id)$/) ?? parts[0]);
    source.at("label").write(named(/^(label|name|title)$/i) ?? named(/(label|name|title)/i));
  });
  return labelled(spec, path, box, { body });
}

function partBox(spec, slot, source, fits = (part) => !isWhole(part)) {
  const sources = () => [{ title: "In each item", fields: partsOf(source) }];
  const { box, body } = pathBox(slot, (text) => slot.write(text || undefined), { placeholder: spec.empty, list: null, sources, fits });
  return labelled(spec, slot, box, { body });
}

/** The label's field in the open language. One that is only in the default language serves them all. */
function labelBox(spec, source) {
  const [tag, usual, slot] = [form.language, form.defaultLanguage, source.at("label")];
  const byLanguage = () => (isObject(slot.value) ? { ...slot.value } : slot.value ? { [usual]: slot.value } : {});
  const stored = (path) => {
    const all = byLanguage();
    put(all, tag, path);
    return Object.keys(all).some((each) => each !== usual) ? all : own(all, usual);
  };
  const worded = tag === usual ? spec : { ...spec, label: `${spec.label}, in ${languageName(tag)}`, empty: `As in ${languageName(usual)}` };
  return partBox(worded, slot.through(() => own(byLanguage(), tag), stored), source, ({ kind }) => kind !== "list");
}
