import * as vscode from "vscode";

/** Applies the server's fix-all action to the active file, or says why nothing changed. */
export async function fixAll(serverRuns: boolean): Promise<void> {
  const document = vscode.window.activeTextEditor?.document;
  if (!serverRuns) {
    void vscode.window.showErrorMessage("flowvet is not running. Its output says why.");
    return;
  }
  if (document === undefined) {
    void vscode.window.showInformationMessage("Open the file that flowvet should fix.");
    return;
  }
  const version = document.version;
  const actions = await vscode.commands.executeCommand<vscode.CodeAction[]>(
    "vscode.executeCodeActionProvider",
    document.uri,
    new vscode.Range(0, 0, 0, 0),
    "source.fixAll.flowvet",
  );
  const edit = actions[0]?.edit;
  if (edit === undefined) {
    void vscode.window.showInformationMessage("flowvet has no safe fix for this file.");
  } else if (document.version !== version || !(await vscode.workspace.applyEdit(edit))) {
    void vscode.window.showWarningMessage("flowvet could not apply its fixes, as the file has changed or is read-only.");
  }
}
