// Rename: what it changes, and what it refuses.
import assert from "node:assert/strict";
import test from "node:test";
import { session } from "./client.mjs";

// The header is compiled with and without FOG, and by a shader that no job has.
function rename(marked, newName, check, other = "") {
  const files = {
    "all.jobs": "-T ps_6_0 -E pixel a.hlsl -vary FOG=,1 -Fo {FOG}.dxil",
    "a.hlsl": '#include "h.hlsli"\nfloat pixel() : SV_Target { return 0; }\n',
    "other.hlsl": `#include "h.hlsli"\n${other}`,
    "h.hlsli": marked.replace("$", ""),
  };
  return session(files, (c) => check(c, c.ask("rename", "h.hlsli", marked, { newName })));
}

function applied(c, name, edit) {
  const lines = c.text(name).split("\n");
  const edits = edit.changes[c.uri(name)].sort((a, b) => b.range.start.character - a.range.start.character);
  for (const { range: { start, end }, newText } of edits)
    lines[start.line] = lines[start.line].slice(0, start.character) + newText + lines[end.line].slice(end.character);
  return lines.join("\n");
}

// In `source`, each `@` stands for the name, and `$` marks the one that is asked about.
const renames = {
  "a local, and no other of its name": "int f(int old) { { int $@ = 1; return @; } return old; }",
  "one overload": "int $@(int a);\nint @(int a) { return 1; }\nint old(uint2 a) { return @(1); }",
  "in each permutation": "#ifdef FOG\nint @;\n#else\nuint $@;\n#endif\nint f() { return @; }",
  "through a macro": "#define GET(s) s.@\nstruct S { int $@; };\nint f(S old) { return GET(old); }",
  "a macro, with its tests": "#ifndef @\n#define $@ 1\n#endif\n#if @ && defined(@)\n#undef @\n#endif",
  "a macro's parameter": "#define M(@, b) ($@ + b)\nint old;",
  "members that a template ties": `struct A { int $@; }; struct B { int @; }; struct C { int old; };
    template <class T> int get(T t) { return t.@; }
    int f(A a, B b) { return get(a) + get(b); }`,
  "in a template that has no instance": "int $@;\ntemplate <class T> T f(T t) { return t.old + @; }",
  "a class template": `template <class T> struct $@;
    template <class T> struct @ { @<T> self(); };
    template <> struct @<int> {};
    template <class T> struct @<T[2]> {};
    static @<float> s;`,
  "a namespace": "namespace $@ { int a; }\nnamespace @ { int b; }\nusing namespace @;\nstatic int c = @::a;",
  "a struct": "struct @;\nstruct $@ { int f(); };\nint @::f() { struct @ s; return sizeof(@); }",
  "a local, with its name in dead code elsewhere": "void f() { int $@; }\n#if 0\nold\n#endif",
  "after wide characters": "/* 😀 */ int $@; /* é */ int f() { return @; }",
};
for (const [title, source] of Object.entries(renames))
  test(title, () =>
    rename(source.replaceAll("@", "old"), "fresh", async (c, edit) =>
      assert.equal(applied(c, "h.hlsli", await edit), source.replaceAll("@", "fresh").replace("$", "")),
    ),
  );

test("in a shader that no job compiles", () =>
  rename("int $old;", "n", async (c, edit) => {
    assert.equal(applied(c, "other.hlsl", await edit), '#include "h.hlsli"\nint f() { return n; }');
  }, "int f() { return old; }"));

