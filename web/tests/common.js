// What the tests share.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const web = fileURLToPath(new URL('..', import.meta.url));
/** A native build of the same sources. */
export const native = process.env.UMBER ?? join(web, '../build/umber');

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'umber-web-')));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

export function writeFiles(folder, files) {
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
}

/** It is outside the checkout, and lasts as long as the process. */
export function folderWith(files) {
  const folder = mkdtempSync(join(scratch, 'case-'));
  writeFiles(folder, files);
  return folder;
}

export function run(program, words, options) {
  const { error, status, stdout, stderr } = spawnSync(program, words, {
    maxBuffer: 1 << 28,
    ...options,
  });
  if (error) throw error;
  return { status, stdout, stderr: stderr.toString() };
}

export const pixelShader = (colour, before = '') =>
  `${before}float4 main() : SV_Target { return float4(${colour}, 1); }\n`;

const computeShader = (body, before = '') =>
  `RWStructuredBuffer<uint> b;\n${before}\n[numthreads(1, 1, 1)] void main() { uint x = b[0];\n${body}\nb[0] = x; }`;
const chain = (count, link) => Array.from({ length: count }, (_, i) => link(i + 1, i)).join('\n');

/** A compute shader for each way to nest. */
export const nestings = (n) => ({
  parentheses: computeShader(`x = ${'('.repeat(n)}x${')'.repeat(n)};`),
  braces: computeShader('{'.repeat(n) + '}'.repeat(n)),
  operators: computeShader(`x = ${'~'.repeat(n)}x;`),
  indices: computeShader(`x = ${'b['.repeat(n)}x${']'.repeat(n)};`),
  arguments: computeShader(`x = ${'max(x, '.repeat(n)}1${')'.repeat(n)};`),
  choices: computeShader(`x = ${'b[x] ? x : '.repeat(n)}1;`),
  branches: computeShader(`${'if (b[x]) '.repeat(n)}x++;`),
  loops: computeShader(`${'while (b[x++]) '.repeat(n)}x++;`),
  macros: computeShader(`x = ${'I('.repeat(n)}1${')'.repeat(n)};`, '#define I(a) a'),
  structs: computeShader(
    `S${n} s = (S${n})x;`,
    `struct S0 { uint a; };${chain(n, (i, j) => `struct S${i} { S${j} s; };`)}`,
  ),
  calls: computeShader(
    `x = f${n}(x);`,
    `uint f0(uint a) { return a; }${chain(n, (i, j) => `uint f${i}(uint a) { return f${j}(a) + b[a]; }`)}`,
  ),
  templates: computeShader(
    'x = f<0>();',
    `template <uint K> uint f() { return f<K + 1>(); } template <> uint f<${n}>() { return 1; }`,
  ),
});
