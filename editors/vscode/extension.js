// Starts `ctx lsp`, which does all the work, and opens `ctx show` in a terminal.
"use strict";

const { execFile } = require("node:child_process");
const path = require("node:path");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/** @returns {string} */
function program() {
  return vscode.workspace.getConfiguration("ctx").get("path") || "ctx";
}

/** @returns {Promise<void>} */
async function restart() {
  await deactivate();
  // Windows looks for a program in the working directory first, which must not be the project's.
  const server = { command: program(), args: ["lsp"], options: { cwd: __dirname } };
  client = new LanguageClient("ctx", "ctx", server, { documentSelector: [{ scheme: "file" }] });
  try {
    await client.start();
  } catch {
    void vscode.window.showErrorMessage(`Cannot run ${program()}. Install ctx, or set ctx.path.`);
  }
}

/**
 * No shell is involved, so a file's name is never read as a command.
 * @param {vscode.TextEditor} editor
 */
function showSession({ document, selection }) {
  if (document.isDirty || document.uri.scheme !== "file") {
    void vscode.window.showInformationMessage("Save the file first: ctx show reads it from disk.");
    return;
  }
  const shellArgs = ["-C", path.dirname(document.fileName), "show", `${document.fileName}:${selection.active.line + 1}`];
  // A terminal closes when its program ends, so a reason for having no session would go unread there.
  execFile(program(), shellArgs, { cwd: __dirname, maxBuffer: Infinity }, (error, _, reason) => {
    if (error) {
      // Unlike a notification, a dialog's detail is plain text.
      void vscode.window.showInformationMessage("No session for this line", { modal: true, detail: reason || error.message });
    } else {
      vscode.window.createTerminal({ name: "ctx show", shellPath: program(), shellArgs, cwd: __dirname }).show();
    }
  });
}

/**
 * @param {vscode.ExtensionContext} context
 * @returns {Promise<void>}
 */
function activate(context) {
  context.subscriptions.push(
    vscode.commands.registerTextEditorCommand("ctx.show", showSession),
    vscode.commands.registerCommand("ctx.restart", restart),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("ctx.path") && restart()),
  );
  return restart();
}

/** @returns {Promise<void>} */
async function deactivate() {
  if (client?.isRunning()) {
    await client.dispose();
  }
}

module.exports = { activate, deactivate };
