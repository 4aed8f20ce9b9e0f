import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { Player, launchBrowser, startServer } from "./harness.js";

const [browser, server] = await Promise.all([launchBrowser(), startServer()]);
after(() => Promise.all([browser.close(), server.stop()]));

function scenario(name, run, options) {
  test(name, async () => {
    const player = await Player.open(browser, server.address, options);
    try {
      await run(player, player.page);
      assert.deepEqual(player.errors, []);
    } finally {
      await player.page.context().close();
    }
  });
}

scenario("a newcomer finds 7+3 against the engine, which replies, hints and takes back", async (player, page) => {
  assert.deepEqual(await page.locator(".clock").allTextContents(), ["7:00", "7:00"]);
  await page.mouse.click(...(await player.centre("g1")));
  assert.equal(await player.squares("target"), "f3 h3");
  await player.move("e2e4");
  await player.says("Your move");
  assert.equal((await player.moveList()).split(" ").length, 2);
  await player.press("#hint");
  assert.match(await player.attributes("#arrows path", "data-move"), /^[a-h][1-4][a-h][1-8]$/);
  await player.press("#take-back");
  assert.equal(await player.on("e2 e4"), "P.");
});

for (const how of ["drag", "click"]) {
  scenario(`a game to mate by ${how}`, async (player, page) => {
    await player.begin();
    await player.move("e2e4 e7e5 f1c4 b8c6 d1h5 g8f6 h5f7", how);
    await player.says("Checkmate · White wins");
    assert.deepEqual([await player.squares("last"), await player.squares("check")], ["f7 h5", "e8"]);
    assert.deepEqual(
      [await player.attributes("#bottom .piece", "data-piece"), await page.textContent("#bottom .lead")],
      ["p", "+1"],
    );
    await page.click("[data-san=Bc4]");
    assert.equal(await player.on("d1 c4"), "QB");
  });
}

scenario("both castlings, en passant, and an under-promotion after a cancelled one", async (player, page) => {
  await player.begin({ fen: "r3k2r/1P1p4/8/4P3/8/8/8/R3K2R w KQkq - 0 1" });
  await player.move("e1g1 d7d5 e5d6", "drag");
  assert.equal(await player.on("e1 f1 g1 h1 d5 d6"), ".RK..P");
  await player.move("h8h7 b7b8");
  await page.click("#promotion .cancel");
  assert.equal(await player.on("b7 b8"), "P.");
  await player.move("b7b8", "drag");
  await player.press("#promotion [aria-label=Knight]");
  assert.equal(await player.moveList(), "O-O d5 exd6 Rh7 b8=N");
  await player.begin({ fen: "r3k3/8/8/8/8/8/8/4K3 b q - 0 1" });
  await player.move("e8c8");
  assert.equal(await player.on("a8 c8 d8"), ".kr");
});

scenario("Chess960 castling", async (player) => {
  await player.begin({ number960: "3" });
  await player.move("f1g1");
  assert.equal(await player.moveList(), "O-O");
});

scenario("the draws that the board finds by itself", async (player) => {
  await player.begin({ fen: "k7/8/8/2Q5/8/8/8/K7 w - - 0 1" });
  await player.type("Qb6");
  await player.says(/Stalemate · Draw.*not a loss/);
  assert.equal(await player.squares("marked"), "a7 b7 b8");
  for (const [fen, moves, ending] of [
    [undefined, "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8", "Threefold repetition"],
    ["k7/8/8/8/8/8/8/KR6 w - - 99 80", "Rc1", "Fifty-move rule"],
    ["k7/8/8/8/8/8/r7/KB6 w - - 0 1", "Bxa2", "Insufficient material"],
  ]) {
    await player.begin({ fen });
    await player.type(moves);
    await player.says(`${ending} · Draw`);
  }
});

scenario("resignation, and a draw declined and then agreed", async (player, page) => {
  await player.begin();
  await page.click("#resign");
  await player.press("#question .black");
  await player.says("Resignation · White wins");
  await player.begin();
  for (const [answer, status] of [
    [".decline", "White to move"],
    [".accept", "By agreement · Draw"],
  ]) {
    await page.click("#draw");
    await player.press("#question .white");
    await player.press(`#question ${answer}`);
    await player.says(status);
  }
});

