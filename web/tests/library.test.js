// The ES module, in Node.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { load } from 'umber';
import { nestings, pixelShader, web } from './common.js';

const umber = await load();
const wasmPath = join(web, 'dist/umber.wasm');
const profile = 'ps_6_0';
const red = pixelShader('1, 0, 0');
const spirv = umber.compile(red, { profile, target: 'spirv' }).code;

test('the module is at most 600 KB with gzip', () => {
  const size = gzipSync(readFileSync(wasmPath), { level: 9 }).length;
  assert.ok(size <= 600_000, `${size} bytes`);
});

test('loads from a path, from bytes and from a compiled module', async () => {
  const bytes = readFileSync(wasmPath);
  for (const from of [wasmPath, bytes, new WebAssembly.Module(bytes)])
    assert.deepEqual((await load(from)).compile(red, { profile, target: 'spirv' }).code, spirv);
});

test('compiles to each target', () => {
  assert.match(
    umber.compile(red, { profile }).code,
    /@fragment\nfn main[^]*vec4f\(1f, 0f, 0f, 1f\)/,
  );
  assert.equal(new Uint32Array(spirv.buffer)[0], 0x07230203);
  const dxil = umber.compile(red, { profile, target: 'dxil', list: true });
  assert.equal(Buffer.from(dxil.code).toString('latin1', 0, 4), 'DXBC');
  assert.match(dxil.listing, /dx\.op\.storeOutput/);
});

test('takes an entry point, macros and flags', () => {
  const source = 'float4 other() : SV_Target { return float4(ON, OFF, NUMBER, TEXT + FLAG); }';
  const defines = { ON: true, OFF: false, NUMBER: 7, TEXT: '2 * 3', other: undefined };
  const { code } = umber.compile(source, {
    profile,
    entry: 'other',
    defines,
    flags: ['-D', 'FLAG=2'],
  });
  assert.match(code, /fn other[^]*vec4f\(1f, 0f, 7f, 8f\)/);
});

test('gives the outputs that flags ask for', () => {
  const outputOf = (...flags) =>
    umber.compile(pixelShader('A'), { profile, flags: ['-DA=1,2,3', ...flags] }).outputs.at(-1);
  const { kind, path, bytes } = outputOf('-P', '-Fi', 'out.i');
  assert.deepEqual([kind, path], ['preprocessed', 'out.i']);
  assert.match(Buffer.from(bytes).toString(), /float4\(1, ?2, ?3, 1\)/);
  const trace = JSON.parse(Buffer.from(outputOf('-ftime-trace').bytes));
  assert.ok(trace.traceEvents.some(({ dur }) => dur > 0));
});

test('reads a source in UTF-16, or with a byte order mark', () => {
  for (const source of [
    `\uFEFF${red}`,
    Buffer.from(`\uFEFF${red}`, 'utf16le'),
    new TextEncoder().encode(red).buffer,
  ])
    assert.deepEqual(umber.compile(source, { profile, target: 'spirv' }).code, spirv);
});

const files = {
  'lib/colour.hlsli': '#include "../src/./é.hlsli"',
  'src/é.hlsli': '#define C 0, 1, 0',
};
const including = pixelShader('C', '#include <colour.hlsli>\n');
const where = { profile, path: 'src/main.hlsl', includeFolders: ['none', 'lib'] };

test('includes from a callback', () => {
  const asked = [];
  const result = umber.compile(including, {
    ...where,
    readFile: (path) => (asked.push(path), files[path]),
  });
  assert.match(result.code, /vec4f\(0f, 1f, 0f, 1f\)/);
  assert.deepEqual(asked, ['none/colour.hlsli', 'lib/colour.hlsli', 'src/é.hlsli']);
  assert.deepEqual(result.dependencies.slice(0, 2), ['src/main.hlsl', 'lib/colour.hlsli']);
});

test('includes from a callback that gives promises', async () => {
  const readFile = async (path) => files[path];
  assert.match((await umber.compileAsync(including, { ...where, readFile })).code, /0f, 1f, 0f/);
  assert.throws(() => umber.compile(including, { ...where, readFile }), /use compileAsync/);
});

