// Tests the packed launcher, with a shell script in the binary's place.
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

const top = mkdtempSync(path.join(tmpdir(), "flowvet npm-"));
process.on("exit", () => rmSync(top, { recursive: true }));
const platform = `${process.platform}-${process.arch}`;
const timeout = 60_000;

const standIn = path.join(top, "stand-in");
writeFileSync(standIn, '#!/bin/sh\neval "$SCRIPT"\n');
const targets = ["linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64"];
execFileSync(fileURLToPath(new URL("pack", import.meta.url)), ["1.2.3", top, ...targets.map((target) => `${target}=${standIn}`)]);

function unpack(name, folder) {
  mkdirSync(folder, { recursive: true });
  execFileSync("tar", ["-xzf", path.join(top, `${name}-1.2.3.tgz`), "--strip-components=1", "-C", folder]);
  return folder;
}

function read(name, file) {
  return readFileSync(path.join(unpack(name, path.join(top, name)), file), "utf8");
}

function install() {
  const modules = path.join(mkdtempSync(path.join(top, "project-")), "node_modules");
  return {
    launcher: path.join(unpack("flowvet", path.join(modules, "flowvet")), "launcher.mjs"),
    binaryFolder: unpack(`flowvet-${platform}`, path.join(modules, "@flowvet", platform)),
  };
}

function preload(name, code) {
  const file = path.join(top, `${name}.cjs`);
  writeFileSync(file, code);
  return ["--require", file];
}

for (const [mode, flags] of [["as it is", []], ["without execve", preload("older", "delete process.execve")]]) {
  const command = [...flags, install().launcher];
  const run = (SCRIPT, args = [], input = "") =>
    spawnSync(process.execPath, [...command, ...args], { env: { ...process.env, SCRIPT }, input, encoding: "utf8" });
  const start = async (SCRIPT, args = [], options = {}) => {
    const child = spawn(process.execPath, [...command, ...args], { env: { ...process.env, SCRIPT }, ...options });
    await once(child.stdout, "data");
    return child;
  };

  test(`${mode}: arguments, streams and the exit code pass through`, () => {
    for (const first of ["check", "lsp", "--version"]) {
      const args = [first, "", "a b", "$HOME", "*", "--", "é\n'\""];
      const { stdout, stderr, status } = run('printf "[%s]" "$@"; cat >&2; exit 3', args, "input");
      assert.deepEqual([stdout, stderr, status], [args.map((arg) => `[${arg}]`).join(""), "input", 3]);
    }
  });

  test(`${mode}: death by a signal passes through`, () => {
    for (const signal of ["INT", "TERM", "KILL"]) {
      assert.equal(run(`kill -${signal} $$`).signal, `SIG${signal}`);
    }
  });

  test(`${mode}: a signal reaches the binary, whose clean-up is awaited`, { timeout }, async () => {
    const script = `trap 'trap "" INT; sleep 0.1; exit 130' INT TERM HUP QUIT; echo ready; while :; do sleep 0.05; done`;
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"]) {
      const child = await start(script);
      child.kill(signal);
      assert.deepEqual(await once(child, "exit"), [130, null]);
    }
    const leader = await start(script, [], { detached: true });
    process.kill(-leader.pid, "SIGINT"); // as a terminal does
    assert.deepEqual(await once(leader, "exit"), [130, null]);
  });

  test(`${mode}: a killed launcher leaves no server, though its input stays open`, { timeout }, async (t) => {
    const editor = spawn("sleep", ["120"]);
    t.after(() => editor.kill());
    const child = await start("echo ready; exec cat", ["lsp"], { stdio: [editor.stdout, "pipe", "inherit"] });
    child.kill("SIGKILL");
    await once(child.stdout, "end"); // the server holds its output for as long as it runs
  });

  test(`${mode}: the launcher ends with the server, though its input stays open`, { timeout }, async () => {
    const child = await start("echo ready; read line; exit 1", ["lsp"]);
    child.stdin.write("exit\n");
    assert.deepEqual(await once(child, "exit"), [1, null]);
  });
}

test("a broken installation names its cause", () => {
  const cases = [
    [(folder) => rmSync(folder, { recursive: true }), `@flowvet/${platform}, which holds the binary for this platform, is not installed`],
    [(folder) => rmSync(path.join(folder, "flowvet")), "ENOENT"],
    [(folder) => chmodSync(path.join(folder, "flowvet"), 0o644), "EACCES"],
    [(folder) => writeFileSync(path.join(folder, "package.json"), '{"version": "1.0.0"}'), "has version 1.0.0, but flowvet has 1.2.3"],
  ];
  for (const [damage, cause] of cases) {
    const { launcher, binaryFolder } = install();
    damage(binaryFolder);
    const { stdout, stderr, status } = spawnSync(process.execPath, [launcher], { encoding: "utf8" });
    assert.deepEqual([stdout, status], ["", 2]);
    assert.ok(stderr.includes(cause) && stderr.includes(`flowvet-${platform}-1.2.3.tgz`), stderr);
  }
});

test("an unsupported platform is named, with those that are supported", () => {
  const flags = preload("s390x", 'Object.defineProperty(process, "arch", { value: "s390x" })');
  const { stderr, status } = spawnSync(process.execPath, [...flags, install().launcher], { encoding: "utf8" });
  assert.equal(status, 2);
  assert.match(stderr, /-s390x is not supported: .* linux-x64, linux-arm64, darwin-x64, darwin-arm64, win32-x64\./);
});

test("a package has its licence and its platform in Node's words, and no script", () => {
  const windows = JSON.parse(read("flowvet-win32-x64", "package.json"));
  assert.deepEqual([windows.name, windows.os, windows.cpu], ["@flowvet/win32-x64", ["win32"], ["x64"]]);
  assert.match(read("flowvet-win32-x64", "flowvet.exe"), /SCRIPT/);
  assert.equal(JSON.parse(read("flowvet", "package.json")).optionalDependencies[windows.name], "1.2.3");
  for (const name of ["flowvet", "flowvet-win32-x64"]) {
    assert.match(read(name, "LICENSE"), /^MIT License/);
    assert.equal(JSON.parse(read(name, "package.json")).scripts, undefined);
  }
});
