// Which language the chat's own words are in, and which way a text runs.

const RIGHT_TO_LEFT = ["ar", "ckb", "dv", "fa", "he", "ps", "sd", "ug", "ur", "yi"];
const RIGHT_TO_LEFT_LETTER = /(?=\p{L})[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufeff]/u;
const LEFT_TO_RIGHT_LETTER = /(?=\p{L})[^\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufeff]/u;

const baseOf = (tag) => tag.toLowerCase().split(/[-_]/)[0];

/** The first of the wanted languages that the translations have, or else their first. */
export function bestLanguage(translations, wanted) {
  const tags = Object.keys(translations);
  const like = (tag) => tags.find((each) => each === tag) ?? tags.find((each) => baseOf(each) === baseOf(tag));
  return wanted.filter(Boolean).map(like).find(Boolean) ?? tags[0];
}

export const directionOfLanguage = (tag) => (RIGHT_TO_LEFT.includes(baseOf(tag)) ? "rtl" : "ltr");

/** The language decides for mixed letters, as when an Arabic sentence opens with a brand's name. */
export function directionOf(text, language) {
  if (!RIGHT_TO_LEFT_LETTER.test(text)) return "ltr";
  if (!LEFT_TO_RIGHT_LETTER.test(text)) return "rtl";
  return language ? directionOfLanguage(language) : "auto";
}
