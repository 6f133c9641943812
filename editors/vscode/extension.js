// Finds leaklint and connects it to the editor. All else happens in `leaklint --lsp`.
const { execFile } = require("node:child_process");
const { promisify } = require("node:util");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const DOCUMENTS = [
  ...["file", "untitled", "vscode-notebook-cell"].map((scheme) => ({ scheme, language: "python" })),
  // By name, since their language depends on what is installed. The server passes over prose.
  { scheme: "file", pattern: "**/*.{qmd,md}" },
];

let client;
let restarts = Promise.resolve();

async function activate(context) {
  const log = vscode.window.createOutputChannel("leaklint", { log: true });
  const python = await pythonEnvironments(log);
  // One after another, so that two quick changes do not leave two servers running.
  const restart = () =>
    (restarts = restarts.then(() => start(python, log)).catch((error) => log.error(error)));

  context.subscriptions.push(
    log,
    vscode.commands.registerCommand("leaklint.restart", restart),
    vscode.workspace.onDidChangeConfiguration((e) => e.affectsConfiguration("leaklint") && restart()),
  );
  if (python) context.subscriptions.push(python.onDidChangeActiveEnvironmentPath(restart));
  await restart();
}

async function deactivate() {
  const running = client;
  client = undefined;
  if (running?.isRunning()) await running.dispose();
}

async function start(python, log) {
  await deactivate();
  const settings = vscode.workspace.getConfiguration("leaklint");
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri;
  const options = { cwd: folder?.fsPath };
  const places = await candidates(settings.get("path"), python, folder);
  for (const { command, args } of places) {
    if (await isLeaklint(command, args, options, log)) {
      const server = { command, args: [...args, "--lsp", ...settings.get("args")], options };
      log.info(`Starting ${[command, ...server.args].join(" ")}`);
      client = new LanguageClient("leaklint", server, {
        documentSelector: DOCUMENTS,
        outputChannel: log,
      });
      return client.start();
    }
  }
  void reportMissing(places);
}

/** The Python extension is optional. */
async function pythonEnvironments(log) {
  try {
    return (await vscode.extensions.getExtension("ms-python.python")?.activate())?.environments;
  } catch (error) {
    log.warn(`The Python extension did not start: ${error.message}`);
  }
}

async function candidates(configured, python, folder) {
  if (configured) return [{ command: configured, args: [], name: `at ${configured}` }];
  const onPath = { command: "leaklint", args: [], name: "on PATH" };
  const selected = await python?.resolveEnvironment(python.getActiveEnvironmentPath(folder));
  const interpreter = selected?.executable.uri?.fsPath;
  if (!interpreter) return [onPath];
  // Without -P, a `random.py` in the workspace would be imported, and so run.
  return [{ command: interpreter, args: ["-P", "-m", "leaklint"], name: `in ${interpreter}` }, onPath];
}

/** Another project has a command of the same name, so being there is not enough. */
async function isLeaklint(command, args, options, log) {
  try {
    const help = await promisify(execFile)(command, [...args, "--help"], { ...options, timeout: 60_000 });
    return help.stdout.includes("--lsp");
  } catch (error) {
    log.info(error.message);
    return false;
  }
}

async function reportMissing(places) {
  const choice = await vscode.window.showErrorMessage(
    `leaklint was not found ${places.map((place) => place.name).join(" or ")}. ` +
      'Install it from a checkout or a Git URL, as in "pip install path/to/leaklint" ' +
      '(the package of that name on PyPI is another project), or set "leaklint.path".',
    "Try again",
    "Open settings",
  );
  if (choice === "Try again") await vscode.commands.executeCommand("leaklint.restart");
  if (choice === "Open settings") {
    await vscode.commands.executeCommand("workbench.action.openSettings", "leaklint.path");
  }
}

module.exports = { activate, deactivate };
