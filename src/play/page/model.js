// What the page knows: the server's state, and what the player is doing with it. Whoever changes it calls `changed`.

import { post } from "./api.js";

/** @import { Action, Side, StateView } from "./wire.js" */
/** @import { Absence, Answer } from "./api.js" */

export const page = {
  state: /** @type {StateView | null} */ (null),
  /** When the state came, by `performance.now`. */
  receivedAt: 0,
  /** Why the program does not answer, and since when. */
  away: /** @type {{why: Absence, since: number} | null} */ (null),
  /** The ply on the board, which is not the last while looking back. */
  shown: 0,
  /** Whether the player has turned the board from how the game sets it. */
  turned: sessionStorage.getItem("turned") === "true",
  /** What came of the player's last action, in this position. */
  feedback: /** @type {Answer} */ ({}),
  /** Who has declined a draw. Unlike feedback it outlasts the engine's move, until the player does something. */
  declined: /** @type {Side | null} */ (null),
  /** The action that waits to be confirmed. */
  asking: /** @type {"resign" | "offer-draw" | null} */ (null),
  study: /** @type {import("./study.js").Study | null} */ (null),
};

/** It sends `change` after every change, and `interrupt` when what the player had begun no longer applies. */
export const changes = new EventTarget();

/** @param {Partial<typeof page>} change */
export function changed(change = {}) {
  Object.assign(page, change);
  changes.dispatchEvent(new Event("change"));
}

/** @param {Side} side @returns {Side} */
export function other(side) {
  return side === "white" ? "black" : "white";
}

/** @param {StateView | Absence} next */
export function receive(next) {
  const { state, away } = page;
  if (typeof next === "string") return changed({ away: { why: next, since: away?.since ?? performance.now() } });
  // An action's answer and the watch can overtake each other. A program that is back counts afresh.
  if (state && !away && next.version <= state.version) return;
  if (next.revision !== state?.revision) {
    Object.assign(page, { shown: next.plies.length - 1, feedback: {}, study: null });
    if (state && !goesOn(state, next)) interrupt();
  }
  changed({ state: next, receivedAt: performance.now(), away: null });
}

/** @param {StateView} state @param {StateView} next @returns {boolean} whether it is the same game, with more moves */
function goesOn(state, next) {
  const hasMoreMoves = next.plies.length > state.plies.length;
  return !next.over && hasMoreMoves && next.plies[state.plies.length - 1].fen === state.fen;
}

function interrupt() {
  page.asking = null;
  page.declined = null;
  changes.dispatchEvent(new Event("interrupt"));
}

/** @param {Action} action @returns {Promise<Answer>} */
export async function send(action) {
  const answer = await post({ revision: page.state?.revision ?? 0, ...action });
  if (answer.state) receive(answer.state);
  return answer;
}

/** Sends an action, and shows what came of it. @param {Action} action @returns {Promise<Answer>} */
export async function act(action) {
  const answer = await send(action);
  const reason = answer.refusal?.reason;
  const isDeclined = reason === "draw-declined" && !page.state?.over;
  // These two are shown in ways of their own.
  const isShownApart = reason === "draw-declined" || reason === "promotion";
  changed({
    feedback: isShownApart ? {} : answer,
    declined: isDeclined ? (page.state?.engine?.side ?? null) : null,
    asking: null,
  });
  return answer;
}

/** Puts another game on the board. @param {Action} action @returns {Promise<Answer>} */
export async function switchGame(action) {
  const answer = await send(action);
  if (!answer.refusal) turn(false);
  return answer;
}

/** @param {boolean} turned */
export function turn(turned) {
  sessionStorage.setItem("turned", String(turned));
  changed({ turned, asking: null });
}

/** @returns {import("./wire.js").VerdictView[]} one for each move, once the game is reviewed */
export function verdicts() {
  const review = page.state?.review;
  return review && "moves" in review ? review.moves : [];
}
