// Knows where package managers put the binary of flowvet's npm packages.
import { existsSync, realpathSync } from "node:fs";
import * as path from "node:path";

const binaryInModules = path.join("@flowvet", `${process.platform}-${process.arch}`, "flowvet");

/** The places where a project's own binary may be, best first. The launcher is passed over, as it needs Node on PATH. */
export function projectBinaries(workspaceFolder: string): string[] {
  const moduleFolders = projectFolders(workspaceFolder).map((folder) => path.join(folder, "node_modules"));
  const launcher = moduleFolders.map((folder) => path.join(folder, "flowvet")).find((folder) => existsSync(folder));
  if (launcher === undefined) {
    return [];
  }
  // pnpm links to a folder in its store, and puts the package's dependencies beside that.
  const real = realpathSync(launcher);
  return [path.join(real, "node_modules"), path.dirname(real), ...moduleFolders].map((folder) => path.join(folder, binaryInModules));
}

/** A folder, and those above it in its repository. What lies higher, such as /tmp, may be a stranger's. */
function projectFolders(start: string): string[] {
  const folders = [];
  for (let folder = start; folder !== path.dirname(folder); folder = path.dirname(folder)) {
    folders.push(folder);
    if (existsSync(path.join(folder, ".git"))) {
      return folders;
    }
  }
  return [start];
}
