// The typed API under Node. VEZIR names the native program, for the test that compares with it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, test } from "node:test";

import { createVezir } from "vezir";

const vezir = await createVezir();
after(() => vezir.terminate());

const FOOLS_MATE = ["f3", "e7e5", "g4", "Qh4"];
const PGN = '[White "Şahin"]\r\n\r\n1. f3 e5 2. g4 ~ Qh4# 0-1\r\n\r\n1. e4 e5 2. Qh5 Nc6 3. Qxe5+ *';
const ABORTED = { name: "AbortError" };

/** Starts an endless analysis, and waits until it is under way. */
async function startEndless(options) {
  const heard = [];
  let answer;
  await new Promise((resolve) => {
    const onProgress = (analysis) => resolve(heard.push(analysis));
    answer = vezir.analyse({ infinite: true, onProgress, ...options });
  });
  return { heard, answer };
}

test("the rules give moves, SAN and the outcome", async () => {
  assert.equal((await vezir.position()).legalMoves.length, 20);
  const mated = await vezir.position({ moves: FOOLS_MATE });
  assert.deepEqual(mated.outcome, { winner: "black", result: "0-1", reason: "checkmate" });
  assert.deepEqual([mated.turn, mated.inCheck, mated.pieces.h4, mated.legalMoves], ["white", true, "q", []]);
  assert.match(mated.pgn, /1\. f3 e5 2\. g4 Qh4# 0-1/);

  const dance = ["Nf3", "Nf6", "Ng1", "Ng8"];
  assert.equal((await vezir.position({ moves: [...dance, ...dance] })).outcome.reason, "threefold repetition");
});

test("castling and promotion have the squares that a board expects", async () => {
  const game = { fen: "8/P5k1/8/8/8/8/8/4K2R b K - 0 1", moves: ["Kg6", "O-O", "Kg5", "a8=N"] };
  const { history } = await vezir.position(game);
  assert.deepEqual(history[1], { san: "O-O", uci: "e1g1", from: "e1", to: "g1", promotion: null });
  assert.deepEqual(history[3], { san: "a8=N", uci: "a7a8n", from: "a7", to: "a8", promotion: "n" });
  assert.equal((await vezir.position({ ...game, chess960: true })).history[1].uci, "e1h1");
});

test("scores are for White, and lines are best first", async () => {
  const depths = [];
  const onProgress = ({ depth }) => depths.push(depth);
  const { lines } = await vezir.analyse({ moves: FOOLS_MATE.slice(0, 3), lines: 3, depth: 4, onProgress });
  assert.deepEqual([lines.length, lines[0].score, lines[0].moves[0].san], [3, { mate: -1 }, "Qh4#"]);
  assert.deepEqual([...new Set(depths)], [1, 2, 3, 4]);
  assert.deepEqual((await vezir.analyse({ moves: FOOLS_MATE })).lines, []);
});

test("a newer analysis replaces an older one, of which nothing more is heard", async () => {
  const older = await startEndless();
  const count = older.heard.length;
  const newer = vezir.analyse({ moves: ["e4"], depth: 8 });
  await assert.rejects(older.answer, ABORTED);
  assert.match((await newer).lines[0].moves[0].from, /[78]$/);
  assert.equal(older.heard.length, count);
});

test("an analysis gives way to the rules and to a move, goes on, and ends at its signal", async () => {
  const controller = new AbortController();
  const { heard, answer } = await startEndless({ signal: controller.signal });
  assert.equal((await vezir.position({ moves: ["e4"] })).turn, "black");
  assert.equal((await vezir.chooseMove({ moves: FOOLS_MATE.slice(0, 3), depth: 2 })).san, "Qh4#");
  const count = heard.length;
  while (heard.length === count) await vezir.position();
  assert(heard.every(({ depth }, index) => index === 0 || depth >= heard[index - 1].depth));
  controller.abort();
  await assert.rejects(answer, ABORTED);
  await assert.rejects(vezir.chooseMove({ signal: controller.signal }), ABORTED);
});

test("a rating weakens play, and only for its own request", async () => {
  const choices = async (options) => {
    const moves = Array.from({ length: 12 }, () => vezir.chooseMove({ nodes: 2000, ...options }));
    return new Set((await Promise.all(moves)).map((move) => move.san));
  };
  assert((await choices({ rating: 600 })).size > 1);
  assert.deepEqual(await choices({ fen: "6k1/5ppp/8/8/8/8/5PPP/3R2K1 w - -" }), new Set(["Rd8#"]));
  assert.equal(await vezir.chooseMove({ moves: FOOLS_MATE }), null);
});

test("a review is the program's", { skip: !process.env.VEZIR && "needs VEZIR" }, async () => {
  const command = ["analyse", "--json", "--nodes", "2000"];
  const output = execFileSync(process.env.VEZIR, command, { input: PGN, encoding: "utf8", stdio: "pipe" });
  const reviews = await vezir.review(PGN, { nodes: 2000 });
  for (const review of reviews) delete review.warnings;
  assert.deepEqual(reviews, output.trim().split("\n").map(JSON.parse));
});

test("a review reports progress and warnings, and can be aborted", async () => {
  const shares = [];
  const [first] = await vezir.review(PGN, { nodes: 500, onProgress: (share) => shares.push(share) });
  assert.deepEqual([first.moves[2].mark, first.warnings], ["blunder", ["line 3: passed over '~'"]]);
  assert(shares.length > 8 && shares.every((share, index) => share >= (shares[index - 1] ?? 0) && share <= 1));

  const controller = new AbortController();
  const options = { nodes: 20_000, signal: controller.signal, onProgress: () => controller.abort() };
  await assert.rejects(vezir.review(PGN, options), ABORTED);
  assert(await vezir.chooseMove({ depth: 1 }));
});

test("bad input rejects with its cause, and the engine goes on", async () => {
  await assert.rejects(vezir.position({ fen: "8/8 w" }), /2 ranks instead of 8/);
  await assert.rejects(vezir.position("8/8 w"), /takes an object/);
  await assert.rejects(vezir.analyse({ moves: ["e4", "e4"] }), /moves\[1\]: illegal move 'e4'/);
  await assert.rejects(vezir.analyse({ movetime: 5 }), /unknown field `movetime`/);
  await assert.rejects(vezir.chooseMove({ rating: NaN }), /"NaN"/);
  await assert.rejects(vezir.chooseMove({ time: -1 }), /milliseconds/);
  await assert.rejects(vezir.review("1. e4 *\n\n1. e4 e9 *"), /game 2, line 3: .*'e9'/);
  await assert.rejects(vezir.review("hello"), /no game/);
  await assert.rejects(vezir.review("\ud800"), Error);
  assert(await vezir.chooseMove({ depth: 1 }));
});

test("terminate rejects what is under way, and what comes after", async () => {
  const { answer } = await startEndless();
  vezir.terminate();
  await assert.rejects(answer, ABORTED);
  await assert.rejects(vezir.position(), ABORTED);
});
