// What the page says about the position on the board, and the arrows that go with it.

import { exploring, failed, retrying, reviewing, triedMoves } from "./coach.js";
import { button, byId, element, update } from "./dom.js";
import { explain, say, tell } from "./language.js";
import { act, other, page, verdicts } from "./model.js";
import { figurines } from "./panel.js";

/** @import { MoveView, OutcomeView, PlyView, Side, StateView } from "./wire.js" */
/** @import { Study } from "./study.js" */

/**
 * An arrow always starts from a piece of the position shown. `bad` marks a mistake, or what punishes one.
 * @typedef {{move: MoveView | null | undefined, bad?: boolean}} Arrow
 * @typedef {{headline?: string, look?: string, lines?: (Node | string)[][], arrows?: Arrow[]}} Status
 */

/** @param {OutcomeView} outcome @param {Side} turn @returns {Status} */
function ending({ winner, ending }, turn) {
  const isDrawOnTime = ending === "time" && !winner;
  const why = say(isDrawOnTime ? "why-time-draw" : `why-${ending}`, { side: winner ? other(winner) : turn });
  return {
    headline: `${say(`ending-${ending}`)} · ${winner ? say("wins", { side: winner }) : say("draw")}`,
    lines: [[why]],
  };
}

/** @param {string} result as PGN writes it @returns {string} */
function resultText(result) {
  if (result === "1-0") return say("wins", { side: "white" });
  if (result === "0-1") return say("wins", { side: "black" });
  return say(result === "*" ? "unfinished" : "draw");
}

/** @param {StateView} state @param {(ply: number) => void} look @returns {Status} */
function finished(state, look) {
  const end = state.outcome ? ending(state.outcome, state.turn) : { headline: resultText(state.heading.result) };
  // The result comes first, but the last move may be the very mistake that brought it about.
  const mark = verdicts().at(-1)?.mark;
  if (!mark) return end;
  const { lines, arrows } = reviewing(state, look);
  return { ...end, lines: [[element("span", mark, `${say(mark)}. `), ...lines[0]], ...(end.lines ?? [])], arrows };
}

/** @param {StateView} state @param {Study} study @param {PlyView} ply @returns {Status} */
function studying(state, study, ply) {
  if (study.failure) return failed(study.failure);
  if (study.retry) return retrying(state, study, study.retry);
  const outcome = study.branch?.outcome;
  if (outcome) return { headline: ending(outcome, ply.turn).headline, lines: triedMoves(study) };
  return exploring(study, ply);
}

/** @param {StateView} state @returns {Status} */
function playing(state) {
  const { turn, check, fen } = state.plies[page.shown];
  const lines = [];
  if (check) lines.push([say("check")]);
  if (state.clock?.waits)
    lines.push([`${say("clockWaits")} `, button("step resume", () => void act({ action: "resume" }), say("resume"))]);
  const mayCastle = (turn === "white" ? /[A-Z]/ : /[a-z]/).test(fen.split(" ")[2]);
  if (state.chess960 && state.targets && mayCastle) lines.push([say("castle960")]);
  return {
    headline: state.engine ? say(state.targets ? "yourMove" : "thinking") : say("toMove", { side: turn }),
    lines,
  };
}

/** The most pressing thing to say. @param {PlyView | undefined} ply @param {(ply: number) => void} look @returns {Status} */
function describe(ply, look) {
  const { state, away, feedback, declined, study, shown } = page;
  const isAtLastPly = shown === (state?.plies.length ?? 0) - 1;
  // The end of a game outranks every other message.
  if (state?.over && isAtLastPly && !study) {
    const end = finished(state, look);
    // Only trouble with the program itself is added, since the buttons would otherwise seem dead.
    const isUnanswered = feedback.refusal?.reason === "no-answer";
    const trouble = away ? say(`title-${away.why}`) : isUnanswered && say("no-answer");
    const aside = trouble ? [[element("span", "error", trouble)]] : [];
    return { ...end, lines: [...(end.lines ?? []), ...aside] };
  }
  if (away) return { headline: say(`title-${away.why}`), look: "alert", lines: [[say(away.why)]] };
  if (!state || !ply) return {};
  if (feedback.refusal) {
    const arrows = study?.retry ? retrying(state, study, study.retry).arrows : [];
    return { look: "warning", lines: [[explain(feedback.refusal)]], arrows };
  }
  if (declined) {
    const why = say(state.engine ? "draw-declined" : "declines", { side: declined });
    return { headline: say("drawDeclined"), look: "alert", lines: [[why]] };
  }
  if (feedback.hint) {
    const how = state.chess960 && feedback.hint.san.startsWith("O-O") ? [[say("castle960")]] : [];
    return { headline: say("hint"), lines: [figurines(feedback.hint.san), ...how], arrows: [{ move: feedback.hint }] };
  }
  if (study) return studying(state, study, ply);
  return isAtLastPly ? playing(state) : reviewing(state, look);
}

/** @param {PlyView | undefined} ply on the board @param {(ply: number) => void} look @returns {Arrow[]} */
export function showStatus(ply, look) {
  const { state } = page;
  const status = describe(ply, look);
  const problem = state?.storageCause.length ? [element("p", "error", tell(state.storageCause))] : [];
  const lines = (status.lines ?? []).map((line) => element("p", "", ...line));
  update(byId("status"), [...problem, element("strong", "", status.headline ?? ""), ...lines]);
  byId("status").dataset.look = status.look ?? "";
  byId("toast").hidden = !page.declined;
  return status.arrows ?? [];
}
