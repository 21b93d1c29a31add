// The requests, but for rename. tests/unit/analysis_test.c has the details of the language.
import assert from "node:assert/strict";
import test from "node:test";
import { session } from "./client.mjs";

const project = {
  "all.jobs": `-common -I inc
-T ps_6_0 a.hlsl -vary FOG=,1 -Fo {FOG}.dxil
-T ps_6_0 a.hlsl -spirv -fvk-t-shift 100 0
-T cs_6_0 b.hlsl
`,
  "inc/light.hlsli": `struct Light {
    float power;
    float2 size; // In <b>metres</b>.
};
StructuredBuffer<Light> lights : register(t3);
float glow(Light light, float times) { return light.power * times; }
`,
  "inc/more/deep.hlsli": "",
  "a.hlsl": `#include "light.hlsli"
float4 main() : SV_Target {
#ifdef FOG
    float haze = glow(lights[1], 2);
    return haze;
#endif
    return glow(lights[0], 1);
}
`,
  "b.hlsl": `#include "light.hlsli"
[numthreads(1, 1, 1)] void main() { glow(lights[2], 3); }
`,
};
const header = "inc/light.hlsli";
const labels = (list) => list.items.map((item) => item.label);

test("hover gives layouts and bindings for each target", () =>
  session(project, async (c) => {
    c.open(header);
    await c.checked();
    assert.equal(
      (await c.ask("hover", header, "$size")).contents.value,
      "float2 size\n\nIn <b>metres</b>.\n\nDXIL: offset 4, size 8, in lights\n\nSPIR-V: offset 4, size 8, in lights",
    );
    assert.equal(
      (await c.ask("hover", header, "$lights")).contents.value,
      "StructuredBuffer<Light> lights\n\nDXIL: register t3, space 0\n\nSPIR-V: set 0, binding 103",
    );
    assert.equal(await c.ask("hover", header, "{$\n"), null);
  }));

test("in Markdown, a comment stays text", () =>
  session(project, async (c) => {
    const { value } = (await c.ask("hover", header, "$size")).contents;
    assert.ok(value.startsWith("```hlsl\nfloat2 size\n```\n\nIn \\<b\\>metres\\<\\/b\\>"), value);
  }, { capabilities: { textDocument: { hover: { contentFormat: ["markdown"] } } } }));

test("completion and signature help", () =>
  session(project, async (c) => {
    c.open("a.hlsl");
    await c.checked();
    c.replace("a.hlsl", "lights[0], 1);", "lights[0], lights[0].");
    assert.deepEqual(labels(await c.ask("completion", "a.hlsl", "[0].$")), ["power", "size"]);
    const help = await c.ask("signatureHelp", "a.hlsl", "[0].$");
    assert.equal(help.signatures[help.activeSignature].label, "float glow(Light light, float times)");
    assert.equal(help.activeParameter, 1);
    // These lines are active only in another job.
    assert.equal(labels(await c.ask("completion", "a.hlsl", "return ha$ze"))[0], "haze");

    c.splice("a.hlsl", 0, 0, '#include <\n#include "more/d\n');
    assert.deepEqual(labels(await c.ask("completion", "a.hlsl", "<$")).sort(), ["light.hlsli", "more/"]);
    assert.deepEqual((await c.ask("completion", "a.hlsl", "more/d$")).items[0].textEdit, {
      range: { start: { line: 1, character: 15 }, end: { line: 1, character: 16 } },
      newText: "deep.hlsli",
    });
  }));

test("lines that no job compiles are answered as if they were chosen", () =>
  session({}, async (c) => {
    const lines = ["struct S { int a; };", "#if 1", "#elif A /* and", "*/", "#if B", "#endif", "#else",
      "#if defined(C) && \\", "  defined(D)", "int f(S s) { return s.a; }", "#endif", "#endif"];
    c.open("a.hlsl", lines.join("\r\n"));
    assert.deepEqual(labels(await c.ask("completion", "a.hlsl", "s.$")), ["a"]);
    assert.deepEqual(c.places(await c.ask("definition", "a.hlsl", "$s.a")), ["a.hlsl:9:8"]);
    await assert.rejects(c.ask("rename", "a.hlsl", "$s.a", { newName: "t" }));
  }));

