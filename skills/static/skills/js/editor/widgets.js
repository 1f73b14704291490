// Every widget, by the name that the server's description of a form uses.
import { chips, paths } from "./chips.js";
import { condition } from "./conditions.js";
import { group, list } from "./fields.js";
import { form } from "./form.js";
import { checkbox, code, language, line, longProse, number, path, prose, region, select, timeZone, tools } from "./inputs.js";
import { step, stepId } from "./step-links.js";
import { steps } from "./steps.js";
import { text } from "./texts.js";
import { tool, toolArguments } from "./tool-step.js";
import { scalar, value } from "./values.js";

Object.assign(form.widgets, {
  checkbox, chips, code, condition, group, language, line, list, number, path, paths, prose, region,
  scalar, select, step, steps, text, tool, tools, value,
  arguments: toolArguments,
  long_prose: longProse,
  phrases: group,
  plain_text: text,
  bound: number,
  yes_no: checkbox,
  ticks: chips,
  languages: chips,
  operands: value,
  flow: line,
  step_id: stepId,
  time_zone: timeZone,
});
