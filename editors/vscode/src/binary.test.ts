import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { after, test } from "node:test";
import { findBinary, type Search } from "./binary";

const top = mkdtempSync(path.join(tmpdir(), "flowvet-"));
after(() => rmSync(top, { recursive: true }));

function install(folder: string): string {
  const file = path.join(top, folder, "flowvet");
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, "", { mode: 0o755 });
  return file;
}

const onPath = install("bin");
const inWorkspace = install("workspace");
const fromGo = install("home/go/bin");

function find(search: Partial<Search>): string {
  const found = findBinary({
    userSetting: undefined,
    workspaceSetting: undefined,
    trusted: false,
    workspaceFolder: path.dirname(inWorkspace),
    home: top,
    env: { PATH: path.dirname(onPath) },
    ...search,
  });
  return "path" in found ? found.path : found.problem;
}

test("the binary comes from the setting, then PATH, then go install", () => {
  const home = path.join(top, "home");
  assert.equal(find({ home, userSetting: "~/go/bin/flowvet" }), fromGo);
  assert.equal(find({ home }), onPath);
  assert.equal(find({ home, env: {} }), fromGo);
});

test("only a trusted workspace chooses the binary", () => {
  assert.equal(find({ workspaceSetting: inWorkspace }), onPath);
  assert.equal(find({ workspaceSetting: "./flowvet", trusted: true }), inWorkspace);
  assert.match(find({ userSetting: "./flowvet" }), /needs a trusted workspace/);
});

test("a relative entry of PATH is passed over", () => {
  assert.match(find({ env: { PATH: path.relative(".", path.dirname(inWorkspace)) } }), /not found/);
});

test("a missing binary says how to install it", () => {
  assert.match(find({ env: {} }), /go install/);
  assert.match(find({ userSetting: top }), /names no executable file.*go install/);
});
