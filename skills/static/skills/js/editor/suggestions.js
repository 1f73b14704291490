// Completes a path or a name as it is typed.
import { element } from "../dom.js";
import { optionsOf } from "./controls.js";
import { flowNamed, stepsOf } from "./flow.js";
import { describe, fieldsFor } from "./known-data.js";

/** The names that the flow which this box's step calls has a use for. */
function flowInputs(box) {
  const called = flowNamed(stepsOf()[box.dataset.key.split(".")[1]].skill);
  return called ? [...called.needs.map((key) => [key, "It reads this"]), ...Object.keys(called.stores).map((key) => [key, "It saves this"])] : [];
}

// By the id of a <datalist>.
const SOURCES = {
  "known-data": (box) => fieldsFor(box.dataset.key).map((field) => [field.path, describe(field)]),
  "flow-inputs": flowInputs,
};

document.body.append(...Object.keys(SOURCES).map((id) => element("datalist", { id })));
document.addEventListener("focusin", ({ target }) => {
  if (SOURCES[target.list?.id]) target.list.replaceChildren(...optionsOf(SOURCES[target.list.id](target)));
});
