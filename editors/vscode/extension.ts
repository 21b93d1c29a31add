// Starts umber-lsp, dims inactive lines, and gives the server's commands a face.
import * as vscode from "vscode";
import { LanguageClient, Range, StaticFeature } from "vscode-languageclient/node";

interface Output {
  job: string;
  target: string;
  succeeded: boolean;
  text: string;
}

interface Job {
  number: number;
  job: string;
  chosen: boolean;
}

interface InactiveRegions {
  textDocument: { uri: string };
  regions: Range[];
}

const OUTPUT_SCHEME = "umber-output";
const dimmed = vscode.window.createTextEditorDecorationType({ opacity: "0.5", isWholeLine: true });
const inactiveLines = new Map<string, vscode.Range[]>(); // by URI
const outputs = new Map<string, string>(); // by URI
const outputChanges = new vscode.EventEmitter<vscode.Uri>();
let client: LanguageClient | undefined;

// Without this, the server colours inactive lines as comments.
const inactiveRegionsFeature: StaticFeature = {
  fillClientCapabilities(capabilities): void {
    Object.assign((capabilities.textDocument ??= {}), {
      inactiveRegionsCapabilities: { inactiveRegions: true },
    });
  },
  initialize(): void {},
  getState: () => ({ kind: "static" }),
  clear(): void {},
};

function dimInactiveLines(): void {
  for (const editor of vscode.window.visibleTextEditors) {
    editor.setDecorations(dimmed, inactiveLines.get(editor.document.uri.toString()) ?? []);
  }
}

async function restart(): Promise<void> {
  await deactivate();
  const settings = vscode.workspace.getConfiguration("umber");
  const command = settings.get<string>("server", "umber-lsp");
  const started = new LanguageClient(
    "umber",
    { command },
    {
      documentSelector: [
        { language: "hlsl", scheme: "file" },
        { language: "hlsl", scheme: "untitled" },
      ],
      initializationOptions: { batchFiles: settings.get<string[]>("batchFiles") },
    },
  );
  client = started;
  started.registerFeature(inactiveRegionsFeature);
  started.onNotification("textDocument/inactiveRegions", (params: InactiveRegions): void => {
    const ranges = params.regions.map((range) => started.protocol2CodeConverter.asRange(range));
    inactiveLines.set(params.textDocument.uri, ranges);
    dimInactiveLines();
  });
  try {
    await started.start();
  } catch {
    void vscode.window.showErrorMessage(
      `'${command}' did not start. Put umber-lsp on the PATH, or set umber.server to its path.`,
    );
  }
}

async function ask<T>(command: string, uri: vscode.Uri, ...rest: unknown[]): Promise<T> {
  if (!client?.isRunning()) {
    throw new Error("umber-lsp is not running");
  }
  return client.sendRequest("workspace/executeCommand", {
    command,
    arguments: [uri.toString(), ...rest],
  });
}

async function showOutput(source: vscode.Uri): Promise<void> {
  const output = await ask<Output>("umber.output", source);
  const suffix = output.target === "DXIL" ? "ll" : output.target === "WGSL" ? "wgsl" : "spvasm";
  const uri = vscode.Uri.from({ scheme: OUTPUT_SCHEME, path: `${source.path}.${suffix}` });
  outputs.set(uri.toString(), output.text);
  outputChanges.fire(uri);
  vscode.window.setStatusBarMessage(output.job, 10_000);
  await vscode.window.showTextDocument(uri, {
    viewColumn: vscode.ViewColumn.Beside,
    preserveFocus: true,
  });
}

async function chooseJob(source: vscode.Uri): Promise<void> {
  const jobs = await ask<Job[]>("umber.jobs", source);
  if (jobs.length === 0) {
    void vscode.window.showInformationMessage("No job of a batch file reads this file.");
    return;
  }
  const items = jobs.map((job) => ({ ...job, label: job.job, description: job.chosen ? "in use" : "" }));
  const picked = await vscode.window.showQuickPick(items);
  if (picked) {
    await ask<null>("umber.useJob", source, picked.number);
  }
}

function onActiveFile(run: (source: vscode.Uri) => Promise<void>): () => Promise<void> | undefined {
  return () => vscode.window.activeTextEditor && run(vscode.window.activeTextEditor.document.uri);
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  context.subscriptions.push(
    dimmed,
    outputChanges,
    vscode.commands.registerCommand("umber.showOutput", onActiveFile(showOutput)),
    vscode.commands.registerCommand("umber.chooseJob", onActiveFile(chooseJob)),
    vscode.commands.registerCommand("umber.restart", restart),
    vscode.window.onDidChangeVisibleTextEditors(dimInactiveLines),
    vscode.workspace.onDidCloseTextDocument((document): void => {
      inactiveLines.delete(document.uri.toString());
      outputs.delete(document.uri.toString());
    }),
    vscode.workspace.onDidChangeConfiguration(async (change): Promise<void> => {
      if (change.affectsConfiguration("umber")) {
        await restart();
      }
    }),
    vscode.workspace.registerTextDocumentContentProvider(OUTPUT_SCHEME, {
      onDidChange: outputChanges.event,
      provideTextDocumentContent: (uri): string => outputs.get(uri.toString()) ?? "",
    }),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  const stopped = client;
  client = undefined;
  if (stopped?.isRunning()) {
    await stopped.dispose();
  }
}
