// Starts the program and a browser, and gives the tests a page with a player's gestures.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import puppeteer from "puppeteer-core";

/** Far longer than anything takes; it only turns a hang into a failure. */
const PATIENCE = Number(process.env.PATIENCE ?? 120_000);

export const PROGRAM = process.env.VEZIR ?? "target/release/vezir";

// Neither browser can look up a name, so nothing leaves the machine. Firefox is driven by WebDriver BiDi.
const BROWSERS = {
  chromium: {
    programs: ["chromium"],
    browser: "chrome",
    args: [
      "--no-sandbox",
      "--disable-gpu",
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
      "--no-proxy-server",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  },
  firefox: {
    programs: ["firefox-esr", "firefox"],
    browser: "firefox",
    extraPrefsFirefox: {
      "network.dns.disabled": true,
      "network.proxy.type": 0,
      "network.trr.mode": 5,
      "network.captive-portal-service.enabled": false,
      "network.connectivity-service.enabled": false,
    },
  },
};

/** `name` is "chromium" or "firefox". The variable of that name, in capitals, may give the program's path. */
export function launchBrowser(name) {
  const { programs, ...options } = BROWSERS[name];
  const onPath = programs.flatMap((program) =>
    process.env.PATH.split(delimiter).map((folder) => join(folder, program)),
  );
  const executablePath = process.env[name.toUpperCase()] ?? onPath.find(existsSync);
  assert(executablePath, `${programs[0]} is missing: install it, or name it in ${name.toUpperCase()}`);
  return puppeteer.launch({ executablePath, timeout: PATIENCE, ...options });
}

export class Server {
  games = mkdtempSync(join(tmpdir(), "vezir-"));

  /** A second start takes the port of the first. */
  async start() {
    const port = this.address ? new URL(this.address).port : "0";
    const options = ["--port", port, "--no-open", "--games", this.games];
    this.program = spawn(PROGRAM, ["play", ...options]);
    this.exit = once(this.program, "exit");
    const [greeting] = await once(this.program.stdout, "data");
    this.address = String(greeting).match(/http\S+/)[0];
    return this;
  }

  async stop() {
    this.program.kill();
    await this.exit;
  }

  async remove() {
    await this.stop();
    rmSync(this.games, { recursive: true });
  }
}

/** Runs in the page before its own scripts. It counts the requests under way, apart from the endless watch. */
function prepare(language) {
  Object.defineProperty(navigator, "languages", { value: [language] });
  // The tests set the time of clicks, so that the machine's speed does not decide what is a double click.
  window.clickTime = 0;
  Object.defineProperty(MouseEvent.prototype, "timeStamp", { get: () => window.clickTime });
  const { fetch } = window;
  window.pending = 0;
  window.fetch = async (url, options) => {
    if (url.includes("after=")) return fetch(url, options);
    if (window.failing && options?.body && (await options.body.text()).includes(window.failing)) {
      throw new TypeError("the test makes this request fail");
    }
    window.pending++;
    try {
      const response = await fetch(url, options);
      const text = await response.text();
      return { status: response.status, text: async () => text, json: async () => JSON.parse(text) };
    } finally {
      setTimeout(() => window.pending--);
    }
  };
}

export class Player {
  errors = [];

  static async open(browser, address, { language = "en-GB", ...viewport } = {}) {
    const player = new Player();
    const page = await browser.newPage();
    player.page = page;
    page.setDefaultTimeout(PATIENCE);
    page.on("pageerror", (error) => player.errors.push(String(error)));
    await page.setViewport({ width: 1200, height: 760, ...viewport });
    await page.evaluateOnNewDocument(prepare, language);
    await page.goto(address);
    await player.says(/./);
    return player;
  }

  /** Waits until `read` gives what is expected, or something that matches it. */
  async sees(read, expected) {
    const fits = (value) => (expected instanceof RegExp ? expected.test(value) : isDeepStrictEqual(value, expected));
    for (const start = Date.now(); ; await sleep(20)) {
      const value = await read();
      if (fits(value)) return;
      assert(Date.now() - start < PATIENCE, `expected ${expected}, but the page has ${value}`);
    }
  }

  says(pattern) {
    return this.sees(() => this.text("#status"), new RegExp(pattern));
  }

  /** Waits until the page has drawn the answers to all that it has sent. */
  settle() {
    return this.sees(() => this.page.evaluate("window.pending"), 0);
  }

  /** Aiming takes a second. */
  async centre(selector) {
    await this.sees(() => this.count(selector).then(Boolean), true);
    return this.page.$eval(selector, (node) => {
      window.clickTime += 1000;
      node.scrollIntoView({ block: "nearest" });
      const box = node.getBoundingClientRect();
      return [Math.round(box.x + box.width / 2), Math.round(box.y + box.height / 2)];
    });
  }

  /** `how` is "click" or "tap". */
  async press(selector, how = "click") {
    const point = await this.centre(selector);
    await (how === "tap" ? this.page.touchscreen.tap(...point) : this.page.mouse.click(...point));
    await this.settle();
    return point;
  }

  /** The worst case: the page is redrawn between the clicks. */
  async doubleClick(selector) {
    await this.page.mouse.click(...(await this.press(selector)));
    await this.settle();
  }

  /** Makes each action of this name fail on its way, until another name or none is given. */
  fail(action) {
    return this.page.evaluate((text) => (window.failing = text), action && `"action":"${action}"`);
  }

  /** Sets fields by their ids. */
  fill(values) {
    return this.page.evaluate((values) => {
      for (const [id, value] of Object.entries(values)) {
        const field = Object.assign(document.getElementById(id), { value });
        field.dispatchEvent(new Event("input", { bubbles: true }));
      }
    }, values);
  }

  async begin({ fen, number960, seconds, opponent = "person", ...others } = {}) {
    await this.press("#new");
    const start = fen ? "fen" : number960 ? "chess960" : "usual";
    const time = seconds ? { time: "custom", minutes: seconds / 60 } : { time: "30+20" };
    await this.fill({ opponent, start, fen: fen ?? "", number960: number960 ?? "", ...time, ...others });
    await this.press("#begin");
  }

  async paste(pgn) {
    if (!(await this.count("dialog[open]"))) await this.press("#games");
    await this.fill({ pgn });
    await this.press("#import");
  }

  /** `moves` are like "e2e4 e7e5", and `how` is "click", "tap", "drag" or "swipe". */
  async move(moves, how = "click") {
    const { mouse, touchscreen } = this.page;
    for (const move of moves.split(" ")) {
      const squares = [move.slice(0, 2), move.slice(2)].map((square) => `[data-square=${square}]`);
      const from = await this.centre(squares[0]);
      const to = await this.centre(squares[1]);
      if (how === "drag") {
        await mouse.move(...from);
        await mouse.down();
        await mouse.move(...to, { steps: 2 });
        await mouse.up();
      } else if (how === "swipe") {
        await touchscreen.touchStart(...from);
        await touchscreen.touchMove(...to);
        await touchscreen.touchEnd();
      } else {
        for (const point of [from, to]) await (how === "tap" ? touchscreen.tap(...point) : mouse.click(...point));
      }
      await this.settle();
    }
  }

  async type(moves) {
    for (const typed of moves.split(" ")) {
      await this.fill({ typed });
      await this.page.focus("#typed");
      await this.key("Enter");
    }
  }

  async key(name) {
    await this.page.keyboard.press(name);
    await this.settle();
  }

  /** Of the elements that are on show. */
  count(selector) {
    return this.page.$$eval(selector, (nodes) => nodes.filter((node) => node.getClientRects().length).length);
  }

  text(selector) {
    return this.page.$$eval(selector, (nodes) => nodes.map((node) => node.textContent).join(" "));
  }

  value(selector) {
    return this.page.$eval(selector, (field) => field.value);
  }

  attributes(selector, name) {
    return this.page.$$eval(selector, (nodes, name) => nodes.map((node) => node.getAttribute(name)).join(" "), name);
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

  arrows() {
    return this.attributes("#arrows path", "data-move");
  }

  moveList() {
    return this.attributes("#moves button", "data-san");
  }

  focused() {
    return this.page.evaluate("document.activeElement.id");
  }
}
