// Starts "flowvet lsp". Every feature is the server's.
import { homedir } from "node:os";
import * as vscode from "vscode";
import { LanguageClient, State } from "vscode-languageclient/node";
import { findBinary } from "./binary";
import { fixAll } from "./fix-all";
import { StatusItem } from "./status-item";

let client: LanguageClient | undefined;
// Starts and stops are serialized, so that two quick changes of a setting leave one server.
let turn: Promise<void> = Promise.resolve();

export function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("flowvet", { log: true });
  const status = new StatusItem();
  const restart = (): Promise<void> => {
    turn = turn
      .then(stop)
      .then(() => start(log, status))
      .catch((error: unknown) => {
        log.error(String(error));
        status.showStopped(String(error));
      });
    return turn;
  };
  context.subscriptions.push(
    log,
    status,
    vscode.commands.registerCommand("flowvet.fixAll", () => fixAll(client?.isRunning() === true)),
    vscode.commands.registerCommand("flowvet.showOutput", () => log.show()),
    vscode.commands.registerCommand("flowvet.restart", restart),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("flowvet.path") || change.affectsConfiguration("flowvet.openFilesOnly")) {
        void restart();
      }
    }),
  );
  return restart();
}

export function deactivate(): Promise<void> {
  return turn.then(stop);
}

async function start(log: vscode.LogOutputChannel, status: StatusItem): Promise<void> {
  const settings = vscode.workspace.getConfiguration("flowvet");
  const setting = settings.inspect<string>("path");
  const binary = findBinary({
    userSetting: setting?.globalValue,
    workspaceSetting: setting?.workspaceValue,
    trusted: vscode.workspace.isTrusted,
    workspaceFolders: (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath),
    home: homedir(),
    env: process.env,
  });
  if ("problem" in binary) {
    log.error(binary.problem);
    status.showStopped(binary.problem);
    void offerHelp(binary.problem);
    return;
  }
  log.info(`Starting ${binary.path}`);
  client = new LanguageClient(
    "flowvet",
    "flowvet",
    // A version manager's shim would pick its binary by the working directory.
    { command: binary.path, args: ["lsp"], options: { cwd: homedir() } },
    {
      documentSelector: ["**/*.{mjs,json,md}", "**/.flowvet.{yml,yaml}"].map((pattern) => ({ scheme: "file", pattern })),
      initializationOptions: { openFilesOnly: settings.get<boolean>("openFilesOnly") === true },
      outputChannel: log,
    },
  );
  client.onDidChangeState(({ newState }) => {
    if (newState === State.Running) {
      status.showRunning(binary.path);
    } else if (newState === State.Starting) {
      status.showStarting();
    } else {
      status.showStopped("The server has stopped.");
    }
  });
  await client.start();
}

async function stop(): Promise<void> {
  const stopping = client;
  client = undefined;
  // A server that has crashed cannot be stopped, and must not keep the next from starting.
  await stopping?.dispose().catch(() => undefined);
}

async function offerHelp(problem: string): Promise<void> {
  const choice = await vscode.window.showErrorMessage(problem, "Open Settings", "Try Again");
  if (choice === "Open Settings") {
    await vscode.commands.executeCommand("workbench.action.openSettings", "flowvet.path");
  } else if (choice === "Try Again") {
    await vscode.commands.executeCommand("flowvet.restart");
  }
}
