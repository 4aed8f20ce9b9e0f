// Starts the program and Chromium, and gives the tests a page with a player's gestures.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

export async function launchBrowser() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  assert(executablePath, "Chromium is missing: install it, or name it in CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

export async function startServer() {
  const games = mkdtempSync(join(tmpdir(), "vezir-"));
  const program = spawn(process.env.VEZIR ?? "target/release/vezir", [
    "play",
    "--port",
    "0",
    "--no-open",
    "--games",
    games,
  ]);
  const [greeting] = await once(program.stdout, "data");
  const stop = async () => {
    program.kill();
    await once(program, "exit");
    rmSync(games, { recursive: true });
  };
  return { address: String(greeting).match(/http\S+/)[0], stop };
}

export class Player {
  errors = [];

  static async open(browser, address, options = {}) {
    const player = new Player();
    const context = await browser.newContext({
      viewport: { width: 1200, height: 760 },
      locale: "en-GB",
      reducedMotion: "reduce",
      ...options,
    });
    player.page = await context.newPage();
    player.page.on("console", (message) => message.type() === "error" && player.errors.push(message.text()));
    player.page.on("pageerror", (error) => player.errors.push(String(error)));
    await player.page.goto(address);
    await player.page.waitForSelector("#pieces .piece");
    return player;
  }

  /** Does something that sends an action, and waits until the page has drawn the answer. */
  async act(gesture) {
    const [response] = await Promise.all([this.page.waitForResponse("**/api/action"), gesture()]);
    await response.finished();
    await this.page.evaluate("new Promise(requestAnimationFrame).then(() => new Promise(requestAnimationFrame))");
  }

  press(selector) {
    return this.act(() => this.page.click(selector));
  }

  async begin({ fen, number960, seconds, opponent = "person", colour } = {}) {
    const { page } = this;
    await page.click("#new");
    await page.selectOption("#opponent", opponent);
    if (colour) await page.selectOption("#colour", colour);
    await page.selectOption("#start", fen ? "fen" : number960 ? "chess960" : "usual");
    if (fen || number960) await page.fill(fen ? "#fen" : "#number960", fen ?? number960);
    await page.selectOption("#time", seconds ? "custom" : "7+3");
    if (seconds) await page.fill("#minutes", String(seconds / 60));
    await this.press("#begin");
  }

  async centre(square) {
    const box = await this.page.locator(`[data-square=${square}]`).boundingBox();
    return [box.x + box.width / 2, box.y + box.height / 2];
  }

  /** `moves` are like "e2e4 e7e5", and `how` is "drag", "click" or "tap". */
  async move(moves, how = "click") {
    const { mouse, touchscreen } = this.page;
    for (const move of moves.split(" ")) {
      const [from, to] = [await this.centre(move.slice(0, 2)), await this.centre(move.slice(2))];
      await this.act(async () => {
        if (how !== "drag") {
          for (const point of [from, to]) await (how === "tap" ? touchscreen.tap(...point) : mouse.click(...point));
          return;
        }
        await mouse.move(...from);
        await mouse.down();
        await mouse.move(...to, { steps: 3 });
        await mouse.up();
      });
    }
  }

  async type(moves) {
    for (const move of moves.split(" ")) {
      await this.page.fill("#typed", move);
      await this.act(() => this.page.press("#typed", "Enter"));
    }
  }

  /** Waits for the status line to match. */
  says(pattern) {
    return this.page.locator("#status", { hasText: pattern }).waitFor();
  }

  async attributes(selector, name) {
    const values = await this.page.$$eval(
      selector,
      (nodes, name) => nodes.map((node) => node.getAttribute(name)),
      name,
    );
    return values.join(" ");
  }

  async squares(look) {
    return (await this.attributes(`.square.${look}`, "data-square")).split(" ").sort().join(" ");
  }

  /** The letters of the pieces on some squares, with "." for none. */
  async on(squares) {
    const letters = squares
      .split(" ")
      .map(async (square) => (await this.attributes(`[data-on=${square}]`, "data-piece")) || ".");
    return (await Promise.all(letters)).join("");
  }

  moveList() {
    return this.attributes("#moves button", "data-san");
  }
}