scenario("the engine takes a draw only when it is not ahead", async (player, page) => {
  for (const [fen, answer] of [
    ["kq6/8/8/8/8/8/P7/K7 w - - 0 1", "declines"],
    ["k7/p7/8/8/8/8/8/KQ6 w - - 0 1", "By agreement"],
  ]) {
    await player.begin({ fen, opponent: "engine" });
    await page.click("#draw");
    await player.press("#question .white");
    await player.says(answer);
  }
});

scenario("a flag loses, but draws against a bare king", async (player) => {
  await player.begin({ seconds: 1.2 });
  await player.type("e4");
  await player.says("Time is up · White wins");
  await player.begin({ seconds: 1.2, fen: "kq6/8/8/8/8/8/8/K7 w - - 0 1" });
  await player.type("Ka2");
  await player.says(/Time is up · Draw.*king alone/);
});

scenario("a refused move is not made, says why and marks its squares", async (player) => {
  await player.begin({ fen: "4kr2/8/8/8/1b6/8/P2N4/R3K2R w KQ - 0 1" });
  for (const [move, reason, squares] of [
    ["a1b2", "rook doesn't move that way", "a1 b2"],
    ["a1a4", "path is blocked", "a2"],
    ["d2f3", "pinned", "b4 d2 e1"],
    ["e1f2", "would be in check", "f2 f8"],
    ["e1g1", "way is attacked", "f1 f8"],
  ]) {
    await player.move(move, "drag");
    await player.says(reason);
    assert.deepEqual(
      [await player.squares("marked"), await player.on("a1 d2 e1"), await player.moveList()],
      [squares, "RNK", ""],
    );
  }
});

scenario("a flip and the game survive a reload, and a second tab follows", async (player, page) => {
  await player.begin();
  await page.click("#flip");
  await player.move("d2d4");
  await page.reload();
  await player.says("Black to move");
  assert.deepEqual(
    [await player.attributes(".square:first-child", "data-square"), await player.moveList()],
    ["h1", "d4"],
  );
  const second = await Player.open(browser, server.address);
  await second.move("d7d5");
  await player.says("White to move");
  await second.page.context().close();
});

scenario("a pasted game stays text, is reviewed, and can be downloaded", async (player, page) => {
  const name = "<img src=x onerror=alert(1)>";
  await page.click("#games");
  await page.fill("#pgn", "1. e4 e5 2. Ke3");
  await player.press("#import");
  assert.match(await page.textContent("#import-error"), /illegal move 'Ke3'/);
  await page.fill("#pgn", `[White "${name}"]\n\n1. e4 {<b>bold</b>} e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0`);
  await player.press("#import");
  await page.click("#moves .blunder");
  assert.deepEqual(
    [await page.textContent("#bottom .name"), await page.textContent(".comment")],
    [name, "<b>bold</b>"],
  );
  assert.deepEqual([await page.locator("#graph .blunder").count(), await page.locator("#arrows path").count()], [1, 1]);
  await page.click("#games");
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
  assert.match(readFileSync(await download.path(), "utf8"), /4\. Qxf7# 1-0/);
});

scenario(
  "Turkish follows the browser, by touch on a phone, and the switch is remembered",
  async (player, page) => {
    await player.begin({ fen: "4k3/P7/8/8/8/8/8/1N2K3 w - - 0 1" });
    await player.move("b1b3", "tap");
    await player.says("At öyle gitmez");
    await player.type("Ac3 Şe7");
    await player.move("a7a8", "tap");
    await player.act(() => page.tap("#promotion [aria-label=Fil]"));
    assert.equal(await player.moveList(), "Nc3 Ke7 a8=B");
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 360);
    await page.click("#language");
    await page.reload();
    await player.says("Black to move");
  },
  { locale: "tr-TR", viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true },
);

scenario("with Black, the board is turned and the engine opens", async (player) => {
  await player.begin({ opponent: "engine", colour: "black" });
  await player.says("Your move");
  assert.equal(await player.attributes(".square:first-child", "data-square"), "h1");
});
