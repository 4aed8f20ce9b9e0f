// Beside the board: the players with their clocks and captures, and the list of moves.

import { button, byId, element, fill, piece } from "./dom.js";
import { say } from "./words.js";

/** @typedef {import("./api.js").State} State @typedef {import("./api.js").Side} Side */

const SIGNS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

/** @param {State} state @param {Side} side @returns {string} */
function nameOf({ engine, imported }, side) {
  if (engine?.side === side) return `Vezir · ${engine.rating ?? say("fullStrength")}`;
  return imported?.[side]?.replace(/^\?$/, "") || say(engine ? "you" : side);
}

/** @param {string} id @param {State} state @param {Side} side @param {number} shown the ply on the board */
export function showPlayer(id, state, side, shown) {
  const own = state.plies.slice(0, shown + 1).filter((ply) => ply.turn !== side);
  const letters = own.flatMap((ply) => ply.captured ?? []).sort((a, b) => "QRBNP".indexOf(a) - "QRBNP".indexOf(b));
  const taken = element(
    "span",
    "",
    ...letters.map((letter) => piece(side === "white" ? letter.toLowerCase() : letter)),
  );
  const lead = state.plies[shown].material * (side === "white" ? 1 : -1);
  byId(id).dataset.side = side;
  byId(id).replaceChildren(
    element("div", "name", nameOf(state, side)),
    element("div", "taken", taken, element("span", "lead", lead > 0 ? `+${lead}` : "")),
    state.clock ? element("div", "clock") : "",
  );
}

/** Only shows the time; the server decides when it is up. @param {State} state @param {number} age of the state, in ms */
export function showClocks({ clock }, age) {
  for (const side of /** @type {Side[]} */ (["white", "black"])) {
    const face = document.querySelector(`[data-side=${side}] .clock`);
    if (!clock || !face) return;
    const left = Math.max(0, clock[side] - (clock.running === side ? age : 0));
    const seconds = Math.floor(left / 1000);
    const tenths = left < 10_000 ? `.${Math.floor(left / 100) % 10}` : "";
    face.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}${tenths}`;
    face.classList.toggle("running", clock.running === side);
    face.classList.toggle("low", left === 0 || (clock.running === side && left < 10_000));
  }
}

/** Pieces are drawn instead of lettered, which reads the same in every language. @param {string} san @returns {(Node | string)[]} */
export function figurines(san) {
  return [...san].map((letter) => ("KQRBN".includes(letter) ? piece(letter, "figurine") : letter));
}

/** @param {State} state @param {number} shown @param {(ply: number) => void} look */
export function showMoves({ plies, review }, shown, look) {
  const cells = plies.flatMap(({ move, comment }, index) => {
    if (!move) return [];
    const { turn, number, comment: interrupted } = plies[index - 1];
    const mark = review && "moves" in review ? review.moves[index - 1].mark : null;
    const looks = `${turn} ${mark ?? ""} ${index === shown ? "current" : ""}`;
    const cell = button(looks, () => look(index), ...figurines(move.san), mark ? SIGNS[mark] : "");
    cell.dataset.san = cell.ariaLabel = move.san;
    const numbered = turn === "white" || index === 1 || interrupted;
    return [
      ...(numbered ? [element("span", "number", String(number))] : []),
      cell,
      ...(comment ? [element("span", "comment", comment)] : []),
    ];
  });
  const list = byId("moves");
  fill(list, cells);
  const current = list.querySelector(".current");
  list.scrollTop = current instanceof HTMLElement ? current.offsetTop - list.clientHeight / 2 : 0;
}
