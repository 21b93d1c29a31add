// The package as `npm pack` makes it, installed in a copy of project/ outside the checkout.
import assert from 'node:assert/strict';
import { cpSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { build, createServer, preview } from 'vite';
import { eventually, launch, pictureOf } from './browser.js';
import { folderWith, pixelShader, run, web, writeFiles } from './common.js';

const root = folderWith({ 'package.json': '{"type": "module", "private": true}' });

function succeed(program, words, cwd = root) {
  const { status, stdout, stderr } = run(program, words, { cwd });
  assert.equal(status, 0, stdout + stderr);
  return stdout.toString();
}

cpSync(join(web, 'tests/project'), root, { recursive: true });
const archive = succeed('npm', ['pack', '--silent', '--pack-destination', root], web).trim();
succeed('npm', ['install', '--offline', '--no-audit', '--no-fund', `./${archive}`]);
// The project's other packages are the checkout's, so that the test needs no network.
mkdirSync(join(root, 'node_modules/@webgpu'));
for (const name of ['vite', '@webgpu/types'])
  symlinkSync(join(web, 'node_modules', name), join(root, 'node_modules', name));

const { default: plugin } = await import(
  pathToFileURL(join(root, 'node_modules/umber/dist/vite.js'))
);
const browser = await launch();
after(() => browser.close());
const local = { host: '127.0.0.1', port: 0 };

async function visit(t, server) {
  const page = await browser.newPage();
  t.after(() => page.close().then(() => server.close()));
  await page.goto(server.resolvedUrls.local[0]);
  await page.getByText(/@vertex[^]*@workgroup_size\(4/).waitFor();
  return page;
}

function expectColour(page, colour) {
  return eventually(async () =>
    assert.deepEqual((await pictureOf(page.locator('canvas'))).at(0.5, 0.5), colour),
  );
}

test('npx runs the command', () => {
  assert.match(
    succeed('npx', ['--offline', 'umber', '-T', 'ps_6_0', '-wgsl', 'tone.hlsl']),
    /@fragment/,
  );
});

test("a user's TypeScript has its types", () => {
  succeed(join(web, 'node_modules/.bin/tsc'), []);
});

test('builds a page that draws with an imported shader', async (t) => {
  await build({ root, logLevel: 'error' });
  await expectColour(await visit(t, await preview({ root, preview: local })), [255, 51, 0]);
});

test('reloads a shader in place, and shows its errors in the overlay', async (t) => {
  const server = await createServer({ root, logLevel: 'silent', server: local });
  const page = await visit(t, await server.listen());
  await expectColour(page, [255, 51, 0]);

  await page.evaluate('window.isSamePage = true');
  writeFiles(root, { 'colour.hlsli': '#define COLOUR 0, 1, 0' });
  await expectColour(page, [0, 255, 0]);

  writeFiles(root, { 'tone.hlsl': pixelShader('BLUE', '#include "blue.hlsli"\n') });
  const overlay = page.locator('vite-error-overlay');
  await overlay.locator('.message-body', { hasText: 'blue.hlsli' }).waitFor();
  writeFiles(root, { 'blue.hlsli': '#define BLUE 0, 0, 1\n#error <b>unfinished</b>' });
  await overlay.locator('.message-body', { hasText: '<b>unfinished</b>' }).waitFor();
  assert.match(await overlay.locator('.file').textContent(), /blue\.hlsli:2:\d/);

  writeFiles(root, { 'blue.hlsli': '#define BLUE 0, 0, 1' });
  await expectColour(page, [0, 0, 255]);
  assert.equal(await page.evaluate('window.isSamePage'), true);
});

/** Builds a module that only imports a shader, and gives what it got. */
async function importShader(files, specifier, options, others = []) {
  const root = folderWith({ ...files, 'entry.js': `export { default } from '${specifier}';` });
  const lib = { entry: 'entry.js', formats: ['es'] };
  const [{ output }] = await build({
    root,
    logLevel: 'silent',
    plugins: [plugin(options), ...others],
    build: { lib, write: false },
  });
  return (await import(`data:text/javascript,${encodeURIComponent(output[0].code)}`)).default;
}

const pair = `
  [shader("vertex")] float4 place() : SV_Position { return 1; }
  [shader("pixel")] float4 paint() : SV_Target { return 1; }`;

test('finds the stage', async () => {
  const stagesOf = async (source, query = '') =>
    (await importShader({ 'a.hlsl': source }, `./a.hlsl${query}`)).reflection.entry_points.map(
      ({ stage }) => stage,
    );
  assert.deepEqual(await stagesOf('[numthreads(1, 1, 1)] void main() {}'), ['compute']);
  assert.deepEqual(await stagesOf('float main() : SV_Depth { return 0; }'), ['pixel']);
  assert.deepEqual(await stagesOf(Buffer.from(`\uFEFF${pair}`, 'utf16le')), ['vertex', 'pixel']);
  assert.deepEqual(await stagesOf(pair, '?entry=place'), ['vertex']);
  assert.deepEqual(await stagesOf('void main() {}', '?profile=vs_6_0'), ['vertex']);
});

test('takes settings from the options and the query', async () => {
  const files = { 'a.fx': pixelShader('A, B, C', '#include <c.h>\n'), 'lib/c.h': '#define C 3' };
  const options = {
    include: /\.fx$/,
    includeFolders: ['lib'],
    settingsFor: () => ({ defines: { A: 5, B: 6 } }),
  };
  assert.match((await importShader(files, './a.fx?define=B=2&hlsl', options)).code, /5f, 2f, 3f/);
  assert.equal(await importShader(files, './a.fx?raw', options), files['a.fx']);
  await assert.rejects(
    importShader(files, './a.fx?flags=-Od', options),
    /only profile, entry and define/,
  );
});

test('the plugin may be listed twice', async () => {
  const { code } = await importShader({ 'a.hlsl': pair }, './a.hlsl', {}, [plugin()]);
  assert.match(code, /@fragment/);
});

test('a wrong shader fails the build, at its line', async () => {
  await assert.rejects(
    importShader({ 'a.hlsl': pixelShader('nothing', '\n') }, './a.hlsl'),
    /a\.hlsl:2:\d+: error: .*'nothing'/,
  );
});

test('the server compiles no file that it may not serve', async (t) => {
  const outside = folderWith({ 'secret.hlsl': 'classified' });
  const server = await (await createServer({ root, logLevel: 'silent', server: local })).listen();
  t.after(() => server.close());
  for (const query of ['?import', '?import&entry=a']) {
    const response = await fetch(
      `${server.resolvedUrls.local[0]}@fs${outside}/secret.hlsl${query}`,
    );
    assert.equal(response.status, 403);
    assert.doesNotMatch(await response.text(), /classified/);
  }
});
