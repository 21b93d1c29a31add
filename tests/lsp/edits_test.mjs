// Seeded random edits of the test shaders, with a request after each. Every answer must lie in the
// text, and at the end the diagnostics must be those of the same text when it is opened afresh.
// For a longer run: node edits_test.mjs SERVER JUDGES SEED SHADERS
import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { session } from "./client.mjs";

let state = Number(process.argv[4] ?? 1);
const below = (limit) => ((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) >>> 8) % limit;
const pick = (items) => items[below(items.length)];

const folder = new URL("../shaders/", import.meta.url);
const shaders = fs
  .readdirSync(folder, { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .flatMap(({ name }) => fs.readdirSync(new URL(name, folder)).map((file) => `${name}/${file}`))
  .filter((name) => name.endsWith(".hlsl"))
  .sort();
const pieces = [...'.(){}<>[];,:"#\n\\', "::", "/*", "é😀", "\n#if 0\n", "\n#endif\n", "template <class T> "];
const methods = ["completion", "completion", "hover", "signatureHelp", "definition", "references",
  "documentSymbol", "semanticTokens/full", "rename"];

function checkRanges(value, lines) {
  if (value?.start && value?.end)
    for (const { line, character } of [value.start, value.end])
      assert.ok(character <= lines[line]?.length, JSON.stringify(value));
  else if (value && typeof value === "object") for (const part of Object.values(value)) checkRanges(part, lines);
}

test("random edits", () =>
  session({}, async (c) => {
    for (let round = 0; round < Number(process.argv[5] ?? 12); round++) {
      const source = fs.readFileSync(new URL(pick(shaders), folder), "utf8").replaceAll("\r", "");
      c.open("a.hlsl", source);
      for (let edit = 0; edit < 25; edit++) {
        const text = c.text("a.hlsl");
        // An editor's positions are never inside a pair.
        const whole = (at) => at + /[\udc00-\udfff]/.test(text[at] ?? "");
        const start = whole(below(text.length + 1));
        const end = whole(Math.min(start + pick([0, 0, 1, 9, 80]), text.length));
        const added = pick([pick(pieces), "", source.substr(below(source.length), below(40))]);
        c.splice("a.hlsl", start, end, added);
        const answer = await c
          .askAt(pick(methods), "a.hlsl", start + added.length, { newName: "fresh" })
          .catch((error) => assert.equal(error.code, -32803, error));
        checkRanges(answer, c.text("a.hlsl").split("\n"));
      }
      c.open("b.hlsl", c.text("a.hlsl"));
      await c.checked();
      assert.deepEqual(c.problems("a.hlsl"), c.problems("b.hlsl"));
      checkRanges(c.diagnostics.get(c.uri("a.hlsl")), c.text("a.hlsl").split("\n"));
      c.close("a.hlsl");
      c.close("b.hlsl");
    }
  }));
