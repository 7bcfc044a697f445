// Shows in the status bar whether the server runs, since a stopped one looks like a clean catalog.
import * as vscode from "vscode";

export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("flowvet.status", vscode.StatusBarAlignment.Right);

  constructor() {
    this.item.name = "flowvet";
    this.item.command = "flowvet.showOutput";
    this.showStarting();
    this.item.show();
  }

  showStarting(): void {
    this.update("$(loading~spin) flowvet", "The server is starting.");
  }

  showRunning(binary: string): void {
    this.update("$(pulse) flowvet", `The server is running: ${binary}`);
  }

  showStopped(why: string): void {
    this.update("$(error) flowvet stopped", why, new vscode.ThemeColor("statusBarItem.errorBackground"));
  }

  dispose(): void {
    this.item.dispose();
  }

  private update(text: string, tooltip: string, background?: vscode.ThemeColor): void {
    this.item.text = text;
    this.item.tooltip = `${tooltip}\nClick to show the output.`;
    this.item.backgroundColor = background;
  }
}
