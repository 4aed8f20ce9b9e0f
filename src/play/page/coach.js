// What the page says about a finished game: in its review, while it is explored, and on trying a move again.

import { button } from "./dom.js";
import { explain, listOf, say } from "./language.js";
import { page, verdicts } from "./model.js";
import { SIGNS, figurines } from "./panel.js";
import { askAgain, explore, nextMistake } from "./study.js";

/** @import { ConsequenceView, PlyView, RoleLetter, StateView, VerdictView } from "./wire.js" */
/** @import { Denial } from "./api.js" */
/** @import { Status } from "./status.js" */
/** @import { Retry, Study } from "./study.js" */

/** @param {VerdictView["score"]} score for White @returns {string} */
function scoreText(score) {
  if ("cp" in score) return `${score.cp > 0 ? "+" : ""}${(score.cp / 100).toFixed(2)}`.replace("-", "−");
  if (!score.mate) return say("ending-checkmate");
  return say("matesIn", { side: score.mate > 0 ? "white" : "black", count: Math.abs(score.mate) });
}

/** Draws the move that stands for `{move}` in a sentence. @param {string} sentence @param {string} san */
function withMove(sentence, san) {
  const [before, after] = sentence.split("{move}");
  return [before, ...figurines(san), after];
}

/** @param {RoleLetter[]} roles @returns {string} like "a rook and 2 pawns" */
function material(roles) {
  const groups = [...new Set(roles)].map((role) => {
    const count = roles.filter((other) => other === role).length;
    if (count > 1) return say("severalPieces", { role, count });
    return say(role === "Q" ? "theQueen" : "onePiece", { role });
  });
  return listOf(groups);
}

/** @param {ConsequenceView | null | undefined} consequence @returns {string} a sentence, if there is one */
function harm(consequence) {
  if (!consequence) return "";
  if (consequence.key !== "loses-piece") return say(consequence.key, consequence);
  const lost = material([consequence.role, ...consequence.also]);
  const won = material(consequence.won);
  return say(won ? "losesFor" : "loses", { lost, won });
}

/** @param {Denial} failure @returns {Status} */
export function failed(failure) {
  return { look: "warning", lines: [[`${explain(failure)} `, button("step again", askAgain, say("askAgain"))]] };
}

/** @param {Study} study @returns {(Node | string)[][]} a line with the moves that were tried, if there are any */
export function triedMoves({ line }) {
  return line.length ? [[`${say("yourLine")} `, ...figurines(line.join(" "))]] : [];
}

/** @param {Study} study @param {PlyView} ply on the board @returns {Status} */
export function exploring(study, ply) {
  const { evaluation } = study;
  const lastLines = study.line.length ? triedMoves(study) : [[say("exploreHelp")]];
  if (!evaluation) return { headline: say("thinking"), lines: lastLines };
  const best = evaluation.best.map(({ san }) => san);
  const steps = best.map((san, index) => {
    const follow = () => void explore(study.ply, [...study.line, ...best.slice(0, index + 1)]);
    return button("step", follow, ...figurines(san));
  });
  return {
    headline: `${scoreText(evaluation.score)} · ${say("toMove", { side: ply.turn })}`,
    lines: [[`${say("bestLine")} `, ...steps], ...lastLines],
    arrows: [{ move: evaluation.best[0] }],
  };
}

/** @param {StateView} state @param {Study} study @param {Retry} retry @returns {Status} */
export function retrying({ plies }, study, { round, tried, result, revealed }) {
  const { ply } = study;
  const { better, consequence } = verdicts()[ply];
  const played = plies[ply + 1].move;
  const place = round.filter((other) => other <= ply).length;
  const count = ` · ${place}/${round.length}`;
  const onward = [say(nextMistake(study) === undefined ? "lastMistake" : "nextMistake")];
  const arrows = [{ move: played, bad: true }];
  /** @param {string} sentence @param {string} san @param {string} why @returns {Status} */
  const refuse = (sentence, san, why) => ({
    headline: say("tryAnother") + count,
    look: "warning",
    lines: [[...withMove(sentence, san), ` ${why}`]],
    arrows,
  });

  if (revealed && better) {
    const lines = [[`${say("better")} `, ...figurines(better.san)], onward];
    return { headline: say("answer") + count, lines, arrows: [...arrows, { move: better }] };
  }
  if (!tried) {
    const task = withMove(say("findBetter", { side: plies[ply].turn }), played?.san ?? "");
    return { headline: say("retry") + count, lines: [task], arrows };
  }
  if (tried === played?.san) return refuse(say("sameMove"), tried, harm(consequence));
  if (!result) return { headline: say("thinking") };
  const { standing, mark } = result;
  const sentence = standing === "other-fault" ? say(`is-${mark ?? "mistake"}`) : say(`standing-${standing}`);
  if (!result.right) return refuse(sentence, tried, harm(result.consequence));
  return { headline: say("goodMove") + count, look: "good", lines: [withMove(sentence, tried), onward] };
}

/** @param {StateView} state @param {(ply: number) => void} look @returns {Required<Status>} */
export function reviewing({ plies, review }, look) {
  const { shown } = page;
  const last = verdicts()[shown - 1];
  const next = verdicts()[shown];
  /** @type {Required<Status>} */
  const status = { headline: say(review ? "startPosition" : "lookingBack"), look: "", lines: [], arrows: [] };
  if (last?.mark) {
    status.headline = `${say(last.mark)} · ${scoreText(last.score)}`;
    status.look = last.mark;
    // The better move belongs to the position before, so its button goes there.
    const goBack = () => look(shown - 1);
    const better = last.better ? [` ${say("better")} `, button("step", goBack, ...figurines(last.better.san))] : [];
    status.lines.push([harm(last.consequence), ...better]);
    status.arrows.push({ move: last.punishment, bad: true });
  } else if (last) {
    status.headline = say("evaluation");
    status.lines.push([scoreText(last.score)]);
  }
  if (next?.mark && next.better) {
    status.lines.push(withMove(say("arrowIsBetter"), `${plies[shown + 1].move?.san}${SIGNS[next.mark]}`));
    // After a mistake the better reply is also what punishes it, and one arrow is enough.
    status.arrows = [{ move: next.better }];
  }
  return status;
}
