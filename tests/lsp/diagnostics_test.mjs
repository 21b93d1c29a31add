// Diagnostics, and where a file's flags come from.
import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { session } from "./client.mjs";

const undeclared = (name) => `use of undeclared identifier '${name}'`;
const project = {
  "shaders.jobs": [
    "-T ps_6_0 -I inc lit.hlsl -vary FOG=,1 -vary N=1,2 -Fo {FOG}{N}.dxil",
    "-T ps_6_0 -I inc lit.hlsl -vary FOG=,1 -D N=1 -spirv -Fo {FOG}.spv",
  ].join("\n"),
  "lit.hlsl": `static const float scale = N;
#include "shade.hlsli"
float4 main(float2 uv : UV) : SV_Target { return shade(uv.x); }
`,
  "inc/shade.hlsli": `float shade(float x) {
#ifdef FOG
    x += 1;
#else
    x -= 1;
#endif
    return x * scale;
}
`,
};
const header = "inc/shade.hlsli";

test("a header is checked in each job that includes it", () =>
  session(project, async (c) => {
    c.open(header);
    await c.checked();
    assert.deepEqual(c.diagnostics.get(c.uri(header)), []);
    for (const [old, text, problem] of [
      ["x += 1", "x += a", `2:9 ${undeclared("a")} [with -D FOG=1]`],
      ["x -= 1", "x -= b", `4:9 ${undeclared("b")} [without -D FOG=1]`],
      ["* scale", "* c", `6:15 ${undeclared("c")}`],
      ["x += 1;", "\n#if N == 2\nd;\n#endif", `4:0 ${undeclared("d")} [with -D N=2, with -D FOG=1]`],
      ["    return", "#ifdef __spirv__\ne;\n#endif\nreturn", `7:0 ${undeclared("e")} [for SPIR-V]`],
    ]) {
      c.replace(header, old, text);
      await c.checked();
      assert.deepEqual(c.problems(header), [problem]);
      c.replace(header, text, old);
    }
    await c.checked();
    assert.deepEqual(c.problems(header), []);
  }));

test("unsaved buffers serve includes, and the disk does after they close", () =>
  session(project, async (c) => {
    c.open("lit.hlsl");
    c.open(header, "float other(float x) { return x; }");
    await c.checked();
    assert.deepEqual(c.problems("lit.hlsl"), ["2:49 use of undeclared function 'shade'"]);
    c.close(header);
    await c.checked();
    assert.deepEqual(c.problems("lit.hlsl"), []);

    c.write(header, "float shade(float x) { return y; }");
    c.notify("workspace/didChangeWatchedFiles", { changes: [{ uri: c.uri(header), type: 2 }] });
    await c.checked();
    assert.deepEqual(c.problems(header), [`0:30 ${undeclared("y")}`]);
    assert.deepEqual(c.problems("lit.hlsl"), [`1:9 in shade.hlsli: ${undeclared("y")}`]);
    c.close("lit.hlsl");
    await c.checked();
    assert.deepEqual([c.problems(header), c.problems("lit.hlsl")], [[], []]);
  }));

test("errors of signatures and of the back end come too", () =>
  session(project, async (c) => {
    c.open("lit.hlsl");
    c.replace("lit.hlsl", " : UV", "");
    await c.checked();
    assert.match(c.problems("lit.hlsl").join(), /^2:19 .*semantic/);
    c.replace("lit.hlsl", "uv) : SV_Target {", "uv : UV) : SV_Target { [unroll] while (uv.x < 9) uv.x += uv.y;");
    await c.checked();
    assert.match(c.problems("lit.hlsl").join(), /^2:.*unroll.*\[for DXIL\]/);
  }));

test("a change to the batch file counts, and a fault in it is told", () =>
  session(project, async (c) => {
    c.open("lit.hlsl");
    await c.checked();
    c.write("shaders.jobs", "-T ps_6_0 -I inc lit.hlsl\n-T ps_6_0 -bogus lit.hlsl\n");
    c.notify("textDocument/didSave", { textDocument: { uri: c.uri("lit.hlsl") } });
    await c.checked();
    assert.deepEqual(c.problems("lit.hlsl"), [`0:27 ${undeclared("N")}`]);
    assert.match(c.notices[0].params.message, /shaders.jobs:2: unknown flag '-bogus'/);
  }));

test("a batch is found above a file, or is given, and runs where its sources are", async () => {
  const check = async (c) => {
    c.open("lit.hlsl", "#error seen\n");
    await c.checked();
    assert.equal((await c.command("umber.jobs", "lit.hlsl")).length, 6);
  };
  await session(project, check, { rootUri: null });
  const { "shaders.jobs": jobs, ...sources } = project;
  await session({ ...sources, "build/all.txt": jobs }, check, {
    initializationOptions: { batchFiles: ["build/all.txt"] },
  });
});

