import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { PROGRAM, Player, Server, launchBrowser } from "./harness.js";

const browser = await launchBrowser(process.env.VEZIR_BROWSER ?? "chromium");
after(() => browser.close());

/** Each has a program and a folder of its own. */
function scenario(name, run, options) {
  test(name, async () => {
    const server = await new Server().start();
    try {
      const player = await Player.open(browser, server.address, options);
      await run(player, server).finally(() => player.page.close());
      assert.deepEqual(player.errors, []);
    } finally {
      await server.remove();
    }
  });
}

const gameFiles = (server) => readdirSync(server.games).filter((name) => name.endsWith(".pgn"));
/** White leaves the back rank, and is mated. */
const BACK_RANK = '[FEN "r5k1/5ppp/8/8/8/8/5PPP/1R4K1 w - - 0 1"]\n\n1. Rb7 {[%clk 0:01:00]} Ra1+ 2. Rb1 Rxb1# 0-1';

scenario("a newcomer finds 7+3 against the engine, which replies, hints and takes back", async (player) => {
  assert.equal(await player.text(".clock"), "7:00 7:00");
  await player.press("[data-square=g1]");
  assert.equal(await player.squares("target"), "f3 h3");
  await player.move("e2e4");
  await player.sees(() => player.moveList(), /^e4 \S+$/);
  await player.press("#hint");
  assert.match(await player.arrows(), /^[a-h][1-4][a-h][1-8]$/);
  await player.press("#take-back");
  assert.equal(await player.on("e2 e4"), "P.");

  await player.begin({ opponent: "engine", colour: "black", "your-name": "Ayşe" });
  await player.says("Your move");
  assert.deepEqual(
    [await player.attributes(".square:first-child", "data-square"), await player.text("#bottom .name")],
    ["h1", "Ayşe"],
  );
});

scenario("a game to mate, which a reload and a second tab follow", async (player, server) => {
  await player.begin();
  await player.press("#flip");
  await player.move("e2e4 e7e5 f1c4", "drag");
  await player.page.reload();
  await player.says("Black to move");
  assert.equal(await player.attributes(".square:first-child", "data-square"), "h1");
  const second = await Player.open(browser, server.address);
  await second.move("b8c6");
  await second.page.close();
  await player.page.bringToFront();
  await player.says("White to move");
  await player.move("d1h5 g8f6 h5f7");
  await player.says("Checkmate · White wins");
  assert.deepEqual([await player.squares("last"), await player.squares("check")], ["f7 h5", "e8"]);
  assert.deepEqual(
    [await player.attributes("#top .piece", "data-piece"), await player.text("#top .lead")],
    ["p", "+1"],
  );
  // A redraw in the middle of a click, such as a review's progress brings, must not swallow it.
  await player.page.mouse.move(...(await player.centre("[data-san=Bc4]")));
  await player.page.mouse.down();
  await player.page.$eval("#flip", (button) => button.click());
  await player.page.mouse.up();
  assert.equal(await player.on("d1 c4"), "QB");
});

scenario("castling, en passant and promotion", async (player) => {
  await player.begin({ fen: "r3k2r/1P1p4/8/4P3/8/8/8/R3K2R w KQkq - 0 1" });
  await player.move("e1g1 d7d5 e5d6", "drag");
  assert.equal(await player.on("e1 f1 g1 h1 d5 d6"), ".RK..P");
  await player.move("h8h7 b7b8");
  await player.press("#promotion .cancel");
  assert.equal(await player.on("b7 b8"), "P.");
  await player.move("b7b8", "drag");
  await player.press("#promotion [aria-label=Knight]");
  assert.equal(await player.moveList(), "O-O d5 exd6 Rh7 b8=N");

  await player.begin({ number960: "3" });
  await player.says("move your king onto its rook");
  await player.move("f1g1");
  assert.equal(await player.moveList(), "O-O");
});

scenario("the draws that the board finds by itself, and flags", async (player) => {
  await player.begin({ fen: "k7/8/8/2Q5/8/8/8/K7 w - - 0 1" });
  await player.type("Qb6");
  await player.says("Stalemate · Draw.*not a loss");
  assert.equal(await player.squares("marked"), "a7 b7 b8");
  for (const [game, moves, ending] of [
    [{}, "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8", "Threefold repetition · Draw"],
    [{ fen: "k7/8/8/8/8/8/8/KR6 w - - 99 80" }, "Rc1", "Fifty-move rule · Draw"],
    [{ fen: "k7/8/8/8/8/8/r7/KB6 w - - 0 1" }, "Bxa2", "Insufficient material · Draw"],
    [{ seconds: 1.2, fen: "4k3/8/8/8/8/8/q7/5KB1 w - - 0 1" }, "Bd4", "Time is up · Draw.*could not give mate"],
  ]) {
    await player.begin(game);
    await player.type(moves);
    await player.says(ending);
  }
  await player.begin({ seconds: 1.2 });
  await player.type("e4");
  // On a slow machine the flag has fallen by now, and the button is gone.
  await player.page.$eval("#resign", (button) => button.click());
  await player.says("Time is up · White wins");
  assert.equal(await player.count("#question"), 0);
});

