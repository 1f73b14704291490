// The Markdown that replies are written in, as elements. HTML stays text, and a picture is a link to it.
import { element, link } from "./dom.js";

const FENCE = /^\s*```[^`]*$/;
const HEADING = /^#{1,6} +(.+)/;
const QUOTE = /^> ?/;
const RULE = /^(-{3,}|\*{3,}|_{3,})\s*$/;
const ITEM = /^( *)(?:[-*+]|(\d{1,3})[.)]) +(?=\S)/;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[-|: ]+$/;
const DEEPEST = 6;

export function markdown(text) {
  return blocks(text.split(/\r\n?|\n/), 0);
}

function blocks(lines, depth) {
  const made = [];
  let at = 0;
  const takeWhile = (belongs) => {
    const start = at;
    while (at < lines.length && belongs(lines[at])) at++;
    return lines.slice(start, at);
  };
  const isTable = () => lines[at].includes("|") && TABLE_RULE.test(lines[at + 1] ?? "");
  const isProse = (line) =>
    line.trim() && !isTable() && ![FENCE, HEADING, QUOTE, RULE, ITEM].some((start) => start.test(line));

  function list() {
    const [, indent, number] = ITEM.exec(lines[at]);
    const isInside = (line) => !line.trim() || line.search(/\S/) > indent.length + 1;
    const items = [];
    for (let item; (item = ITEM.exec(lines[at] ?? "")) && !item[2] === !number; ) {
      const first = lines[at++].slice(item[0].length);
      const rest = takeWhile(isInside).map((line) => line.slice(Math.min(item[0].length, line.search(/\S/))));
      const content = blocks([first, ...rest], depth + 1);
      // Its own number, since a customer may answer with it.
      items.push(element("li", number ? { value: item[2] } : {}, ...content));
    }
    return element(number ? "ol" : "ul", {}, ...items);
  }

  function block(line) {
    if (FENCE.test(line)) {
      at++;
      const code = takeWhile((each) => !FENCE.test(each));
      at++;
      return element("pre", { dir: "ltr" }, code.join("\n"));
    }
    if (RULE.test(line)) {
      at++;
      return element("hr");
    }
    if (HEADING.test(line)) return element("p", {}, element("strong", {}, ...inline(HEADING.exec(lines[at++])[1])));
    if (QUOTE.test(line)) {
      const quoted = takeWhile((each) => QUOTE.test(each)).map((each) => each.replace(QUOTE, ""));
      return element("blockquote", {}, ...blocks(quoted, depth + 1));
    }
    if (ITEM.test(line)) return list();
    if (isTable()) return table(takeWhile((each) => each.includes("|")));
    return element("p", {}, ...inline(takeWhile(isProse).join("\n")));
  }

  if (depth > DEEPEST) return [lines.join("\n")];
  while (at < lines.length) {
    if (lines[at].trim()) made.push(block(lines[at]));
    else at++;
  }
  return made;
}

function table([head, , ...rows]) {
  const cells = (line) => line.trim().replace(/^\||\|$/g, "").split(/(?<!\\)\|/);
  const row = (tag, line) => element("tr", {}, ...cells(line).map((cell) => element(tag, {}, ...inline(cell.trim()))));
  const whole = element("table", {}, row("th", head), ...rows.map((line) => row("td", line)));
  return element("div", { className: "table", tabIndex: 0 }, whole);
}

// Each span has a longest length, so that marks which are never closed cost little.
const SPAN = new RegExp(
  [
    /\\(?<escaped>[!-\/:-@\[-`\{-~])/,
    /`(?<code>[^`\n]{1,500})`/,
    /!?\[(?<label>[^\[\]]{0,500})\]\((?<address>(?:[^\s()]|\([^\s()]{0,200}\)){1,2000})(?: "[^"\n]{0,200}")?\)/,
    /<(?<bracketed>(?:https?|mailto):[^\s<>]{1,2000})>/,
    /(?<bare>https?:\/\/(?:[^\s<>()，。！？；）]|\([^\s()]{0,200}\)){1,2000}(?<![.,:;!?'"*،؛؟]))/,
    /(?<!\*)\*\*(?<strong>\*?[^\s*].{0,500}?)(?<!\s)\*\*(?!\*)/,
    /(?<![\p{L}\d_])__(?<strong2>[^\s_].{0,500}?)(?<!\s)__(?![\p{L}\d_])/u,
    /(?<![a-z\d*])\*(?<em>[^\s*][^*]{0,500})(?<!\s)\*(?![a-z\d*])/,
    /(?<![\p{L}\d_])_(?<em2>[^\s_][^_]{0,500})(?<!\s)_(?![\p{L}\d_])/u,
    /~~(?<struck>[^\s~][^~]{0,500})~~/,
  ]
    .map((pattern) => pattern.source)
    .join("|"),
  "giu",
);

function inline(text, isInLink = false) {
  const nodes = [];
  let end = 0;
  for (const found of text.matchAll(SPAN)) {
    nodes.push(text.slice(end, found.index), span(found.groups, isInLink));
    end = found.index + found[0].length;
  }
  return [...nodes, text.slice(end)];
}

function span({ escaped, code, label, address, bracketed, bare, strong, strong2, em, em2, struck }, isInLink) {
  const around = (tag, text) => element(tag, {}, ...inline(text, isInLink));
  const url = bracketed ?? bare;
  if (code) return element("code", { dir: "auto" }, code);
  if (address) return link(address, ...(label ? inline(label, true) : [address]));
  if (url) return isInLink ? url : Object.assign(link(url, url), { dir: "ltr" });
  if (strong ?? strong2) return around("strong", strong ?? strong2);
  if (em ?? em2) return around("em", em ?? em2);
  return struck ? around("s", struck) : escaped;
}