test("what no job reads has no errors, only warnings", () =>
  session(project, async (c) => {
    c.open("new.hlsl", '#include "shade.hlsli"\n');
    await c.checked();
    const [only, ...rest] = c.diagnostics.get(c.uri("new.hlsl"));
    assert.deepEqual([only.severity, rest], [2, []]);
    assert.match(only.message, /'scale' \(with guessed flags/);
  }));

test("shadertoolsconfig.json", () =>
  session(
    {
      "shadertoolsconfig.json": JSON.stringify({
        "hlsl.preprocessorDefinitions": { A: 1, B: "2" },
        "hlsl.additionalIncludeDirectories": ["inc"],
        "hlsl.virtualDirectoryMappings": { "/Engine": "far" },
      }),
      "src/shadertoolsconfig.json": '{"hlsl.preprocessorDefinitions": {"A": 5}}',
      "inc/c.h": "#define C 3\n",
      "far/d.h": "#define D 4\n",
    },
    async (c) => {
      const text = '#include <c.h>\n#include "/Engine/d.h"\n_Static_assert(A * B * C * D == 120);';
      c.open("src/a.hlsl", text + "\nint a = b;");
      await c.checked();
      assert.deepEqual(c.problems("src/a.hlsl"), [`3:8 ${undeclared("b")}`]);
    },
  ));

test("with no settings, a header is seen through a shader that includes it", () =>
  session({ "a.hlsl": 'float k;\n#include "b.hlsli"\n', "b.hlsli": "float f() { return k; }" }, async (c) => {
    c.open("b.hlsli");
    c.open("untitled:1", "[[vk::push_constant]] struct { half2 h; } p;\nint f() { return q; }");
    await c.checked();
    assert.deepEqual(c.problems("b.hlsli"), []);
    assert.deepEqual(c.problems("untitled:1"), [`1:17 ${undeclared("q")}`]);
  }));

test("positions count UTF-16 units, or bytes if the client would rather", async () => {
  const text = "/* é😀 */ int a = b;\r\n";
  await session({}, async (c) => {
    assert.equal(c.start.capabilities.positionEncoding, "utf-16");
    c.open("a.hlsl", text);
    c.replace("a.hlsl", "b", "cc");
    await c.checked();
    assert.deepEqual(c.diagnostics.get(c.uri("a.hlsl"))[0].range, {
      start: { line: 0, character: 18 },
      end: { line: 0, character: 20 },
    });
    c.replace("a.hlsl", "é", "\ud83d"); // half of a pair
    c.replace("a.hlsl", "cc", "d");
    await c.checked();
    assert.deepEqual(c.problems("a.hlsl"), [`0:18 ${undeclared("d")}`]);
  });
  const capabilities = { general: { positionEncodings: ["utf-8", "utf-16"] } };
  await session({}, async (c) => {
    assert.equal(c.start.capabilities.positionEncoding, "utf-8");
    c.open("a.hlsl", text);
    c.notify("textDocument/didChange", {
      textDocument: { uri: c.uri("a.hlsl"), version: 9 },
      contentChanges: [{ range: { start: { line: 0, character: 21 }, end: { line: 0, character: 22 } }, text: "c" }],
    });
    await c.checked();
    assert.deepEqual(c.problems("a.hlsl"), [`0:21 ${undeclared("c")}`]);
  }, { capabilities });
});

test("there is no flood, and what is no file is not read", () =>
  session({}, async (c) => {
    fs.symlinkSync(c.folder, `${c.folder}/loop`);
    c.open("a.hlsl", "int f() {\n" + "x;\n".repeat(5000));
    c.open("b.hlsl", '#include "loop"\n');
    await c.checked();
    assert.equal(c.problems("a.hlsl").length, 100);
    assert.deepEqual(c.problems("b.hlsl"), ["0:9 file 'loop' not found"]);
  }));

test("a batch file that appears is read, and a guess looks into includes", () =>
  session({ "a.hlsl": '#include "b.h"\n', "b.h": "static uint s = vk::DeviceScope + N;" }, async (c) => {
    c.open("a.hlsl");
    await c.checked();
    assert.deepEqual(c.problems("b.h"), [`0:34 ${undeclared("N")}`]);
    c.write("new.jobs", "-T lib_6_6 -spirv -D N=1 a.hlsl");
    c.notify("workspace/didChangeWatchedFiles", { changes: [{ uri: c.uri("new.jobs"), type: 1 }] });
    await c.checked();
    assert.deepEqual(c.problems("b.h"), []);
  }));
