// Finds the flowvet binary. Nothing here imports vscode, so that it can be tested in plain Node.
import { accessSync, constants, statSync } from "node:fs";
import * as path from "node:path";

export interface Search {
  /** flowvet.path in the user's own settings. */
  userSetting: string | undefined;
  /** flowvet.path in the workspace's settings. */
  workspaceSetting: string | undefined;
  trusted: boolean;
  workspaceFolder: string | undefined;
  home: string;
  env: NodeJS.ProcessEnv;
}

export type Found = { path: string } | { problem: string };

const howToInstall =
  'To install it, run "go install ./cmd/flowvet" in a clone of flowvet. Then put it on PATH, or set flowvet.path.';

/** Gives an absolute path, so that the system never searches the working directory for the binary. */
export function findBinary(search: Search): Found {
  const setting = (search.trusted ? search.workspaceSetting : undefined) || search.userSetting || "flowvet";
  const wanted = /^~[/\\]/.test(setting) ? path.join(search.home, setting.slice(2)) : setting;
  if (path.basename(wanted) === wanted) {
    const candidates = searchFolders(search).map((folder) => path.join(folder, wanted));
    return firstExecutable(candidates, "The flowvet binary was not found.");
  }
  const missing = "flowvet.path names no executable file.";
  if (path.isAbsolute(wanted)) {
    return firstExecutable([wanted], missing);
  }
  if (!search.trusted || search.workspaceFolder === undefined) {
    return { problem: "flowvet.path is relative, which needs a trusted workspace. Trust it, or set an absolute path." };
  }
  return firstExecutable([path.join(search.workspaceFolder, wanted)], missing);
}

/** PATH, then where "go install" writes. A relative entry could lead into the workspace. */
function searchFolders({ env, home }: Search): string[] {
  const goPaths = (env.GOPATH || path.join(home, "go")).split(path.delimiter);
  return [...(env.PATH ?? "").split(path.delimiter), env.GOBIN ?? "", ...goPaths.map((top) => path.join(top, "bin"))].filter(
    (folder) => path.isAbsolute(folder),
  );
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
