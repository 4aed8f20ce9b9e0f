// Draws a position, and turns drags and clicks into attempts at a move.

import { byId, element, piece, shape, sideOf } from "./dom.js";
import { keepFocus } from "./focus.js";
import { say } from "./language.js";

/** @import { MoveView, PlyView, StateView } from "./wire.js" */

/**
 * @typedef {object} Scene
 * @property {PlyView} ply
 * @property {PlyView} start the game's first position
 * @property {boolean} flipped
 * @property {StateView["targets"]} targets
 * @property {string[]} marks squares
 * @property {import("./status.js").Arrow[]} arrows
 */

const SQUARES = Array.from({ length: 64 }, (_, index) => "abcdefgh"[index % 8] + String((index >> 3) + 1));

export class Board {
  /** @type {Scene | null} */
  #scene = null;
  /** @type {Map<string, SVGElement>} */
  #pieces = new Map();
  /** @type {string | null} */
  #selected = null;
  /** `earlier` was selected at the press, and is forgotten once the piece leaves its square.
   * @type {{from: string, earlier: string | null} | null} */
  #drag = null;
  #root = byId("board");
  #squares = SQUARES.map(() => element("div", "square"));
  #attempt;

  /** @param {(from: string, to: string) => Promise<unknown>} attempt */
  constructor(attempt) {
    this.#attempt = attempt;
    const surface = byId("squares");
    surface.append(...this.#squares);
    surface.onpointerdown = (event) => this.#press(event);
    surface.onpointermove = (event) => this.#follow(event);
    surface.onpointerup = (event) => this.#release(this.#squareAt(event));
    surface.onpointercancel = () => this.#release(null);
  }

  /** @param {Scene} scene */
  show(scene) {
    const isSameView = scene.ply.board === this.#scene?.ply.board && scene.flipped === this.#scene.flipped;
    if (!isSameView || !scene.targets) this.abandonMove();
    this.#scene = scene;
    this.#draw();
  }

  /** Forgets a move that was begun: a selected piece, a drag, or a pawn that waits to be promoted. */
  abandonMove() {
    this.#selected = null;
    this.#drag = null;
    keepFocus(() => (byId("promotion").hidden = true));
  }

  /** @param {string} square where the pawn arrives @param {(letter: string) => void} choose */
  askPromotion(square, choose) {
    const overlay = byId("promotion");
    const [x, y] = this.#place(square);
    const choices = /** @type {const} */ (["Q", "R", "B", "N"]).map((role) => {
      const drawing = piece(this.#scene?.ply.turn === "white" ? role : role.toLowerCase());
      const name = say(`role-${role}`);
      return Object.assign(element("button", "", drawing), { value: role, title: name, ariaLabel: name });
    });
    const buttons = [...choices, Object.assign(element("button", "cancel", "✕"), { ariaLabel: say("cancel") })];
    buttons.forEach((choice, row) =>
      Object.assign(choice.style, { left: `${x * 12.5}%`, top: `${Math.abs(y - row) * 12.5}%` }),
    );
    overlay.replaceChildren(...buttons);
    overlay.hidden = false;
    const close = () => keepFocus(() => (overlay.hidden = true));
    // The tap that brought the pawn here ends in a click, which must not choose a piece as well.
    let pressed = false;
    overlay.onpointerdown = () => (pressed = true);
    overlay.onclick = (event) => {
      if (!pressed && event.detail > 0) return;
      close();
      const chosen = choices.find((choice) => event.composedPath().includes(choice));
      if (chosen) choose(chosen.value);
    };
    overlay.onkeydown = (event) => {
      if (event.key === "Escape") close();
    };
    choices[0].focus({ preventScroll: true });
  }

  /** @param {string} square @returns {[number, number]} its column and row on the screen */
  #place(square) {
    const index = SQUARES.indexOf(square) ^ (this.#scene?.flipped ? 7 : 56);
    return [index % 8, index >> 3];
  }

  /** @param {PointerEvent} event @returns {[number, number]} in squares from the top left */
  #point(event) {
    const box = this.#root.getBoundingClientRect();
    return [(8 * (event.clientX - box.left)) / box.width, (8 * (event.clientY - box.top)) / box.height];
  }

  /** @param {PointerEvent} event @returns {string | null} */
  #squareAt(event) {
    const [x, y] = this.#point(event).map(Math.floor);
    return SQUARES.find((square) => String(this.#place(square)) === String([x, y])) ?? null;
  }

  /** @param {string} square @returns {boolean} */
  #isMovable(square) {
    const letter = this.#pieces.get(square)?.dataset.piece;
    return Boolean(this.#scene?.targets && letter && sideOf(letter) === this.#scene.ply.turn);
  }

  /** @param {string} square @returns {boolean} */
  #isTarget(square) {
    return Boolean(this.#selected && this.#scene?.targets?.[this.#selected]?.includes(square));
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const square = this.#squareAt(event);
    const isMainButton = event.button === 0 && event.isPrimary;
    if (!square || !isMainButton || !this.#scene?.targets) return;
    if (this.#isMovable(square)) {
      this.#drag = { from: square, earlier: this.#selected };
      this.#selected = square;
      byId("squares").setPointerCapture(event.pointerId);
      this.#draw();
    } else if (this.#selected) {
      this.#submit(this.#selected, square);
    }
  }

  /** @param {PointerEvent} event */
  #follow(event) {
    const dragged = this.#drag && this.#pieces.get(this.#drag.from);
    if (!this.#drag || !dragged) return;
    if (this.#squareAt(event) !== this.#drag.from) this.#drag.earlier = null;
    const [x, y] = this.#point(event).map((value) => Math.min(Math.max(value, 0), 8) - 0.5);
    dragged.classList.add("dragged");
    dragged.style.transform = `translate(${x * 100}%, ${y * 100}%)`;
  }

  /** @param {string | null} square */
  #release(square) {
    if (!this.#drag) return;
    const { from, earlier } = this.#drag;
    this.#drag = null;
    if (square && square !== from) return this.#submit(from, square);
    if (square && earlier && this.#meansCastling(earlier, square)) return this.#submit(earlier, square);
    if (earlier === from || !square) this.#selected = null;
    this.#draw();
  }

  /**
   * A click on the king and then on its rook. While both stand where they began, it is sent even if it is
   * illegal, to get the reason. A king that has castled stands beside its rook too, but not there.
   * @param {string} first @param {string} second @returns {boolean}
   */
  #meansCastling(first, second) {
    if (!this.#scene) return false;
    const { ply, start } = this.#scene;
    const lettersIn = (/** @type {PlyView} */ { board }) =>
      board[SQUARES.indexOf(first)] + board[SQUARES.indexOf(second)];
    const kingAndRook = ply.turn === "white" ? "KR" : "kr";
    const rightsAtStart = start.fen.split(" ")[2];
    const hadRight = (ply.turn === "white" ? /[A-Z]/ : /[a-z]/).test(rightsAtStart);
    const areAtHome = lettersIn(ply) === kingAndRook && lettersIn(start) === kingAndRook;
    return hadRight && areAtHome && first[1] === second[1];
  }

  /** The piece stays where it was dropped until the server has answered. @param {string} from @param {string} to */
  #submit(from, to) {
    this.#selected = null;
    void this.#attempt(from, to).then(() => this.#draw());
  }

  #draw() {
    if (!this.#scene) return;
    const { ply, marks, arrows } = this.#scene;
    this.#drawPieces(ply.board);
    for (const square of SQUARES) {
      const [x, y] = this.#place(square);
      const cell = this.#squares[8 * y + x];
      Object.assign(cell.dataset, { square, rank: x === 0 ? square[1] : "", file: y === 7 ? square[0] : "" });
      const looks = {
        dark: (x + y) % 2 === 1,
        last: square === ply.move?.from || square === ply.move?.to,
        check: square === ply.check,
        selected: square === this.#selected,
        target: this.#isTarget(square),
        occupied: this.#pieces.has(square),
        movable: this.#isMovable(square),
        marked: !this.#selected && marks.includes(square),
      };
      for (const [look, on] of Object.entries(looks)) cell.classList.toggle(look, on);
    }
    byId("arrows").replaceChildren(...arrows.flatMap(({ move, bad }) => (move ? [this.#arrow(move, bad)] : [])));
  }

  /** A piece that has left its square is reused for a new one of its kind, and so slides there. @param {string} board */
  #drawPieces(board) {
    const spare = [...this.#pieces].filter(([square, drawn]) => drawn.dataset.piece !== board[SQUARES.indexOf(square)]);
    for (const [square] of spare) this.#pieces.delete(square);
    const takeSpare = (/** @type {string} */ letter) => {
      const place = spare.findIndex(([, drawn]) => drawn.dataset.piece === letter);
      return place < 0 ? null : spare.splice(place, 1)[0][1];
    };
    SQUARES.forEach((square, index) => {
      if (board[index] === "." || square === this.#drag?.from) return;
      const drawn = this.#pieces.get(square) ?? takeSpare(board[index]) ?? piece(board[index]);
      const [x, y] = this.#place(square);
      drawn.classList.remove("dragged");
      drawn.style.transform = `translate(${x * 100}%, ${y * 100}%)`;
      drawn.dataset.on = square;
      if (!drawn.isConnected) byId("pieces").append(drawn);
      this.#pieces.set(square, drawn);
    });
    for (const [, drawn] of spare) drawn.remove();
  }

  /** @param {MoveView} move @param {boolean} [bad] @returns {SVGElement} */
  #arrow({ from, to }, bad) {
    const [x, y] = this.#place(from);
    const [endX, endY] = this.#place(to);
    const length = Math.hypot(endX - x, endY - y);
    const angle = (Math.atan2(endY - y, endX - x) * 180) / Math.PI;
    const outline = `M.2 -.09H${length - 0.42}V-.26L${length} 0L${length - 0.42} .26V.09H.2z`;
    return shape("path", {
      class: bad ? "bad" : "good",
      d: outline,
      transform: `translate(${x + 0.5} ${y + 0.5}) rotate(${angle})`,
      "data-move": from + to,
    });
  }
}
