// Builds vezir.wasm. It needs `rustup target add wasm32-unknown-unknown`, and `npm ci` for wasm-opt.

import { spawnSync } from "node:child_process";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const TARGET = "wasm32-unknown-unknown";
const TARGET_DIR = "../target/wasm";
/** The deepest search can need 1 MB. */
const STACK_BYTES = 2 << 20;

/** @param {string} program @param {string[]} args @param {string} advice */
function run(program, args, advice) {
  // On Windows, npm installs a program as a batch file, which only a shell can start.
  const { status, error } = spawnSync(program, args, { stdio: "inherit", shell: process.platform === "win32" });
  if (status === 0) return;
  console.error(`${program} ${error ? "was not found" : "failed"}. ${advice}`);
  process.exit(1);
}

/**
 * Puts the module's own size at its start, in a custom section, from which vezir.js reports its progress.
 * @param {string} file
 */
function stateSize(file) {
  const HEADER_BYTES = 8;
  const module = readFileSync(file);
  // The section's kind and length, the length of its name, the name, and room for the size.
  const section = Buffer.from([0, 9, 4, ...Buffer.from("size"), 0, 0, 0, 0]);
  section.writeUInt32LE(module.length + section.length, section.length - 4);
  writeFileSync(file, Buffer.concat([module.subarray(0, HEADER_BYTES), section, module.subarray(HEADER_BYTES)]));
}

process.chdir(fileURLToPath(new URL(".", import.meta.url)));
process.env.RUSTFLAGS = `-C target-feature=+simd128 -C link-arg=-zstack-size=${STACK_BYTES}`;
run(
  "cargo",
  ["build", "--release", "--locked", "--package=vezir-wasm", `--target=${TARGET}`, `--target-dir=${TARGET_DIR}`],
  `The build needs Rust, and: rustup target add ${TARGET}`,
);
run(
  "wasm-opt",
  [
    `${TARGET_DIR}/${TARGET}/release/vezir_wasm.wasm`,
    "--output=vezir.wasm",
    "--asyncify",
    "--pass-arg=asyncify-imports@host.pause",
    // Asyncify slows each function that may lead to a pause, and must assume that any indirect call does.
    // A panic makes such calls, and so would mark every function with a bounds check.
    // Asyncify also makes them larger, so the same goes for other code that never leads to a search.
    "--pass-arg=asyncify-removelist@*panicking*,*panic_fmt*,*3fmt*,*10serde_json*,*7formats*,*8describe*,read_input",
    "-O2",
    // What the search keeps out of line must stay so.
    "--one-caller-inline-max-function-size=20",
    "--strip-debug",
  ],
  "It comes with binaryen, which `npm ci` installs here.",
);
stateSize("vezir.wasm");
for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) copyFileSync(`../${licence}`, licence);
