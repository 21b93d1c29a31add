// The module and the command for npx give the native command's bytes and messages.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { existsSync, lstatSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { load } from 'umber';
import { eventually } from './browser.js';
import { folderWith, native, nestings, pixelShader, run, web, writeFiles } from './common.js';

const umber = await load();
const command = join(web, 'dist/command.cjs');
const targets = { wgsl: ['-wgsl'], spirv: ['-spirv'], dxil: [] };

function assertSame(folder, path, flags) {
  const readFile = (name) =>
    existsSync(join(folder, name)) ? readFileSync(join(folder, name)) : undefined;
  for (const [target, choice] of Object.entries(targets)) {
    const words = [...flags, path, '-Fo', '-']; // debug information records them
    const theirs = run(native, [...choice, ...words], { cwd: folder });
    const ours = umber.compile(readFile(path), { target, flags: words, readFile });
    // With its larger frames, a native build may run out of stack before it runs out of levels.
    if (theirs.stderr.includes('KB of stack')) assert.match(ours.messages, /nesting here passes/);
    else assert.equal(ours.messages, theirs.stderr, `${path} to ${target}`);
    assert.ok(theirs.stdout.equals(Buffer.from(ours.code ?? '')), `${path} to ${target}`);
  }
}

test('on the shader tests', () => {
  const folder = join(web, '../tests/shaders');
  const paths = readdirSync(folder, { recursive: true }).filter((path) => path.endsWith('.hlsl'));
  assert.ok(paths.length > 100);
  for (const path of paths) {
    const profile =
      /^\/\/! compile (\w+)/m.exec(readFileSync(join(folder, path), 'utf8'))?.[1] ?? 'cs_6_6';
    assertSame(folder, path, ['-T', profile]);
  }
});

test('with debug information', () => {
  assertSame(join(web, '../examples'), 'tone_map.hlsl', ['-T', 'ps_6_0', '-Zi', '-Qembed_debug']);
});

test('on each kind of nesting', () => {
  const sources = nestings(100);
  const folder = folderWith(sources);
  for (const name of Object.keys(sources)) assertSame(folder, name, ['-T', 'cs_6_0']);
});

const project = {
  'a.hlsl': pixelShader('C', '#include "inc/é.hlsli"\n'),
  'inc/é.hlsli': '#define C 1, 0, 0\n',
  'bad.hlsl': 'float4 main() : SV_Target { return x; }',
  'all.jobs': '-T ps_6_0 -spirv a.hlsl -Fo out/a.spv\n-T ps_6_0 a.hlsl -Fo out/a.dxil\n',
};

function filesIn(folder) {
  const names = readdirSync(folder, { recursive: true }).sort();
  return names
    .filter((name) => lstatSync(join(folder, name)).isFile() && !name.endsWith('.umber-state'))
    .map((name) => [name, readFileSync(join(folder, name))]);
}

test('the command behaves as the native one does', () => {
  const [ours, theirs] = [folderWith(project), folderWith(project)];
  for (const folder of [ours, theirs]) symlinkSync('a.hlsl', join(folder, 'link'));
  const lines = [
    [0, '--version'],
    [0, '-T ps_6_0 -spirv a.hlsl -Fo a.spv -Fre a.json -MD'],
    [0, '-T ps_6_0 -wgsl a.hlsl -Fo a.json'],
    [0, '-T ps_6_0 - -Fo -'],
    [0, 'val a.spv'],
    [0, 'wgsl a.spv'],
    [0, 'reflect a.spv'],
    [0, 'batch all.jobs -j 2'],
    [0, 'batch all.jobs'],
    [1, '-T ps_6_0 bad.hlsl -Fo a.spv'],
    [1, '-T ps_6_0 missing.hlsl'],
    [1, '-T ps_6_0 a.hlsl -Fo missing/a.dxil'],
    [2, '-T ps_6_0 a.hlsl -Fo link'],
    [2, '-T ps_6_0 a.hlsl -Fo inc/../inc/é.hlsli'],
    [2, '-nonsense'],
  ];
  for (const [status, line] of lines) {
    const input = line.includes(' - ') ? project['a.hlsl'] : undefined;
    const result = run(command, line.split(' '), { cwd: ours, input });
    assert.deepEqual(result, run(native, line.split(' '), { cwd: theirs, input }), line);
    assert.equal(result.status, status, line);
  }
  assert.deepEqual(filesIn(ours), filesIn(theirs));
});

test('the command refuses deep nesting', () => {
  const { status, stderr } = run(command, ['-T', 'cs_6_0', '-'], {
    input: nestings(5000).arguments,
  });
  assert.equal(status, 1);
  assert.match(stderr, /:4:\d+: error: .*limit/);
});

test('the command watches a batch', async (t) => {
  const cwd = folderWith({ ...project, 'all.jobs': '-T ps_6_0 -wgsl a.hlsl -Fo a.wgsl' });
  const watcher = spawn(command, ['batch', '--watch', 'all.jobs'], { cwd, stdio: 'ignore' });
  t.after(() => watcher.kill());
  await eventually(() => assert.match(readFileSync(join(cwd, 'a.wgsl'), 'utf8'), /1f, 0f, 0f/));
  writeFiles(cwd, { 'inc/é.hlsli': '#define C 0, 0, 1\n' });
  await eventually(() => assert.match(readFileSync(join(cwd, 'a.wgsl'), 'utf8'), /0f, 0f, 1f/));
});