test('a path may be a URL', () => {
  for (const root of ['https://site.test/', 'file:///']) {
    const readFile = (path) => (path === `${root}lib/a.hlsli` ? red : undefined);
    const options = { profile, path: `${root}src/main.hlsl`, readFile };
    assert.equal(umber.compile('#include "../lib/a.hlsli"', options).messages, '');
  }
});

test('reads no file without a callback', () => {
  const result = umber.compile(`#include "${join(web, 'package.json')}"`, { profile });
  assert.deepEqual(result.dependencies, ['source.hlsl']);
  assert.equal(result.ok, false);
});

test('a callback may throw, or compile, or make the memory grow', () => {
  const error = new RangeError('no stack of files');
  const fail = () => {
    throw error;
  };
  assert.throws(() => umber.compile(including, { ...where, readFile: fail }), error);
  const readFile = (path) => {
    assert.ok(umber.compile(red, { profile }).ok);
    return files[path] && files[path] + ' '.repeat(20 << 20);
  };
  assert.match(umber.compile(including, { ...where, readFile }).code, /0f, 1f, 0f/);
});

test('the cache sees that a file has changed', () => {
  for (const value of [1, 2, 1]) {
    const { code } = umber.compile(including, {
      ...where,
      cache: true,
      readFile: () => `#define C ${value}, 0, 0`,
    });
    assert.match(code, new RegExp(`vec4f\\(${value}f, 0f`));
  }
});

test('diagnostics are objects, with their notes', () => {
  const result = umber.compile(`float a;\nfloat a;\n${red}`, { profile, path: 'two.hlsl' });
  assert.equal(result.code, undefined);
  assert.equal(result.diagnostics.length, 1);
  const [{ severity, path, line, column, text, notes }] = result.diagnostics;
  assert.deepEqual([severity, path, line, column], ['error', 'two.hlsl', 2, 7]);
  assert.deepEqual(
    notes.map((note) => [note.severity, note.line]),
    [['note', 1]],
  );
  assert.equal(text + notes[0].text, result.messages);

  const warned = umber.compile('float3 main() : SV_Target { return float4(1, 2, 3, 4); }', {
    profile,
  });
  assert.deepEqual(
    [warned.ok, warned.diagnostics[0].severity, warned.diagnostics[0].warning],
    [true, 'warning', 'conversion'],
  );
});

test('a wrong flag is a diagnostic, and a wrong type is an exception', () => {
  assert.match(umber.compile(red, { profile, flags: ['-nonsense'] }).messages, /-nonsense/);
  assert.match(umber.compile(red, {}).messages, /profile/);
  assert.throws(() => umber.compile(undefined, { profile }), TypeError);
  for (const wrong of [{ flags: '-Od' }, { includeFolders: 'lib' }, { defines: { A: null } }])
    assert.throws(() => umber.compile(red, { profile, ...wrong }), /TypeError: umber: /);
  assert.throws(() => umber.compile(red, { profile, target: 'glsl' }), /glsl/);
  assert.equal(umber.compile('', { profile }).diagnostics[0].path, 'source.hlsl');
});

test('reflects each target', () => {
  const source = pixelShader(
    'tint * gain',
    'cbuffer Look : register(b3, space1) { float3 tint; float gain; };',
  );
  for (const target of ['wgsl', 'spirv', 'dxil']) {
    const { code, reflection } = umber.compile(source, { profile, target, reflect: true });
    const [{ name, set, binding, type }] = reflection.resources;
    assert.deepEqual(
      [reflection.target, name, set, binding, type.members[1].offset],
      [target, 'Look', 1, 3, 12],
    );
    if (target !== 'wgsl') assert.deepEqual(umber.reflect(code).reflection, reflection);
  }
});

