// Every widget, by the name that the server's description of a form uses.
import { calledFlow, namedArguments, operands, tool } from "./arguments.js";
import { chips, paths } from "./chips.js";
import { condition } from "./conditions.js";
import { group, list } from "./fields.js";
import { form } from "./form.js";
import { anyTool, checkbox, code, language, line, longProse, model, number, path, prose, region, select, time, timeZone, tools, yesNo } from "./inputs.js";
import { optionsFrom } from "./options-from.js";
import { languages, picks } from "./picks.js";
import { keyBox, optionValue } from "./renaming.js";
import { step, stepId } from "./step-links.js";
import { steps } from "./steps.js";
import { text } from "./texts.js";
import { value } from "./values.js";
import { dates, day, week } from "./week.js";

Object.assign(form.widgets, {
  checkbox, chips, code, condition, dates, day, group, language, languages, list, model, number,
  operands, path, paths, picks, prose, region, select, step, steps, text, time, tool, tools,
  value, week,
  any_tool: anyTool,
  arguments: namedArguments,
  flow: calledFlow,
  label_paths: text,
  line: (spec, slot) => (spec.stores ? keyBox : line)(spec, slot),
  long_prose: longProse,
  options_from: optionsFrom,
  phrases: group,
  scalar: optionValue,
  step_id: stepId,
  time_zone: timeZone,
  yes_no: yesNo,
});
