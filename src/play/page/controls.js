// The buttons under the moves, and the questions that some of them ask.

import { button, byId, element, field, update } from "./dom.js";
import { say } from "./language.js";
import { act, changed, other, page, turn, verdicts } from "./model.js";
import { openNewGame } from "./new-game.js";
import { explore, nextMistake, retryNext, reveal, roundFromHere, startRetry } from "./study.js";

/** @import { OutcomeView, PlyView, Side, StateView } from "./wire.js" */

/** Shows a ply of the game. Exploring goes along to it; trying again ends. @param {number} ply */
export function look(ply) {
  const shown = Math.min(Math.max(ply, 0), (page.state?.plies.length ?? 1) - 1);
  if (page.study && !page.study.retry) void explore(shown);
  else if (page.study || shown !== page.shown) changed({ shown, study: null, feedback: {} });
}

/** @returns {PlyView | undefined} the position on the board */
export function plyOnBoard() {
  return page.study?.branch?.plies.at(-1) ?? page.state?.plies[page.shown];
}

/** @returns {OutcomeView | null} how the position on the board ends the game, if it does */
export function outcomeOnBoard() {
  const { state, study, shown } = page;
  if (study) return study.branch?.outcome ?? null;
  return state && shown === state.plies.length - 1 ? state.outcome : null;
}

function stepBack() {
  const { study } = page;
  if (study?.line.length && !study.retry) void explore(study.ply, study.line.slice(0, -1));
  else look(page.shown - 1);
}

/** @type {Record<string, () => unknown>} */
const BUTTONS = {
  flip: () => turn(!page.turned),
  "take-back": () => act({ action: "take-back" }),
  hint: () => {
    look(Infinity);
    return act({ action: "hint" });
  },
  draw: () => changed({ asking: "offer-draw" }),
  resign: () => changed({ asking: "resign" }),
  "start-review": () => act({ action: "review" }),
  retry: startRetry,
  explore: () => explore(page.shown),
  "play-on": () => openNewGame(plyOnBoard()),
  answer: reveal,
  "next-mistake": retryNext,
  done: () => changed({ study: null, feedback: {} }),
  first: () => look(0),
  previous: stepBack,
  next: () => look(page.shown + 1),
  last: () => look(Infinity),
};
/** @type {Record<string, string | undefined>} */
const KEYS = { Home: "first", ArrowLeft: "previous", ArrowRight: "next", End: "last" };

export function connectControls() {
  for (const [id, onclick] of Object.entries(BUTTONS)) byId(id).onclick = onclick;
  document.onkeydown = (event) => {
    const id = KEYS[event.key];
    // While a move is being typed, the keys move the caret.
    const isTyping = event.target === field("typed") && field("typed").value !== "";
    const isInDialog = document.querySelector("dialog[open]") !== null;
    if (!id || event.altKey || isTyping || isInDialog) return;
    event.preventDefault();
    byId(id).click();
  };
}

/** @param {StateView} state @returns {Record<string, boolean>} the controls to show, and whether each can be used */
function offered(state) {
  const { study } = page;
  const ended = outcomeOnBoard();
  // A game that was resigned or agreed can be played on from its last position; one that is mated cannot.
  const playable = !ended || ["agreement", "resignation", "time"].includes(ended.ending);
  if (study?.retry) {
    return { answer: !study.retry.revealed, "next-mistake": nextMistake(study) !== undefined, done: true };
  }
  if (study) return { "play-on": playable, done: true };
  if (!state.over) return { "take-back": state.canTakeBack, hint: Boolean(state.targets), draw: true, resign: true };
  const review = verdicts().length ? "retry" : "start-review";
  const ready = verdicts().length ? roundFromHere().length > 0 : !state.review && state.plies.length > 1;
  return { "take-back": state.canTakeBack, [review]: ready, explore: true, "play-on": playable };
}

/** @param {StateView} state */
export function showControls(state) {
  const usable = offered(state);
  for (const { id } of document.querySelectorAll("#controls button:not(#flip)"))
    Object.assign(field(id), { hidden: !(id in usable), disabled: !usable[id] || Boolean(page.away) });
  const atEnd = page.shown === state.plies.length - 1;
  const branched = Boolean(page.study?.line.length);
  const atStart = page.shown === 0 && !branched;
  field("first").disabled = atStart;
  field("previous").disabled = atStart;
  field("next").disabled = atEnd || branched;
  field("last").disabled = atEnd && !branched;
  showQuestion(state);
}

/** @param {StateView} state */
function showQuestion({ engine, drawOffer }) {
  const action = page.asking;
  const box = byId("question");
  box.hidden = (!action && !drawOffer) || Boolean(page.away);
  if (action) {
    /** @type {Side[]} */
    const sides = engine ? [other(engine.side)] : ["white", "black"];
    const choices = sides.map((side) =>
      button(`primary ${side}`, () => void act({ action, side }), say(engine ? "yes" : side)),
    );
    const cancel = button("cancel", () => changed({ asking: null }), say("cancel"));
    const asked = update(box, [element("span", "", say(`${engine ? "ask" : "who"}-${action}`)), ...choices, cancel]);
    if (asked) cancel.focus({ preventScroll: true });
  } else if (drawOffer) {
    const decline = async () => {
      const { refusal } = await act({ action: "answer-draw", accept: false });
      if (!refusal && !engine && !page.state?.over) changed({ declined: other(drawOffer) });
    };
    update(box, [
      element("span", "", say("offers", { name: engine ? "Vezir" : say(drawOffer) })),
      button("primary accept", () => void act({ action: "answer-draw", accept: true }), say("accept")),
      button("decline", decline, say("decline")),
    ]);
  } else {
    update(box, []);
  }
}