test('the types name each field of the reflection', () => {
  const writer = readFileSync(join(web, '../src/reflect/json.c'), 'utf8');
  const types = readFileSync(join(web, 'dist/reflection.d.ts'), 'utf8');
  const keys = [...writer.matchAll(/\(&?json, "(\w+)"/g)].map(([, key]) => key);
  assert.ok(keys.includes('binding'));
  for (const key of keys) assert.ok(new RegExp(`\\b${key}\\??:`).test(types), key);
});

test('validates, translates, lists and assembles', () => {
  assert.ok(umber.validate(spirv, { flags: ['--target-env', 'vulkan1.0'] }).ok);
  assert.ok(umber.validate(umber.compile(red, { profile, target: 'dxil' }).code).ok);
  assert.match(umber.toWgsl(spirv).code, /vec4f\(1f, 0f, 0f, 1f\)/);
  const { listing } = umber.disassemble(spirv);
  const broken = umber.assemble(listing.replace(/.*OpCapability.*/, '')).code;
  assert.match(umber.validate(broken).diagnostics[0].message, /capability/i);
  for (const call of ['validate', 'toWgsl', 'reflect', 'disassemble'])
    for (const bytes of [new Uint8Array(), spirv.subarray(0, 30)])
      assert.equal(umber[call](bytes).diagnostics[0].severity, 'error');
});

test('answers an editor, in UTF-16 columns', () => {
  const lines = [
    'cbuffer Look { float3 tint;',
    'float gain; // How bright.',
    '};',
    '#if 0',
    'hidden',
    '#endif',
    'float4 main() : SV_Target { /* 😀 */ return lerp(gain, tint.x, missing); }',
  ];
  const analysis = umber.analyse(lines.join('\n'), { profile });
  const at = (text) => ({ line: 7, column: lines[6].indexOf(text) + 1 });
  assert.equal(analysis.report.ok, false);
  assert.deepEqual(analysis.problems()[0].range, {
    path: 'source.hlsl',
    start: at('missing'),
    end: at('); }'),
  });
  const hover = analysis.hover(at('gain'));
  assert.deepEqual([hover.comment, hover.target], ['How bright.', 'WGSL']);
  assert.match(hover.code, /float gain/);
  assert.equal(analysis.hover({ line: 3, column: 3 }), undefined);
  assert.equal(analysis.namesAt(at('gain'))[0].declaration.start.line, 2);
  assert.deepEqual(
    analysis.findName('gain').map(({ flags }) => flags.includes('declares')),
    [true, false],
  );
  assert.equal(analysis.names().find(({ text }) => text === 'main').kind, 'function');
  assert.equal(analysis.complete(at('nt.x'), 1)[0].text, 'tint');
  const best = analysis.signatures(at('tint')).find(({ isBest }) => isBest);
  assert.deepEqual([best.parameters.length, best.argument], [3, 1]);
  assert.equal(analysis.inactiveLines()[0].start.line, 5);
  analysis.dispose();
  analysis.dispose();
  assert.throws(() => analysis.problems(), /disposed/);
});

test('deep nesting gives a located diagnostic', () => {
  for (const [name, source] of Object.entries(nestings(5000))) {
    const { ok, diagnostics } = umber.compile(source, { profile: 'cs_6_0', target: 'spirv' });
    assert.ok(ok || diagnostics[0].line > 0, `${name}: ${diagnostics[0]?.message}`);
  }
});

test("running out of the engine's stack gives a diagnostic, and the compiler goes on", () => {
  const { parentheses } = nestings(5000);
  const kept = umber.analyse(red, { profile });
  const descend = (levels, work) => (levels > 0 ? [descend(levels - 1, work)][0] : work());
  let messages = '';
  for (let levels = 0; !/JavaScript engine/.test(messages); levels += 100)
    ({ messages } = descend(levels, () => umber.compile(parentheses, { profile: 'cs_6_0' })));
  assert.match(messages, /^error: the nesting here passes/);
  assert.deepEqual(umber.compile(red, { profile, target: 'spirv' }).code, spirv);
  assert.equal(kept.findName('main').length, 1);
});

test('memory does not grow from call to call', async () => {
  const fresh = await load();
  const repeat = (count) => {
    for (let i = 0; i < count; i++) {
      fresh.compile(including, { ...where, readFile: (path) => files[path] });
      fresh.analyse(red, { profile }).dispose();
    }
    return process.memoryUsage().external;
  };
  const before = repeat(10);
  assert.ok(repeat(500) - before < 32 << 20); // a result that is not freed holds 256 KB
});