scenario("the second click of a double click does nothing", async (player, server) => {
  await player.begin({ fen: "4k3/P7/8/r7/8/8/8/4K3 w - - 0 1" });
  await player.press("[data-square=a7]");
  // The queen's button comes up under the pointer.
  await player.doubleClick("[data-square=a8]");
  assert.deepEqual([await player.moveList(), await player.count("#promotion")], ["", 1]);
  // The knight's button lies over Black's rook.
  await player.doubleClick("#promotion [aria-label=Knight]");
  assert.deepEqual([await player.moveList(), await player.squares("selected")], ["a8=N", ""]);
  await player.press("#draw");
  await player.doubleClick("#question .white");
  assert.match(await player.text("#question"), /White offers a draw/);
  await player.press("#question .decline");
  await player.says("Draw declined");
  await player.press("#resign");
  await player.doubleClick("#question .black");
  await player.says("Resignation · White wins");
  assert.deepEqual([await player.moveList(), gameFiles(server).length], ["a8=N", 1]);

  await player.press("#take-back");
  await player.says("White to move");
  assert.match(readFileSync(join(server.games, "game-00001.pgn"), "utf8"), /a8=N .*1-0/s);

  await player.type("Kd2 Ke7 Kd3 Ke6");
  await player.doubleClick("#take-back");
  assert.equal(await player.moveList(), "Kd2 Ke7 Kd3");
  await player.doubleClick("#flip");
  assert.equal(await player.attributes(".square:first-child", "data-square"), "h1");
  // Stepping through a game is the one thing that is meant to be quick.
  await player.doubleClick("#previous");
  assert.equal(await player.attributes("#moves .current", "data-san"), "Kd2");
});

scenario("what was begun does not outlive a flip or another game", async (player, server) => {
  const fen = "4k3/P7/8/8/8/8/8/4K2R w K - 0 1";
  const beginElsewhere = async () => {
    const body = JSON.stringify({ action: "new", revision: 0, fen });
    await fetch(server.address.replace("/?", "/api/action?"), { method: "POST", body });
  };
  await player.begin({ fen, rating: "1500" });
  for (const interrupt of [() => player.press("#flip"), beginElsewhere]) {
    await player.move("a7a8");
    await interrupt();
    await player.sees(() => player.count("#promotion"), 0);
    await player.press("#resign");
    await interrupt();
    await player.sees(() => player.count("#question"), 0);
  }

  await player.type("O-O Ke7 Rxf5");
  await player.says("nothing to capture");
  await player.move("g1f1");
  assert.deepEqual([await player.squares("selected"), await player.text("#status")], ["f1", "White to move"]);
  await player.key("ArrowLeft");
  assert.equal(await player.attributes("#moves .current", "data-san"), "O-O");
  assert.equal(await player.value("#typed"), "Rxf5");
  await player.begin();
  assert.equal(await player.value("#typed"), "");

  await player.page.reload();
  await player.says("White to move");
  assert.equal(await player.value("#rating"), "1500");
});

scenario("the end of a game outranks a declined draw, and the program's absence", async (player, server) => {
  await player.begin({ seconds: 1.2 });
  await player.press("#draw");
  await player.press("#question .black");
  await player.press("#question .decline");
  await player.says("Draw declined");
  // A move from this page would dismiss the message by itself.
  const { revision } = await (await fetch(server.address.replace("/?", "/api/state?"))).json();
  const body = JSON.stringify({ action: "type", revision, text: "e4" });
  await fetch(server.address.replace("/?", "/api/action?"), { method: "POST", body });
  await player.says("^Time is up · White wins");
  assert.equal(await player.count("#toast"), 0);
  await server.stop();
  await player.says("^Time is up · White wins.*The program is away");
});

scenario("the engine takes a draw only when it is not ahead, all by keyboard", async (player) => {
  for (const [fen, answer, focus] of [
    ["kq6/8/8/8/8/8/P7/K7 w - - 0 1", "Draw declined", "draw"],
    ["k7/p7/8/8/8/8/8/KQ6 w - - 0 1", "By agreement", "play-on"],
  ]) {
    await player.begin({ fen, opponent: "engine" });
    await player.page.focus("#draw");
    await player.key("Enter");
    await player.page.focus("#question .white");
    await player.key("Enter");
    await player.says(answer);
    assert.equal(await player.focused(), focus);
  }
  await player.begin({ fen: "4k3/P7/8/8/8/8/8/4K3 w - - 0 1" });
  await player.type("a8");
  await player.key("Enter");
  assert.deepEqual([await player.moveList(), await player.focused()], ["a8=Q+", "typed"]);
});

