// A client of umber-lsp, on vscode-languageserver-protocol, in a folder of its own.
// Each test is run as: node NAME_test.mjs SERVER JUDGES
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";

export const serverPath = process.argv[2];
const protocol = createRequire(path.resolve(process.argv[3], "protocol/index.js"))(
  "vscode-languageserver-protocol/node",
);

export function positionAt(text, offset) {
  const lines = text.slice(0, offset).split("\n");
  return { line: lines.length - 1, character: lines.at(-1).length };
}

export class Client {
  texts = new Map(); // of the open files
  diagnostics = new Map(); // by URI
  notices = [];
  version = 0;

  constructor(files) {
    // The name must be escaped in a URI.
    this.folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "umber é%20")));
    for (const [name, text] of Object.entries(files)) this.write(name, text);
    this.process = spawn(serverPath, ["--stdio"], { stdio: ["pipe", "pipe", "inherit"] });
    this.exit = once(this.process, "exit");
    this.connection = protocol.createProtocolConnection(this.process.stdout, this.process.stdin);
    this.connection.onNotification("textDocument/publishDiagnostics", (params) =>
      this.diagnostics.set(params.uri, params.diagnostics),
    );
    this.connection.onUnhandledNotification((notice) => this.notices.push(notice));
    this.connection.onClose(() => this.connection.dispose()); // which fails what is waiting
    this.connection.listen();
  }

  write(name, text) {
    fs.mkdirSync(path.dirname(path.join(this.folder, name)), { recursive: true });
    fs.writeFileSync(path.join(this.folder, name), text);
  }

  text = (name) => this.texts.get(name) ?? fs.readFileSync(path.join(this.folder, name), "utf8");
  uri = (name) => (name.includes(":") ? name : pathToFileURL(path.join(this.folder, name)).href);
  request = (method, params) => this.connection.sendRequest(method, params);
  notify = (method, params) => this.connection.sendNotification(method, params);

  open(name, text = this.text(name)) {
    this.texts.set(name, text);
    const textDocument = { uri: this.uri(name), languageId: "hlsl", version: ++this.version, text };
    return this.notify("textDocument/didOpen", { textDocument });
  }

  close(name) {
    this.texts.delete(name);
    return this.notify("textDocument/didClose", { textDocument: { uri: this.uri(name) } });
  }

  splice(name, start, end, text) {
    const old = this.text(name);
    this.texts.set(name, old.slice(0, start) + text + old.slice(end));
    const range = { start: positionAt(old, start), end: positionAt(old, end) };
    return this.notify("textDocument/didChange", {
      textDocument: { uri: this.uri(name), version: ++this.version },
      contentChanges: [{ range, text }],
    });
  }

  replace(name, old, text) {
    const start = this.text(name).indexOf(old);
    assert.ok(start >= 0);
    return this.splice(name, start, start + old.length, text);
  }

  askAt(method, name, offset, more = {}) {
    const position = positionAt(this.text(name), offset);
    const textDocument = { uri: this.uri(name) };
    return this.request(`textDocument/${method}`, { textDocument, position, ...more });
  }

  // `marked` is a piece of the file's text, with `$` at the place.
  ask(method, name, marked = "$", more = {}) {
    const start = this.text(name).indexOf(marked.replace("$", ""));
    assert.ok(start >= 0, marked);
    return this.askAt(method, name, start + marked.indexOf("$"), more);
  }

  command(command, name, ...rest) {
    return this.request("workspace/executeCommand", { command, arguments: [this.uri(name), ...rest] });
  }

  // Waits until each job has been checked since the last change.
  checked = () => this.request("umber/finishChecking", {});

  problems(name) {
    return (this.diagnostics.get(this.uri(name)) ?? []).map(
      ({ range, message }) => `${range.start.line}:${range.start.character} ${message}`,
    );
  }

  places(locations) {
    const say = ({ uri, range }) => `${path.basename(uri)}:${range.start.line}:${range.start.character}`;
    return locations.map(say).sort();
  }
}

// Runs `body` between a proper start and a proper end, after which the server's status must be 0.
export async function session(files, body, more = {}) {
  const client = new Client(files);
  try {
    client.start = await client.request("initialize", {
      processId: process.pid,
      rootUri: pathToFileURL(client.folder).href,
      capabilities: {},
      ...more,
    });
    await client.notify("initialized", {});
    await body(client);
    assert.equal(await client.connection.sendRequest("shutdown"), null);
    await client.connection.sendNotification("exit");
    assert.deepEqual(await client.exit, [0, null]);
  } finally {
    client.process.kill();
    fs.rmSync(client.folder, { recursive: true });
  }
}
