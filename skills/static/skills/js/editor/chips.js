// A list of words or phrases.
import { element } from "../dom.js";
import { iconButton, labelled, textBox } from "./controls.js";
import { form, live } from "./form.js";
import { same } from "./json.js";
import { whenIdle } from "./typing.js";
import { withUndo } from "./undo.js";

export const paths = (spec, slot) => chips(spec, slot, { list: "known-data" });

// Not the comma in "1,000".
const SEPARATOR = /(?<!\d),|,(?!\d)|[;\t،؛，、；]/;
const PHRASE = new RegExp(`\\s*["“„«]([^"“”„«»]+)["”“»]\\s*(?:${SEPARATOR.source}|$)|(.*?)(?:${SEPARATOR.source}|$)`, "g");

/** The phrases in "invoice, receipt, bill". Quotes keep one whole. */
export const phrasesIn = (text) => [...text.matchAll(PHRASE)].map(([, quoted, bare]) => (quoted ?? bare).trim()).filter(Boolean);

/** What is still in the box counts as the last item, so it is saved with or without Enter. */
export function chips(spec, slot, attributes = {}) {
  let items = [...(slot.value ?? [])];
  const split = spec.item ? (text) => [text.trim()] : phrasesIn; // a sentence has commas of its own
  const asTyped = (text) => (same(split(text), [text]) ? text : `"${text}"`);
  const plus = (texts) => [...items, ...new Set(texts.flatMap(split).filter((text) => text && !items.includes(text)))];
  const save = () => slot.write(plus([box.value]));
  const placeholder = form.readOnly ? null : spec.item ? "Type, then press Enter" : "Separate with commas or Enter";
  const box = textBox(slot.path, "", save, { placeholder, enterkeyhint: "enter", ...attributes });
  box.withdraw = () => box.value && slot.write(items);
  // A list of sentences scrolls, so the keyboard must reach it.
  const shown = element("ul", spec.item ? { tabindex: 0, "aria-label": `Every ${spec.item}` } : {});

  function become(next, text = box.value) {
    [items, box.value] = [next, text];
    save();
    draw();
  }

  function draw() {
    shown.replaceChildren(...items.map(chip));
  }

  function chip(text, index) {
    const remove = () => {
      withUndo(`“${text}” is removed.`, () => become(items.toSpliced(index, 1)), slot.path);
      box.focus();
    };
    return element("li", { class: "chip" }, element("bdi", {}, text), iconButton("close", `Remove ${text}`, remove, { tabindex: -1 }));
  }

  box.addEventListener("keydown", (event) => {
    if (form.readOnly || event.isComposing || event.keyCode === 229) return; // Enter may end a composition
    if (event.key === "Enter" && box.value) become(plus([box.value]), "");
    else if (event.key === "Backspace" && !box.value && items.length && !event.repeat) become(items.slice(0, -1), asTyped(items.at(-1)));
    else return;
    event.preventDefault();
  });

  box.addEventListener("paste", (event) => {
    const pasted = event.clipboardData.getData("text");
    if (form.readOnly || !/[\r\n]/.test(pasted)) return;
    event.preventDefault();
    box.setRangeText(pasted.replace(/[\r\n]+/g, "\u2028"));
    become(plus(box.value.split("\u2028")), "");
  });

  box.addEventListener("blur", () => {
    whenIdle(() => box.value && box.isConnected && document.activeElement !== box && become(plus([box.value]), ""));
  });

  // The whole list is one stop for Tab; the arrow keys reach each chip's button.
  function onkeydown({ key, target }) {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const stops = [...shown.querySelectorAll("button"), box];
    if (by && (target !== box || !box.value)) stops[stops.indexOf(target) + by]?.focus();
  }

  // A rename may rewrite a path.
  live(() => {
    if (attributes.list && !box.value && !same(items, slot.value ?? [])) {
      items = [...(slot.value ?? [])];
      draw();
    }
  });

  draw();
  const onclick = ({ target }) => target.matches(".chips, ul") && box.focus();
  return labelled(spec, slot, box, { body: element("div", { class: spec.item ? "chips sentences" : "chips", onkeydown, onclick }, shown, box) });
}
