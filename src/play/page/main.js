// Wires the parts together, and draws them after each change.

import { watch } from "./api.js";
import { Board } from "./board.js";
import { dropStrayClicks } from "./clicks.js";
import { connectControls, look, outcomeOnBoard, plyOnBoard, showControls } from "./controls.js";
import { byId, field, loadPieces } from "./dom.js";
import { keepFocus, mendFocus } from "./focus.js";
import { connectGames } from "./games.js";
import { switchLanguage, toEnglishMove, translatePage } from "./language.js";
import { act, changed, changes, page, receive } from "./model.js";
import { connectNewGame } from "./new-game.js";
import { showClocks, showMoves, showPlayer } from "./panel.js";
import { showReview } from "./review.js";
import { showStatus } from "./status.js";
import { tryMove } from "./study.js";

/** @import { Action, MoveAttempt, StateView } from "./wire.js" */

const board = new Board((from, to) => move({ from, to }));

/** @param {MoveAttempt} attempt @returns {Promise<boolean>} whether the move was understood and allowed */
async function move(attempt) {
  if (!page.study) look(Infinity);
  /** @type {Action} */
  const action = "text" in attempt ? { action: "type", ...attempt } : { action: "move", ...attempt };
  const { refusal } = await (page.study ? tryMove(page.study, attempt) : act(action));
  if (refusal?.reason !== "promotion" || !refusal.squares) return !refusal;
  const [from, to] = refusal.squares;
  board.askPromotion(to, (promotion) => void move({ from, to, promotion }));
  return true;
}

/** @param {StateView} state @returns {StateView["targets"]} where pieces may go, if any may move */
function targets(state) {
  const { away, study, shown } = page;
  if (away || (study?.retry && study.line.length)) return null;
  if (study) return study.branch?.targets ?? null;
  return shown === state.plies.length - 1 ? state.targets : null;
}

function draw() {
  const { state, study, shown, feedback } = page;
  const ply = plyOnBoard();
  const arrows = showStatus(ply, look);
  document.body.classList.toggle("empty", !state);
  if (!state || !ply) return;
  const flipped = page.turned !== (state.engine?.side === "white");
  const outcome = outcomeOnBoard();
  const marks = feedback.refusal?.squares ?? outcome?.squares ?? [];
  board.show({ ply, start: state.plies[0], flipped, targets: targets(state), marks, arrows });
  const played = [...state.plies.slice(0, shown + 1), ...(study?.branch?.plies ?? [])];
  showPlayer("top", state, flipped ? "white" : "black", played);
  showPlayer("bottom", state, flipped ? "black" : "white", played);
  showClocks();
  showReview(state, shown, look);
  showControls(state);
  byId("typing").hidden = state.over && !study;
  showMoves(state, shown, look);
}

/** What was said about the last action is stale once the player does something else. */
function dismiss() {
  if (page.feedback.refusal || page.declined) changed({ feedback: {}, declined: null });
}

/** @param {SubmitEvent} event */
async function typeMove(event) {
  event.preventDefault();
  const input = field("typed");
  const text = input.value.trim();
  input.value = "";
  const takesMoves = !page.study || (page.state && targets(page.state));
  if (text && takesMoves && (await move({ text: toEnglishMove(text) }))) return;
  // A refused move comes back to be corrected, unless the next is being typed already.
  if (input.value || byId("typing").hidden) return;
  input.value = text;
  input.select();
}

dropStrayClicks();
connectControls();
connectNewGame();
connectGames();
translatePage();
byId("typing").onsubmit = typeMove;
byId("language").onclick = () => {
  switchLanguage();
  changed();
};
byId("board").addEventListener("pointerdown", dismiss);
document.addEventListener("click", (event) => {
  if (!event.composedPath().includes(byId("board"))) dismiss();
});
for (const dialog of document.querySelectorAll("dialog")) {
  dialog.querySelector(".close")?.addEventListener("click", () => dialog.close());
  // The browser goes back to the button that opened it, but Play on is gone by then.
  dialog.onclose = mendFocus;
}
changes.addEventListener("change", () => keepFocus(draw));
changes.addEventListener("interrupt", () => {
  field("typed").value = "";
  board.abandonMove();
});
setInterval(showClocks, 100);
await loadPieces();
void watch(receive);