const refusals = [
  ["float f() { return $sin(1); }", "b", /built in/],
  ["int $a;\n#if 0\na\n#endif", "b", /h.hlsli:3, code that no job compiles may use it/],
  ["int $a;\n#define UNUSED a", "b", /code that no job compiles/],
  ["struct S { int $a; };\ntemplate <class T> int f(T t) { return t.a; }", "b", /no job compiles/],
  ["void f() { int $a;\n#if 0\nb;\n#endif\n}", "b", /has the new name/],
  ["#define D(n) int n, n##2;\nD($a)", "b", /pasted/],
  ["#define G(n) a##n\nint $a2;\nint f() { return G(2); }", "b", /pasted/],
  ["#define D(n) float n : n;\nstruct S { D($a) };", "b", /built in/],
  ["#ifdef $FOG\n#endif", "b", /no file defines it/],
  ["#ifndef FOG\n#define $FOG 0\n#endif", "b", /all.jobs:1, a job's flags name it/],
  ['void $a() {}\nstatic string s = "a";', "b", /a string may name it/],
  ['#define P(x) printf(#x " %d", x)\nvoid f(int $a) { P(a); }', "b", /quoted with #/],
  ['#define $A 1\n#pragma push_macro("A")', "b", /a string may name it/],
  ["int $a;\r\r\nint f() { return a; }", "b", /carriage return/],
  ["export void $a() {}", "b", /exported/],
  ["int $a, b;", "b", /would be an error: redefinition/],
  ["int $a;", "struct", /would be an error/],
  ["int b;\nint f(int $a) { return a + b; }", "b", /mean something else/],
  ["int $a;\nint f(int b) { return a; }", "b", /mean something else/],
  ["int $a(int x) { return x; }\nint f() { return a(-1); }", "abs", /mean something else/],
  ["int $a;\n#ifdef FOG\n#define b c\n#endif\nint c;\nint f() { return a; }", "b", /mean something/],
  ["int $a;\n#ifdef FOG\nint f() { return x; }\n#endif", "b", /h.hlsli:3, there is an error to fix/],
  ["int $a;", "1 b", /not an identifier/],
];
for (const [source, newName, reason] of refusals)
  test(`refused: ${reason}`, () => rename(source, newName, (c, edit) => assert.rejects(edit, reason)));

test("refused: a closed file that is not UTF-8", () =>
  session({ "a.hlsl": Buffer.from("int a;\n/* \xa9 */ int f() { return a; }", "latin1") }, (c) =>
    assert.rejects(c.ask("rename", "a.hlsl", "int $a", { newName: "b" }), /not UTF-8/),
  ));

test("what no job reads is renamed, or stops the rename", async () => {
  const use = "int f() { return old; }";
  const files = { "all.jobs": "-T lib_6_6 a.hlsl", "a.hlsl": '#include "x/h.hlsli"', "x/h.hlsli": "int old;" };
  const attempt = (more, check) =>
    session({ ...files, ...more }, (c) => check(c, c.ask("rename", "x/h.hlsli", "$old", { newName: "n" })));
  for (const name of ["y/b.hlsl", "y/b.shader", "y/b.hlsli"])
    await attempt({ [name]: `#include <h.hlsli>\n${use}` }, async (c, edit) =>
      assert.match(applied(c, name, await edit), /return n;/),
    );
  for (const more of [
    { "a.hlsl": '#include "x/h.hlsli"\n#ifdef X\n#include "b.h"\n#endif', "b.h": use },
    { "b.hlsl": `#ifdef X\n#include "x/h.hlsli"\n${use}\n#endif` },
    { "b.hlsli": use },
  ])
    await attempt(more, (c, edit) => assert.rejects(edit, /at b\.h\w*:\d, code that no job compiles/));
  await attempt({ "b.hlsl": `#ifdef X\n${use}\n#endif`, "b.hlsli": `int old; ${use}` }, async (c, edit) =>
    assert.deepEqual(Object.keys((await edit).changes), [c.uri("x/h.hlsli")]),
  );
});

test("a name that only a later job's flags give a meaning", async () => {
  for (const [flag, newName] of [["-D n=1", "n"], ["-spirv", "__spirv__"]]) {
    const files = {
      "all.jobs": `-T lib_6_6 a.hlsl\n-T lib_6_6 a.hlsl ${flag}`,
      "a.hlsl": "int old;\nint f() { return old; }",
    };
    await session(files, async (c) => {
      const edit = c.ask("rename", "a.hlsl", "$old", { newName });
      await assert.rejects(edit, /would be an error/);
    });
  }
});

test("prepareRename gives the range, or refuses early", () =>
  session({ "a.hlsl": "float wide; float f() { return sin(wide); }" }, async (c) => {
    assert.deepEqual(await c.ask("prepareRename", "a.hlsl", "wi$de"), {
      start: { line: 0, character: 6 },
      end: { line: 0, character: 10 },
    });
    await assert.rejects(c.ask("prepareRename", "a.hlsl", "$sin"), /built in/);
  }));
