// Beside the board: the players with their clocks and captures, and the list of moves.

import { button, byId, element, piece, update } from "./dom.js";
import { say } from "./language.js";
import { page, verdicts } from "./model.js";

/** @import { EngineView, Heading, PlyView, Side, StateView } from "./wire.js" */

export const SIGNS = { inaccuracy: "?!", mistake: "?", blunder: "??" };
/** White's and Black's share of each result. @type {Record<string, string | undefined>} */
const POINTS = { "1-0": "10", "0-1": "01", "1/2-1/2": "½½" };

/** @param {Heading} heading @param {EngineView | null} engine @param {Side} side @returns {string} */
export function nameOf(heading, engine, side) {
  const name = heading[side]?.replace(/^\?$/, "");
  if (engine?.side === side) return `${name || "Vezir"} · ${engine.rating ?? say("fullStrength")}`;
  return name || say(engine ? "you" : side);
}

/** @param {string} id @param {StateView} state @param {Side} side @param {PlyView[]} played up to the board's ply */
export function showPlayer(id, state, side, played) {
  const own = played.filter((ply) => ply.turn !== side);
  const letters = own.flatMap((ply) => ply.captured ?? []).sort((a, b) => "QRBNP".indexOf(a) - "QRBNP".indexOf(b));
  const taken = element(
    "span",
    "captures",
    ...letters.map((letter) => piece(side === "white" ? letter.toLowerCase() : letter)),
  );
  const lead = played[played.length - 1].material * (side === "white" ? 1 : -1);
  const points = POINTS[state.heading.result]?.[side === "white" ? 0 : 1];
  byId(id).dataset.side = side;
  byId(id).replaceChildren(
    element("div", "name", points ? element("span", "points", points) : "", nameOf(state.heading, state.engine, side)),
    element("div", "taken", taken, element("span", "lead", lead > 0 ? `+${lead}` : "")),
    state.clock ? element("div", "clock") : "",
  );
}

/** Only shows the time; the server decides when it is up. While the program is away, no time passes. */
export function showClocks() {
  const clock = page.state?.clock;
  const age = (page.away?.since ?? performance.now()) - page.receivedAt;
  for (const side of /** @type {Side[]} */ (["white", "black"])) {
    const face = document.querySelector(`[data-side=${side}] .clock`);
    if (!clock || !face) return;
    const left = Math.max(0, clock[side] - (clock.running === side ? age : 0));
    const seconds = Math.floor(left / 1000);
    const tenths = left < 10_000 ? `.${Math.floor(left / 100) % 10}` : "";
    face.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}${tenths}`;
    face.classList.toggle("running", clock.running === side && !page.away);
    face.classList.toggle("low", left === 0 || (clock.running === side && left < 10_000));
  }
}

/** Pieces are drawn instead of lettered, which reads the same in every language. @param {string} san @returns {(Node | string)[]} */
export function figurines(san) {
  return [...san].map((letter) => ("KQRBN".includes(letter) ? piece(letter, "figurine") : letter));
}

/** @param {StateView} state @param {number} shown @param {(ply: number) => void} look */
export function showMoves({ plies, heading }, shown, look) {
  const cells = plies.flatMap(({ move, comment }, index) => {
    const remark = comment ? [element("span", "comment", comment)] : [];
    if (!move) return remark;
    const { turn, number, comment: interrupted } = plies[index - 1];
    const mark = verdicts()[index - 1]?.mark;
    const cell = button(`${turn} ${mark ?? ""}`, () => look(index), ...figurines(move.san), mark ? SIGNS[mark] : "");
    cell.dataset.san = move.san;
    cell.ariaLabel = move.san;
    const numbered = turn === "white" || index === 1 || interrupted;
    return [...(numbered ? [element("span", "number", String(number))] : []), cell, ...remark];
  });
  const points = POINTS[heading.result];
  if (points) cells.push(element("span", "result", [...points].join("–")));

  const list = byId("moves");
  update(list, cells);
  const current = list.querySelectorAll("button")[shown - 1];
  // Scrolling only on a step leaves the list to the player while a review reports its progress.
  if (current === (list.querySelector(".current") ?? undefined)) return;
  list.querySelector(".current")?.classList.remove("current");
  current?.classList.add("current");
  list.scrollTop = current ? current.offsetTop - list.clientHeight / 2 : 0;
}
