// An opponent, an evaluation bar, three lines and a review, with no other library. You play White.

import { createVezir } from "vezir";

const LETTERS = "KQRBNPkqrbnp";
const FIGURES = "♔♕♖♗♘♙♚♛♜♝♞♟";

/** @param {string} id @returns {any} */
const element = (id) => document.getElementById(id);

const vezir = await createVezir({
  onProgress: ({ loaded, total }) => (element("progress").value = loaded / total),
}).catch((error) => {
  report(error);
  throw error;
});

let position = await vezir.position();
/** The square of the piece that was clicked last. */
let selected = "";
/** Aborts all the work that was begun for the position on the board. */
let work = new AbortController();

element("restart").onclick = () => show([]).catch(report);
element("review").onclick = () => review().catch(report);
show([]).catch(report);

/** Shows the game after `moves`, and answers if Black is to move. @param {string[]} moves */
async function show(moves) {
  work.abort();
  work = new AbortController();
  const { signal } = work;
  position = await vezir.position({ moves });
  selected = "";
  drawBoard();
  const { outcome, history, turn } = position;
  element("status").textContent = outcome ? `${outcome.result}, by ${outcome.reason}` : `${turn} to move`;
  element("moves").textContent = history.map((move) => move.san).join(" ");
  fillList("lines", []);
  fillList("verdicts", []);
  if (outcome) return;

  if (turn === "white") {
    await vezir.analyse({ moves, lines: 3, depth: 18, signal, onProgress: showAnalysis });
  } else {
    const reply = await vezir.chooseMove({ moves, rating: Number(element("rating").value), signal });
    if (reply) await show([...moves, reply.uci]);
  }
}

function drawBoard() {
  const buttons = [];
  for (let rank = 8; rank >= 1; rank--) {
    for (const [index, file] of [..."abcdefgh"].entries()) {
      const square = file + rank;
      const letter = position.pieces[square];
      const button = document.createElement("button");
      button.textContent = letter ? FIGURES[LETTERS.indexOf(letter)] : "";
      button.className = (index + rank) % 2 ? "dark" : "light";
      button.setAttribute("aria-label", square);
      button.setAttribute("aria-pressed", String(square === selected));
      button.onclick = () => click(square);
      buttons.push(button);
    }
  }
  element("board").replaceChildren(...buttons);
}

/** Moves the selected piece to `square` if that is legal, and otherwise selects `square`. @param {string} square */
function click(square) {
  if (position.turn !== "white" || position.outcome) return;
  const fitting = position.legalMoves.filter((move) => move.from === selected && move.to === square);
  const move = fitting.find(({ promotion }) => promotion === null || promotion === "q");
  if (move) {
    show([...position.history, move].map(({ uci }) => uci)).catch(report);
  } else {
    selected = square;
    drawBoard();
  }
}

/** @param {import("vezir").Analysis} analysis */
function showAnalysis({ lines }) {
  const { cp, mate } = lines[0].score;
  element("bar").value = cp ?? Math.sign(mate) * 500;
  fillList("lines", lines.map(lineText));
}

/** @param {import("vezir").Line} line */
function lineText({ score, moves }) {
  const value = score.cp === undefined ? `#${score.mate}` : (score.cp / 100).toFixed(2);
  const start = moves.slice(0, 6).map((move) => move.san);
  return `${value} ${start.join(" ")}`;
}

async function review() {
  const [game] = await vezir.review(position.pgn, {
    nodes: 30_000,
    signal: work.signal,
    onProgress: (share) => (element("progress").value = share),
  });
  element("progress").value = 1;
  const marked = game.moves.filter((move) => move.mark);
  const verdicts = marked.map(({ number, move, mark, best }) => `${number} ${move}: ${mark}. ${best[0]} was best.`);
  fillList("verdicts", [`Your accuracy: ${game.accuracy.white ?? "–"}%`, ...verdicts]);
}

/** @param {string} id @param {string[]} texts */
function fillList(id, texts) {
  const items = texts.map((textContent) => Object.assign(document.createElement("li"), { textContent }));
  element(id).replaceChildren(...items);
}

/** An abort is no fault: the game has moved on. @param {Error} error */
function report(error) {
  if (error.name !== "AbortError") element("status").textContent = error.message;
}