scenario("a refusal says why, marks its squares, and goes with the next click", async (player) => {
  await player.begin({ fen: "1r2k2r/8/8/8/8/8/8/4K3 w kq - 0 1" });
  assert.match(await player.text("#new-error"), /Tick Chess960/);
  await player.fill({ start: "chess960", number960: "x" });
  await player.fill({ start: "fen", fen: "4kr2/8/8/8/1b6/8/P2N4/R3K2R w KQ - 0 1" });
  await player.press("#begin");
  for (const [move, how, reason, squares] of [
    ["a1b2", "drag", "rook doesn't move that way", "a1 b2"],
    ["d2f3", "drag", "pinned", "b4 d2 e1"],
    ["e1h1", "click", "way is attacked", "f1 f8"],
  ]) {
    await player.move(move, how);
    await player.says(reason);
    assert.deepEqual(
      [await player.squares("marked"), await player.on("a1 d2 e1"), await player.moveList()],
      [squares, "RNK", ""],
    );
  }
  await player.press("[data-square=d5]");
  await player.says("White to move");
});

scenario("the page stops while the program is away, and needs its key", async (player, server) => {
  await player.begin();
  await player.type("e4");
  await server.stop();
  await player.says("The program is away");
  const clocks = await player.text(".clock");
  await player.press("#flip");
  await player.press("#flip");
  await sleep(1100);
  assert.equal(await player.text(".clock"), clocks);
  await player.press("#first");
  assert(await player.page.$eval("[data-on=e2] use", (drawing) => drawing.getBBox().width > 0));

  await server.start();
  await player.says("The clock waits");
  assert.equal(await player.count(".clock.running"), 0);
  await player.press("#status .resume");
  assert.equal(await player.count(".clock.running"), 1);
  await player.page.goto(new URL("/", server.address).href);
  await player.says("needs its key.*access-key");
});

scenario("a paste stays text and names its broken game; games are paged and deleted", async (player, server) => {
  const name = "<img src=x onerror=alert(1)>";
  for (let number = 101; number <= 200; number++) writeFileSync(join(server.games, `game-00${number}.pgn`), "1. e5");
  await player.paste(`[White "${name}"]\n[Date "2026.03.01"]\n\n{<b>bold</b>} *\n\n[White "B"]\n\n1. e4 e5 2. Ke3 *`);
  assert.match(await player.text("#import-error"), /taken: 1.*Game 2 is left out: line 8.*illegal move 'Ke3'/);
  assert.deepEqual([await player.text("#bottom .name"), await player.text(".comment")], [name, "<b>bold</b>"]);
  assert.match(await player.text("[data-game='201']"), /1 Mar 2026/);
  await player.press(".older");
  assert.match(await player.text("[data-game='101']"), /cannot be opened.*illegal move 'e5'/);
  await player.doubleClick("[data-game='101'] .delete");
  assert.equal(gameFiles(server).length, 101);
  await player.press("[data-game='101'] .danger");
  assert.deepEqual([gameFiles(server).length, await player.count("#saved .row")], [100, 100]);
});

scenario("a review explains a blunder, lets it be tried again, and explores", async (player) => {
  await player.paste(BACK_RANK);
  await player.press("#moves .blunder");
  await player.says("Blunder · Black mates in 2It allows mate in 2");
  assert.deepEqual([await player.arrows(), await player.text(".comment, .result")], ["a8a1", "0–1"]);
  await player.press("#status .step");
  assert.deepEqual([await player.on("b1"), await player.count("#arrows .good")], ["R", 1]);

  await player.press("#retry");
  await player.move("b1b6");
  await player.says("Try another move.*has the same fault. It allows mate in 2");
  await player.move("g2g3");
  await player.says("Good move");
  await player.press("#done");

  await player.fail("evaluate");
  await player.press("#explore");
  await player.says("did not answer");
  await player.fail(null);
  await player.press("#status .again");
  await player.says("White to moveBest:");
  await player.move("b1b8");
  await player.says("Black to moveBest: xb8");
  await player.move("a8b8");
  assert.equal(await player.moveList(), "Rb7 Ra1+ Rb1 Rxb1#");
  await player.press("#play-on");
  await player.press("#begin");
  await player.says("Your move");
  assert.equal(await player.on("a8 b8 b1"), ".r.");
  await player.sees(() => player.focused(), /./);
});

