// Two edits of one piece of prose, as one text.
import { diff3Merge, diffComm } from "../../vendor/node-diff3-4.0.0/diff3.js";

const PASSAGE_WORDS = 6; // a shorter run of the same words may be chance

// Each word with the space before it. Chinese has no spaces, so a character is a word.
const words = (text) => ` ${text}`.match(/\s*(?:\p{Script=Han}|[^\s\p{Script=Han}]+)|\s+/gu);

/** Both edits, and once what neither touched. Where they overlap, my words and then theirs. */
export function mergeTexts(base, mine, theirs) {
  const regions = diff3Merge(words(mine), words(base), words(theirs));
  return regions.flatMap(({ ok, conflict }) => ok ?? oneThenOther(conflict.a, conflict.b)).join("").replace(/^ /, "");
}

/** A passage that both wrote comes once. */
function oneThenOther(mine, theirs) {
  const parts = [{ mine: [], theirs: [], shared: [] }];
  for (const { common, buffer1 = common, buffer2 = common } of diffComm(mine, theirs)) {
    const part = parts.at(-1);
    if (common?.length >= Math.min(PASSAGE_WORDS, mine.length, theirs.length)) {
      part.shared = common;
      parts.push({ mine: [], theirs: [], shared: [] });
    } else {
      part.mine.push(...buffer1);
      part.theirs.push(...buffer2);
    }
  }
  return parts.flatMap((part) => [...part.mine, ...part.theirs, ...part.shared]);
}
