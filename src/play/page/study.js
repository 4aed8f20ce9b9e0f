// Moving the pieces of a finished game: to explore a position, or to try again where a mistake was made.
// The server keeps nothing of it. Each request names a ply of the game, and the moves tried from there.

import { act, changed, page, send, verdicts } from "./model.js";

/** @import { BranchView, MoveAttempt, EvaluationView, Mark, RetryView } from "./wire.js" */
/** @import { Answer, Denial } from "./api.js" */

/**
 * Each position gets a new object, so an answer that comes late can see that it is not wanted.
 * @typedef {object} Study
 * @property {number} ply
 * @property {string[]} line in SAN
 * @property {BranchView | null} [branch]
 * @property {EvaluationView | null} [evaluation]
 * @property {Retry} [retry]
 * @property {Denial | null} [failure] why a request for this position came to nothing
 */

/**
 * @typedef {object} Retry
 * @property {number[]} round the plies of the mistakes, in the order in which they are tried
 * @property {string} [tried] in SAN
 * @property {RetryView & {mark: Mark | null}} [result]
 * @property {boolean} [revealed]
 */

/** @returns {number[]} the plies at which a person went wrong: the serious errors or, failing those, the slight */
function mistakes() {
  const { state } = page;
  const isByPerson = (/** @type {number} */ ply) => state?.plies[ply].turn !== state?.engine?.side;
  const marked = [...verdicts().keys()].filter((ply) => verdicts()[ply].better && isByPerson(ply));
  const serious = marked.filter((ply) => verdicts()[ply].mark !== "inaccuracy");
  return serious.length ? serious : marked;
}

/** @returns {number[]} the plies to try again: the mistake in view, the later ones, and then the earlier ones */
export function roundFromHere() {
  const { shown } = page;
  // The status speaks first of the move that led here, and then of the one that is to come.
  const inView = [shown - 1, shown].filter((ply) => verdicts()[ply]?.better).slice(0, 1);
  const start = inView[0] ?? shown;
  const others = mistakes().filter((ply) => ply !== start);
  return [...inView, ...others.filter((ply) => ply > start), ...others.filter((ply) => ply < start)];
}

/** @param {Study} study */
async function enter(study) {
  changed({ study, shown: study.ply, feedback: {} });
  if (!study.branch) {
    const answer = await send({ action: "explore", ply: study.ply, line: study.line });
    study.branch = answer.branch;
    study.failure = answer.refusal;
  }
  changed();
  void evaluate();
}

/** @param {number} ply @param {string[]} line in SAN */
export function explore(ply, line = []) {
  return enter({ ply, line });
}

/** After a failure. */
export function askAgain() {
  if (page.study) void enter({ ...page.study, failure: null });
}

export function startRetry() {
  const round = roundFromHere();
  return enter({ ply: round[0], line: [], retry: { round } });
}

/** @param {Study} study @returns {number | undefined} the ply of the mistake after this one */
export function nextMistake({ ply, retry }) {
  return retry?.round[retry.round.indexOf(ply) + 1];
}

export function retryNext() {
  const { study } = page;
  const ply = study ? nextMistake(study) : undefined;
  if (study?.retry && ply !== undefined) void enter({ ply, line: [], retry: { round: study.retry.round } });
}

export function reveal() {
  const { study } = page;
  if (study?.retry) void enter({ ply: study.ply, line: [], retry: { round: study.retry.round, revealed: true } });
}

/** @param {Study} study @param {MoveAttempt} attempt @returns {Promise<Answer>} */
export async function tryMove(study, attempt) {
  const answer = await act({ action: "explore", ply: study.ply, line: study.line, attempt });
  const { branch } = answer;
  if (!branch || page.study !== study) return answer;
  const next = { ply: study.ply, line: branch.plies.flatMap(({ move }) => move?.san ?? []), branch };
  if (study.retry) void judge(study, next, study.retry.round);
  else void enter(next);
  return answer;
}

/** A move that is no good is taken back, for another try. @param {Study} before @param {Study} after @param {number[]} round */
async function judge(before, after, round) {
  const { ply, line } = after;
  const [tried] = line;
  const isAsPlayed = tried === page.state?.plies[ply + 1].move?.san;
  if (isAsPlayed) return enter({ ...before, retry: { round, tried } });

  const waiting = { ...after, retry: { round, tried } };
  changed({ study: waiting });
  const { retry, verdict, refusal } = await send({ action: "judge", ply, line });
  if (page.study !== waiting) return;
  if (!retry || !verdict) return changed({ study: { ...before, retry: { round } }, feedback: { refusal } });
  const result = { ...retry, mark: verdict.mark };
  await enter({ ...(result.right ? after : before), retry: { round, tried, result } });
}

let evaluating = false;

/** One search at a time, always of the newest position, so that quick steps do not queue up. */
async function evaluate() {
  if (evaluating) return;
  evaluating = true;
  let asked = null;
  while (page.study && page.study !== asked) {
    asked = page.study;
    if (asked.retry || asked.evaluation) break;
    const answer = await send({ action: "evaluate", ply: asked.ply, line: asked.line });
    asked.evaluation = answer.evaluation;
    asked.failure ??= answer.refusal;
    changed();
  }
  evaluating = false;
}