scenario("trying again starts at the mistake in view, and goes round", async (player) => {
  // Each side in turn leaves its back rank to a mate in one.
  await player.paste('[FEN "r5k1/5ppp/8/8/8/8/5PPP/1R4K1 w - - 0 1"]\n\n1. Rb7 Ra7 2. Rc7 Ra1+ 3. Rc1 Rxc1# 0-1');
  await player.press("#moves .blunder[data-san=Ra7]");
  await player.press("#retry");
  await player.says("Try again · 2/3Black played");
  await player.press("#next-mistake");
  await player.press("#next-mistake");
  await player.says("Try again · 1/3");
  await player.press("#answer");
  await player.says("That was the last one");
});

scenario("a draw that nobody claimed can be explored, and a download pasted back", async (player, server) => {
  await player.paste('[FEN "4k3/8/8/8/8/8/8/R3K3 w - - 0 1"]\n\n1. Kd1 Kd8 Ke1 Ke8 Kd1 Kd8 Ke1 Ke8 Ra7 *');
  await player.press("#previous");
  await player.press("#explore");
  await player.says("White to moveBest:");
  assert.equal(await player.count("#play-on:enabled"), 1);

  await player.begin();
  await player.type("e4 e5");
  const download = await fetch(server.address.replace("/?", "/api/game.pgn?"));
  await player.paste(await download.text());
  await player.says("White to move");
  assert.equal(gameFiles(server).length, 2);
});

test("a season's page fits a phone, and unfolds a game", async () => {
  const game = (opponent) => `[White "Ayşe"] [Black "${opponent}"]\n1. f3 e5 2. g4 Qh4# 0-1\n`;
  const input = game("Bora") + game("Wolfeschlegelsteinhausenbergerdorff".repeat(2));
  const page = await browser.newPage();
  await page.setViewport({ width: 320, height: 568 });
  await page.setContent(execFileSync(PROGRAM, ["analyse", "--html", "--depth", "4"], { input, encoding: "utf8" }));
  const isShown = () => page.$eval("#game-2", (section) => section.checkVisibility());
  assert.equal(await isShown(), false);
  await page.click(".game:last-of-type summary");
  assert.equal(await isShown(), true);
  assert((await page.evaluate("document.documentElement.scrollWidth")) <= 320);
  await page.close();
});

scenario(
  "in Turkish and by touch, with board and controls on every phone's screen",
  async (player) => {
    async function fitsEveryPhone() {
      for (const [width, height] of [
        [375, 553],
        [320, 568],
        [568, 320],
        [844, 390],
        [390, 720],
      ]) {
        await player.page.setViewport({ ...player.page.viewport(), width, height });
        const outside = await player.page.$$eval("#board, .player, #status, #controls, nav", (parts) => {
          scrollTo(0, 0);
          const fits = ({ left, top, right, bottom }) =>
            left >= 0 && top >= 0 && right <= innerWidth + 1 && bottom <= innerHeight + 1;
          const outside = parts.filter((part) => !fits(part.getBoundingClientRect()));
          // The words must also be clear of the buttons, however far the moves are scrolled.
          document.getElementById("details").scrollTop = 1000;
          const words = document.querySelector("#status > :last-child");
          const { left, bottom } = words.getBoundingClientRect();
          if (!words.contains(document.elementFromPoint(left + 2, bottom - 2))) outside.push(words);
          return outside.map((part) => part.id || part.tagName);
        });
        assert.deepEqual(outside, [], `${width}×${height}`);
      }
    }
    await player.begin({ fen: "4k3/8 w" });
    assert.equal(await player.text("#new-error"), "Bu FEN kullanılamıyor: tahtada 8 yerine 2 yatay var");
    await player.fill({ fen: "4k3/P7/8/8/8/8/8/1N2K2R w K - 0 1" });
    await player.press("#begin");
    await player.move("b1b3", "tap");
    await player.says("At öyle gitmez");
    await fitsEveryPhone();
    await player.press("[data-square=e1]", "tap");
    await player.move("h1h2", "swipe");
    await player.type("Şe7 Ac3 Şe6");
    await player.move("a7a8", "tap");
    await player.press("#promotion [aria-label=Fil]", "tap");
    await player.sees(() => player.moveList(), "Rh2 Ke7 Nc3 Ke6 a8=B");

    await player.paste(BACK_RANK);
    await player.press("#moves .blunder");
    await player.says("2 hamlede mat fırsatı");
    await fitsEveryPhone();
    await player.press("#language");
    await player.page.reload();
    await player.says("Checkmate");
  },
  { language: "tr-TR", width: 390, height: 720, hasTouch: true },
);
