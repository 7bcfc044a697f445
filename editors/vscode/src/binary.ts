// Finds the flowvet binary. Nothing here imports vscode, so that it can be tested in plain Node.
import { accessSync, constants, statSync } from "node:fs";
import * as path from "node:path";
import { projectBinaries } from "./project";

export interface Search {
  /** flowvet.path in the user's own settings. */
  userSetting: string | undefined;
  /** flowvet.path in the workspace's settings. */
  workspaceSetting: string | undefined;
  trusted: boolean;
  workspaceFolders: string[];
  home: string;
  env: NodeJS.ProcessEnv;
}

export type Found = { path: string } | { problem: string };

const notFound = "The flowvet binary was not found.";
const howToInstall =
  'To install it, run "go install ./cmd/flowvet" in a clone of flowvet, and put it on PATH or set flowvet.path. ' +
  "Or add flowvet's built npm packages to the project, and trust the workspace.";

/** Gives an absolute path, so that the system never searches the working directory for the binary. */
export function findBinary(search: Search): Found {
  const setting = (search.trusted ? search.workspaceSetting : undefined) || search.userSetting;
  if (!setting) {
    const inProject = search.trusted ? search.workspaceFolders.flatMap(projectBinaries) : [];
    return firstExecutable([...inProject, ...onPath("flowvet", search)], notFound);
  }
  const wanted = /^~[/\\]/.test(setting) ? path.join(search.home, setting.slice(2)) : setting;
  if (path.basename(wanted) === wanted) {
    return firstExecutable(onPath(wanted, search), notFound);
  }
  const missing = "flowvet.path names no executable file.";
  if (path.isAbsolute(wanted)) {
    return firstExecutable([wanted], missing);
  }
  const [firstFolder] = search.workspaceFolders;
  if (!search.trusted || firstFolder === undefined) {
    return { problem: "flowvet.path is relative, which needs a trusted workspace. Trust it, or set an absolute path." };
  }
  return firstExecutable([path.join(firstFolder, wanted)], missing);
}

/** PATH, then where "go install" writes. A relative entry could lead into the workspace. */
function onPath(name: string, { env, home }: Search): string[] {
  const goPaths = (env.GOPATH || path.join(home, "go")).split(path.delimiter);
  return [...(env.PATH ?? "").split(path.delimiter), env.GOBIN ?? "", ...goPaths.map((top) => path.join(top, "bin"))]
    .filter((folder) => path.isAbsolute(folder))
    .map((folder) => path.join(folder, name));
}

function firstExecutable(candidates: string[], problem: string): Found {
  const found = candidates
    .flatMap((file) => (process.platform === "win32" ? [`${file}.exe`, file] : [file]))
    .find(isExecutable);
  return found === undefined ? { problem: `${problem} ${howToInstall}` } : { path: found };
}

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
