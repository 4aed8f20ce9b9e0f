// The server's routes. The shapes of their requests and answers are in wire.d.ts.

/** @import { Action, ActionAnswer, Refusal, SavedGame, StateView } from "./wire.js" */

/**
 * @typedef {"offline" | "no-key"} Absence why the program does not answer
 * @typedef {Omit<Partial<Refusal>, "reason"> & {reason: Refusal["reason"] | Absence | "no-answer" | "too-large"}} Denial
 * @typedef {Omit<Partial<ActionAnswer>, "refusal"> & {refusal?: Denial | null}} Answer
 */

const MAX_REQUEST_BYTES = 1 << 20;
/** The server answers a wait after 20 seconds at the latest, so one that is silent for longer is gone. */
const PATIENCE = 25_000;
/** It stays in the address, so that a bookmark has it. */
const KEY = new URLSearchParams(location.search).get("key") ?? "";

/** @param {string} route @param {Record<string, string>} query @returns {string} */
export function address(route, query = {}) {
  return `api/${route}?${new URLSearchParams({ ...query, key: KEY })}`;
}

/** @param {string} url @param {RequestInit} options @returns {Promise<unknown>} the JSON, or an `Absence` */
async function call(url, options = {}) {
  try {
    const response = await fetch(url, options);
    return response.status === 401 ? "no-key" : await response.json();
  } catch {
    return "offline";
  }
}

/** The requests under way, by their text. @type {Map<string, Promise<Answer>>} */
const underWay = new Map();

/**
 * A key that is held down on a button asks for the same thing again and again. It is sent once, and all get the answer.
 * @param {Action & {revision: number}} request @returns {Promise<Answer>}
 */
export function post(request) {
  const text = JSON.stringify(request);
  const answer = underWay.get(text) ?? postText(text).finally(() => underWay.delete(text));
  underWay.set(text, answer);
  return answer;
}

/** @param {string} text @returns {Promise<Answer>} */
async function postText(text) {
  const body = new Blob([text], { type: "application/json" });
  if (body.size > MAX_REQUEST_BYTES) return { refusal: { reason: "too-large" } };
  const answer = /** @type {ActionAnswer | Absence} */ (await call(address("action"), { method: "POST", body }));
  // One request can fail while the program and its clocks run on. Only the watch says that it is away.
  if (answer === "offline") return { refusal: { reason: "no-answer" } };
  return answer === "no-key" ? { refusal: { reason: answer } } : answer;
}

/** @param {number} [before] only games with a lower number @returns {Promise<SavedGame[] | Absence>} */
export function savedGames(before) {
  return /** @type {Promise<SavedGame[] | Absence>} */ (call(address("games", before ? { before: `${before}` } : {})));
}

/** Reports each new state for ever, or why there is none. @param {(state: StateView | Absence) => void} report */
export async function watch(report) {
  let version = 0;
  for (;;) {
    const answer = call(address("state", { after: `${version}` }), { signal: AbortSignal.timeout(PATIENCE) });
    const state = /** @type {StateView | Absence} */ (await answer);
    version = typeof state === "string" ? 0 : state.version;
    report(state);
    // No key that was wrong becomes right by asking again.
    if (state === "no-key") return;
    if (!version) await new Promise((resume) => setTimeout(resume, 1000));
    // A browser has only a few connections to one server, so a hidden tab gives up its own.
    if (document.hidden)
      await new Promise((resume) => document.addEventListener("visibilitychange", resume, { once: true }));
  }
}
