import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { after, test } from "node:test";
import { findBinary, type Search } from "./binary";

const top = realpathSync(mkdtempSync(path.join(tmpdir(), "flowvet-")));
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
    workspaceFolders: [path.dirname(inWorkspace)],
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

const platformPackage = `@flowvet/${process.platform}-${process.arch}`;

function makeFolder(name: string): string {
  const made = path.join(top, name);
  mkdirSync(made, { recursive: true });
  return made;
}

function installHoisted(project: string): string {
  makeFolder(`${project}/node_modules/flowvet`);
  return install(`${project}/node_modules/${platformPackage}`);
}

function findIn(folders: string[], search: Partial<Search> = {}): string {
  return find({ trusted: true, workspaceFolders: folders.map(makeFolder), ...search });
}

test("the project's binary comes before PATH, after a setting, and only with trust", () => {
  const own = installHoisted("hoisted");
  assert.equal(findIn(["hoisted"]), own);
  assert.equal(findIn(["hoisted"], { userSetting: "", workspaceSetting: "" }), own);
  assert.equal(findIn(["workspace", "hoisted"]), own);
  assert.equal(findIn(["hoisted"], { userSetting: fromGo }), fromGo);
  assert.equal(findIn(["hoisted"], { workspaceSetting: "flowvet" }), onPath);
  assert.equal(findIn(["hoisted"], { trusted: false }), onPath);
  assert.match(findIn(["hoisted"], { trusted: false, env: {} }), /not found.*trust the workspace/);
});

test("a nested binary comes before a hoisted one", () => {
  installHoisted("nested");
  const own = install(`nested/node_modules/flowvet/node_modules/${platformPackage}`);
  assert.equal(findIn(["nested"]), own);
});

test("pnpm's link is followed to the binary", () => {
  const store = "pnpm/node_modules/.pnpm/flowvet@1.2.3";
  const own = installHoisted(store);
  symlinkSync(path.join(top, store, "node_modules/flowvet"), path.join(top, "pnpm/node_modules/flowvet"), "junction");
  assert.equal(findIn(["pnpm"]), own);
});

test("the search goes up to the top of the repository, and no higher", () => {
  const own = installHoisted("monorepo");
  assert.equal(findIn(["monorepo/packages/catalog"]), onPath);
  makeFolder("monorepo/.git");
  assert.equal(findIn(["monorepo/packages/catalog"]), own);
  makeFolder("monorepo/clone/.git");
  makeFolder("monorepo/clone/node_modules/flowvet");
  assert.equal(findIn(["monorepo/clone"]), onPath);
});

test("a project with only another platform's binary uses PATH", () => {
  makeFolder("copied/node_modules/flowvet");
  install("copied/node_modules/@flowvet/aix-ppc64");
  assert.equal(findIn(["copied"]), onPath);
});
