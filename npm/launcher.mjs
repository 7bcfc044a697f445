#!/usr/bin/env node
// Runs the flowvet binary of this platform's package, as if the caller had started it.
import { spawn } from "node:child_process";
import { accessSync, constants, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import * as os from "node:os";
import * as path from "node:path";

/** @typedef {{ version: string, optionalDependencies?: Record<string, string> }} Manifest */
/** @typedef {(file: string, argv: string[], env: NodeJS.ProcessEnv) => never} Execve */

const require = createRequire(import.meta.url);
const onWindows = process.platform === "win32";
const scope = "@flowvet/";

/**
 * Exits with flowvet's own code for a failure that is no finding.
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`flowvet: ${message}`);
  process.exit(2);
}

/**
 * @param {string | URL} file
 * @returns {Manifest}
 */
function readManifest(file) {
  try {
    return JSON.parse(readFileSync(file, "utf8"));
  } catch (error) {
    return fail(`cannot read ${file}: ${error}. Install flowvet again.`);
  }
}

/** @returns {string} */
function findBinary() {
  const { version, optionalDependencies = {} } = readManifest(new URL("package.json", import.meta.url));
  const platform = `${process.platform}-${process.arch}`;
  const name = scope + platform;
  if (!(name in optionalDependencies)) {
    const built = Object.keys(optionalDependencies).map((other) => other.slice(scope.length));
    fail(
      `the platform ${platform} is not supported: this package was built for ${built.join(", ")}.\n` +
        'To build flowvet here, run "go install ./cmd/flowvet" in a clone of it.',
    );
  }
  const remedy = `Install flowvet's built files again, with --offline, and with flowvet-${platform}-${version}.tgz among them.`;
  let manifest;
  try {
    manifest = require.resolve(`${name}/package.json`);
  } catch {
    fail(
      `the package ${name}, which holds the binary for this platform, is not installed.\n${remedy}\n` +
        "It is an optional dependency, so --omit=optional leaves it out, and a node_modules from another platform lacks it.",
    );
  }
  const installed = readManifest(manifest).version;
  if (installed !== version) {
    fail(`the package ${name} has version ${installed}, but flowvet has ${version}.\n${remedy}`);
  }
  const binary = path.join(path.dirname(manifest), onWindows ? "flowvet.exe" : "flowvet");
  try {
    accessSync(binary, constants.X_OK);
  } catch (error) {
    fail(`the binary of ${name} is missing or not executable (${error}).\n${remedy}`);
  }
  return binary;
}

/**
 * @param {string} binary
 * @param {string[]} args
 */
function runAsChild(binary, args) {
  /** @type {NodeJS.Signals[]} */
  const signals = onWindows ? ["SIGINT", "SIGBREAK", "SIGHUP"] : ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];
  for (const signal of signals) {
    // On Windows the console signals the child too, and kill would end it before it has cleaned up.
    process.on(signal, () => onWindows || child.kill(signal));
  }
  // SIGKILL cannot be passed on. The server ends when its input closes, so its input goes through here.
  const input = args[0] === "lsp" ? "pipe" : "inherit";
  const child = spawn(binary, args, { stdio: [input, "inherit", "inherit"] });
  if (child.stdin) {
    child.stdin.on("error", () => {}); // the server has ended, and its exit code tells how
    process.stdin.pipe(child.stdin);
  }
  child.on("error", (error) => fail(`cannot run ${binary}: ${error.message}`));
  child.on("exit", (code, signal) => {
    if (signal === null) {
      process.exit(code ?? 2);
    }
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
    process.exit(128 + os.constants.signals[signal]); // Node survives some signals, such as SIGPIPE
  });
}

const binary = findBinary();
const args = process.argv.slice(2);
// From Node 22.15 on, the binary can take this process's place, which leaves nothing to pass on.
const { execve } = /** @type {{ execve?: Execve }} */ (process);
if (execve && !onWindows) {
  execve(binary, [binary, ...args], process.env);
} else {
  runAsChild(binary, args);
}
