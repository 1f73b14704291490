// A link names its step by an ID that either side of a merge may have changed, or given to another step.
import { byIdentity } from "./identity.js";
import { isString, own } from "./json.js";
import { freeName, walk } from "./spec.js";

/** Runs `merge(sides)` with one name for each step in every link, then gives the links the steps' final IDs. */
export function keepingLinks(spec, sides, merge) {
  const [base, mine, theirs] = sides.map(stepIds);
  const names = new Map();
  for (const [identity, id] of [...theirs, ...mine, ...base]) {
    if (!names.has(identity)) names.set(identity, freeName(id, new Set(names.values())));
  }
  for (const side of sides) relink(spec, side, [...stepIds(side)].map(([identity, id]) => [id, names.get(identity)]));

  const merged = merge(sides);
  separateNamesakes(merged, mine, theirs);
  const final = stepIds(merged);
  const taken = new Set(final.values());
  // A link to a step that is gone must lead nowhere, so that the check points it out.
  relink(spec, merged, [...names].map(([identity, name]) => [name, final.get(identity) ?? freeName(name, taken)]));
  return merged;
}

const namedSteps = ({ steps }) => [...byIdentity(Array.isArray(steps) ? steps : [])].filter(([, step]) => isString(own(step, "id")));
const stepIds = (draft) => new Map(namedSteps(draft).map(([identity, step]) => [identity, step.id]));

/** Of two `renames` of one name, the first counts. */
function relink(spec, draft, renames) {
  const renamed = new Map(renames.toReversed());
  walk(spec, draft, ({ widget }, holder, key) => {
    if (widget === "step" && renamed.has(holder[key])) holder[key] = renamed.get(holder[key]);
  });
}

/** Two people who each add a question get the same generated ID, but mean two steps. */
function separateNamesakes(merged, mine, theirs) {
  const steps = namedSteps(merged);
  for (const [id, namesakes] of Map.groupBy(steps, ([, step]) => step.id)) {
    const [ofMine, ofTheirs] = [mine, theirs].map((side) => namesakes.filter(([identity]) => side.get(identity) === id));
    const keepers = ofTheirs.length ? ofTheirs : ofMine;
    for (const [, step] of namesakes.filter((each) => !keepers.includes(each))) {
      step.id = freeName(id, new Set([...steps.map(([, other]) => other.id), ...mine.values(), ...theirs.values()]));
    }
  }
}
