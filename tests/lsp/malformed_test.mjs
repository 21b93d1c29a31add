// Messages that no client should send each get an error, and the server goes on.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import test from "node:test";
import { serverPath, session } from "./client.mjs";

const frame = (text) => `Content-Length: ${Buffer.byteLength(text)}\r\n\r\n${text}`;
const request = (method, params = {}) => frame(JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }));
const start = request("initialize");

// Gives the exit status, then each answer's error code or "ok".
function run(input) {
  const { status, stdout } = spawnSync(serverPath, { input, encoding: "utf8", stdio: ["pipe", "pipe", "inherit"] });
  const answers = stdout.split(/Content-Length: \d+\r\n\r\n/).slice(1).map((text) => JSON.parse(text));
  return [status, ...answers.filter((a) => !a.method).map((a) => a.error?.code ?? "ok")];
}

test("the order of a session", () => {
  assert.deepEqual(run(""), [1]);
  assert.deepEqual(run(request("shutdown") + start + start), [1, -32002, "ok", -32600]);
  assert.deepEqual(run(start + frame('{"method":"exit"}') + request("shutdown")), [1, "ok"]);
  assert.deepEqual(run(start + request("shutdown") + request("shutdown")), [0, "ok", "ok", -32600]);
});

test("bad frames and bad JSON", () => {
  for (const [bad, code] of [
    [frame("{"), -32700],
    [frame("[".repeat(100000)), -32700],
    ["Content-Type: text\r\n\r\n", -32700],
    ["Content-Length: -5\r\n\r\n", -32700],
    [`Content-Length: 2\r\n\r\n{"too short": "${"x".repeat(999)}"}`, -32700],
    [frame("[1]"), -32600],
    [frame('{"id":1}'), -32600],
    [frame('{"id":{},"method":"shutdown"}'), -32600],
    [request("no/such"), -32601],
    [request("textDocument/didOpen"), -32601],
  ])
    assert.deepEqual(run(start + bad + request("shutdown")), [0, "ok", code, "ok"], bad.slice(0, 50));
  assert.deepEqual(run(start + "Content-Length: 50\r\n\r\n{"), [1, "ok"]);
});

test("parameters of every wrong type", () =>
  session({ "a.hlsl": "int a;" }, async (c) => {
    const uri = c.uri("a.hlsl");
    const values = [null, -1, 2 ** 53, 0.5, "", "file:", "file:///%", "\0", [], [[]], {}, true];
    const methods = ["didOpen", "didChange", "didSave", "completion", "hover", "signatureHelp",
      "definition", "references", "documentHighlight", "prepareRename", "rename", "documentSymbol",
      "semanticTokens/full", "didClose"].map((name) => `textDocument/${name}`);
    methods.push("workspace/symbol", "workspace/executeCommand", "workspace/didChangeWatchedFiles",
      "workspace/didChangeWorkspaceFolders");
    for (const v of values) {
      const position = { line: v, character: v };
      const rest = { newName: v, query: v, context: v, event: { added: v, removed: [v] }, changes: [v] };
      for (const params of [
        { textDocument: v, position: v, contentChanges: v, command: v, arguments: v },
        { textDocument: { uri: v, text: v }, position, command: "umber.output", arguments: [v] },
        { textDocument: { uri, text: "int a;", version: v }, position, ...rest, command: "umber.useJob",
          arguments: [uri, v], contentChanges: [{ text: "x", range: { start: position, end: position } }, v] },
      ])
        for (const method of methods) {
          if (/did[A-Z]/.test(method)) await c.notify(method, params);
          else await c.request(method, params).catch((e) => assert.ok([-32602, -32803].includes(e.code), e));
        }
    }
    assert.equal((await c.ask("hover", "a.hlsl", "int $a")).contents.value.split("\n")[0], "int a");
  }));