test("definitions, and references in every job", () =>
  session(project, async (c) => {
    c.open("b.hlsl");
    assert.deepEqual(c.places(await c.ask("definition", "b.hlsl", "$glow")), ["light.hlsli:5:6"]);
    assert.equal((await c.ask("definition", "b.hlsl", "lig$ht.h"))[0].uri, c.uri(header));
    const uses = ["a.hlsl:3:17", "a.hlsl:6:11", "b.hlsl:1:36"];
    const references = async (includeDeclaration) =>
      c.places(await c.ask("references", "b.hlsl", "$glow", { context: { includeDeclaration } }));
    assert.deepEqual(await references(false), uses);
    assert.deepEqual(await references(true), [...uses, "light.hlsli:5:6"]);
    assert.equal((await c.ask("documentHighlight", header, "$times")).length, 2);
  }));

test("symbols", () =>
  session(project, async (c) => {
    const outline = (symbols) => symbols.map((s) => `${s.name}(${outline(s.children)})`).join(" ");
    const symbols = await c.ask("documentSymbol", header);
    assert.equal(outline(symbols), "Light(power() size()) lights() glow()");
    assert.deepEqual(symbols[0].range, { start: { line: 0, character: 0 }, end: { line: 3, character: 1 } });
    const found = await c.request("workspace/symbol", { query: "pow" });
    assert.deepEqual(found.map((s) => [s.name, s.containerName]), [["power", "Light"]]);
    assert.equal((await c.request("workspace/symbol", { query: "main" })).length, 2);
  }, { capabilities: { textDocument: { documentSymbol: { hierarchicalDocumentSymbolSupport: true } } } }));

test("semantic tokens, with inactive lines, follow the chosen job", () =>
  session(project, async (c) => {
    c.open("a.hlsl");
    const types = c.start.capabilities.semanticTokensProvider.legend.tokenTypes;
    async function tokensOnLine(wanted) {
      const { data } = await c.ask("semanticTokens/full", "a.hlsl");
      const text = c.text("a.hlsl").split("\n")[wanted];
      const tokens = [];
      for (let i = 0, line = 0, column = 0; i < data.length; i += 5) {
        column = data[i + 1] + (data[i] ? 0 : column);
        if ((line += data[i]) === wanted) tokens.push(`${types[data[i + 3]]} ${text.substr(column, data[i + 2])}`);
      }
      return tokens;
    }
    assert.deepEqual(await tokensOnLine(4), ["comment     return haze;"]);
    const jobs = await c.command("umber.jobs", "a.hlsl");
    assert.deepEqual(jobs[1], { number: 1, job: "a.hlsl for DXIL -D FOG=1 -T ps_6_0", chosen: false });
    await c.command("umber.useJob", "a.hlsl", 1);
    assert.deepEqual(await tokensOnLine(3), ["type float", "variable haze", "function glow", "variable lights"]);
  }));

test("inactive regions, for a client that takes them", () =>
  session(project, async (c) => {
    c.open("a.hlsl");
    await c.checked();
    assert.deepEqual(c.notices.at(-1).params.regions, [
      { start: { line: 3, character: 0 }, end: { line: 4, character: 16 } },
    ]);
  }, { capabilities: { textDocument: { inactiveRegionsCapabilities: { inactiveRegions: true } } } }));

test("the output is that of the unsaved text", () =>
  session(project, async (c) => {
    c.open("a.hlsl", "float main() : SV_Target { return 42.5; }");
    assert.match((await c.command("umber.output", "a.hlsl")).text, /storeOutput.*4\.25/);
    await c.command("umber.useJob", "a.hlsl", (await c.command("umber.jobs", "a.hlsl"))[2].number);
    assert.match((await c.command("umber.output", "a.hlsl")).text, /OpConstant %\w+ 42\.5/);
    c.replace("a.hlsl", "42.5", "x");
    const failed = await c.command("umber.output", "a.hlsl");
    assert.ok(!failed.succeeded && failed.text.includes("undeclared"));
  }));
