import { csrfToken } from "../dom.js";
import { form } from "./form.js";
import { parse } from "./json.js";

const PATIENCE_MS = 30_000;

export class LoggedOut extends Error {}

/** Posts JSON to what this page edits. A conflict is an answer; any other failure throws, in plain words. */
export async function send(body) {
  let response, text;
  try {
    response = await fetch(form.saveUrl, {
      method: "POST",
      headers: { "Content-Type": "application/json", "X-CSRFToken": csrfToken() },
      body,
      redirect: "manual",
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    text = await response.text();
  } catch {
    throw new Error("The server cannot be reached.");
  }
  const isOurs = response.headers.get("Content-Type")?.startsWith("application/json");
  if (response.type === "opaqueredirect" || (response.status === 403 && !isOurs)) throw new LoggedOut("You have been logged out.");
  if (!isOurs) throw new Error(`The server had a problem (error ${response.status}).`);
  const answer = parse(text);
  if (!response.ok && response.status !== 409) throw new Error(answer.detail);
  return answer;
}
