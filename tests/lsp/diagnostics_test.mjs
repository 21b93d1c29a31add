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

test("a guess finds its includes in the workspace", () =>
  session(
    {
      "src/a.hlsl": '#include <lib/b.h>\n#include "./Engine/c.hlsl"\n#include "/Game/d.hlsl"\n_Static_assert(B + C + D == 6);',
      "far/lib/b.h": "#define B 7\n",
      "src/inc/lib/b.h": "#define B 1\n",
      "shaders/c.hlsl": '#include "d.hlsl"\n#define C 2\n',
      "shaders/d.hlsl": "#pragma once\nstatic const int D = 3;\n",
    },
    async (c) => {
      c.open("src/a.hlsl");
      await c.checked();
      assert.deepEqual(c.problems("src/a.hlsl"), []);
      assert.deepEqual(c.places(await c.ask("definition", "src/a.hlsl", "+ $C")), ["c.hlsl:1:8"]);
      c.splice("src/a.hlsl", 0, 0, "#include <e.h>\n");
      await c.checked();
      assert.deepEqual(c.problems("src/a.hlsl"), ["0:9 file 'e.h' not found"]);
      c.write("new/e.h", "");
      c.notify("workspace/didChangeWatchedFiles", { changes: [{ uri: c.uri("new/e.h"), type: 1 }] });
      await c.checked();
      assert.deepEqual(c.problems("src/a.hlsl"), []);
    },
  ));

test("a guess fits the shader", () => {
  const files = {
    "both.hlsl": "#ifdef __spirv__\n[[vk::binding(SET)]]\n#endif\nTexture2D t;",
    "miss.hlsl": 'struct P { int a; };\n[shader("miss")] void f(inout P p) {}',
    "reorder.hlsl": '[shader("raygeneration")] void f() { dx::MaybeReorderThread(0, 1); }',
    "header.hlsl": "float f() { return k; }",
    "bad.hlsl": '#include "header.hlsl"',
    "good.hlsl": 'float k;\n#include "header.hlsl"',
  };
  return session(files, async (c) => {
    for (const name of Object.keys(files).slice(0, 4)) {
      c.open(name);
      await c.checked();
      assert.deepEqual(c.problems(name), [], name);
    }
  });
});

test("what is likely a guess's own fault is a warning", () =>
  session({ "a.hlsl": "#error no platform", "b.hlsli": "static int b = k;", "c.hlsl": "static int c = k;" }, async (c) => {
    const names = ["a.hlsl", "b.hlsli", "c.hlsl"];
    for (const name of names) c.open(name);
    await c.checked();
    assert.deepEqual(names.map((name) => c.diagnostics.get(c.uri(name))[0].severity), [2, 2, 1]);
  }));

test("a file is one file through links, and each of its buffers keeps its text", () =>
  session(
    {
      "all.jobs": "-T lib_6_6 a.hlsl",
      "a.hlsl": '#include "real/h.h"\n#include "link/h.h"\n',
      "real/h.h": "#pragma once\nstatic int a = 1;",
    },
    async (c) => {
      fs.symlinkSync(`${c.folder}/real`, `${c.folder}/link`);
      c.open("real/h.h");
      await c.checked();
      assert.deepEqual(c.problems("real/h.h"), []);
      c.open("link/h.h");
      c.replace("link/h.h", "static", "\n\nstatic");
      c.replace("real/h.h", "1", "b");
      c.close("link/h.h");
      await c.checked();
      assert.deepEqual(c.problems("real/h.h"), [`1:15 ${undeclared("b")}`]);
    },
  ));

test("a workspace that is opened through a link keeps that spelling", () =>
  session({ "real/a.hlsl": '#include "h.h"', "real/h.h": "" }, async (c) => {
    fs.symlinkSync(`${c.folder}/real`, `${c.folder}/link`);
    c.notify("workspace/didChangeWorkspaceFolders", { event: { added: [{ uri: c.uri("link") }] } });
    assert.equal((await c.ask("definition", "link/a.hlsl", "h$.h"))[0].uri, c.uri("link/h.h"));
  }, { rootUri: null }));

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
