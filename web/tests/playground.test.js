// The built playground, in Chromium.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { deflateSync } from 'node:zlib';
import { load } from 'umber';
import { preview } from 'vite';
import { eventually, launch, pictureOf } from './browser.js';
import { nestings, pixelShader, web } from './common.js';

const umber = await load();
const server = await preview({
  root: join(web, 'playground'),
  base: '/some/folder/',
  preview: { host: '127.0.0.1', port: 0 },
});
const [address] = server.resolvedUrls.local;
const browser = await launch();
after(() => browser.close().then(() => server.close()));

const linkTo = (source, flags = '-T ps_6_0') =>
  `#shader=${deflateSync(JSON.stringify({ name: 'test', source, flags })).toString('base64url')}`;

/** Every test also checks that the page has no error, and asks only for its own files. */
async function open(t, hash = '', { script, ...options } = {}) {
  const context = await browser.newContext({
    reducedMotion: 'reduce',
    viewport: { width: 1000, height: 640 },
    ...options,
  });
  const faults = [];
  context.on('weberror', (error) => faults.push(error.error()));
  context.on(
    'console',
    (message) => ['error', 'warning'].includes(message.type()) && faults.push(message.text()),
  );
  context.on('request', (request) => {
    const url = request.url().split('#')[0];
    if (request.method() !== 'GET' || !url.startsWith(address) || url.includes('?'))
      faults.push(url);
  });
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  if (script) await context.addInitScript(script);
  const page = await context.newPage();
  await page.goto(address + hash);
  await shows(page, '#timing', / ms/);
  return page;
}

const shows = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
const picture = (page) => pictureOf(page.locator('#canvas'));

function expectColour(page, colour, [x, y] = [0.5, 0.5]) {
  return eventually(async () => {
    const found = (await picture(page)).at(x, y);
    assert.ok(
      found.every((value, i) => Math.abs(value - colour[i]) <= 3),
      `${found} is not ${colour}`,
    );
  });
}

async function type(page, source) {
  await page.locator('#editor .cm-content').focus();
  await page.keyboard.press('Control+a');
  await page.keyboard.insertText(source);
}

async function downloadBy(page, selector) {
  const [download] = await Promise.all([page.waitForEvent('download'), page.click(selector)]);
  return [download.suggestedFilename(), readFileSync(await download.path())];
}

async function drop(page, name, bytes) {
  const dataTransfer = await page.evaluateHandle(
    ([name, bytes]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    },
    [name, [...bytes]],
  );
  await page.dispatchEvent('#editor .cm-content', 'drop', { dataTransfer });
}

test('each example compiles to each target with no warning, and draws', async (t) => {
  const page = await open(t, linkTo(pixelShader('0, 0, 0')));
  const names = await page
    .locator('#examples option:enabled')
    .evaluateAll((all) => all.map(({ value }) => value));
  assert.deepEqual(
    names.map((name) => `${name}.hlsl`).sort(),
    readdirSync(join(web, 'playground/examples')).sort(),
  );
  for (const name of names) {
    await page.fill('#flags', '-T ps_6_0');
    await type(page, pixelShader('0, 0, 0'));
    await expectColour(page, [0, 0, 0], [0.1, 0.1]);
    await page.selectOption('#examples', name);
    // Life's first generation has only the living, the dead and the grid.
    await eventually(async () =>
      assert.ok((await picture(page)).colourCount > (name === 'life' ? 2 : 200), name),
    );
    assert.equal(await page.textContent('#preview-note'), '');
    const source = readFileSync(join(web, `playground/examples/${name}.hlsl`));
    const flags = (await page.inputValue('#flags')).split(' ');
    for (const target of ['wgsl', 'spirv', 'dxil'])
      assert.equal(umber.compile(source, { target, flags }).messages, '');
  }
});

test('a pixel shader gets its inputs, constants and sliders', async (t) => {
  const page = await open(
    t,
    linkTo(`
    cbuffer Inputs : register(b1, space2) { float4x4 m; float blue; uint2 Resolution; float2 mouse; };
    float4 main(float4 at : SV_Position, nointerpolation uint id : ID, centroid float3 uv : UV) : SV_Target {
        if (distance(at.xy, mouse) < 8) return 1;
        return mul(m, float4(at.x / Resolution.x, uv.y + id, blue, 1));
    }`),
  );
  await expectColour(page, [51, 204, 128], [0.2, 0.8]);
  await page.getByLabel('blue').fill('1');
  await expectColour(page, [51, 204, 255], [0.2, 0.8]);
  const { x, y, width, height } = await page.locator('#canvas').boundingBox();
  await page.mouse.move(x + 0.2 * width, y + 0.8 * height);
  await expectColour(page, [255, 255, 255], [0.2, 0.8]);
});

test('a compute shader draws, keeps its buffer, plays and restarts', async (t) => {
  const page = await open(
    t,
    linkTo(
      `
    RWTexture2D<float4> image; RWStructuredBuffer<uint> seen; float time; uint frame;
    [numthreads(8, 8, 1)] void main(uint2 at : SV_DispatchThreadID) {
        if (frame == 1) seen[0] = 1;
        image[at] = float4(time > 0.1, seen[0], at.x > 100, 1);
    }`,
      '-T cs_6_0',
    ),
  );
  await expectColour(page, [0, 0, 255]);
  await expectColour(page, [0, 0, 0], [0.05, 0.5]);
  await page.getByRole('button', { name: 'Play' }).click();
  await expectColour(page, [255, 255, 255]);
  await page.getByRole('button', { name: 'Pause' }).click();
  await page.click('#restart');
  await expectColour(page, [0, 0, 255]);

  await type(
    page,
    'RWStructuredBuffer<int> squares; [numthreads(4, 1, 1)] void main(int i : SV_GroupIndex) { squares[i] = -i * i; }',
  );
  await shows(page, '#preview-note', /squares starts with[^]*0, -1, -4, -9, 0/);
});

test("the preview runs a library's first shader, with its push constants", async (t) => {
  const source = `
    struct Pushed { float green; }; [[vk::push_constant]] Pushed pushed;
    [shader("pixel")] float4 first() : SV_Target { return float4(1, pushed.green, 0, 1); }
    [shader("pixel")] float4 second() : SV_Target { return 0; }`;
  const page = await open(t, linkTo(source, '-T lib_6_6'));
  await expectColour(page, [255, 128, 0]);
  const options = { profile: 'ps_6_0', entry: 'first', target: 'spirv' };
  await drop(page, 'a.spv', umber.compile(source.replace('(1,', '(0,'), options).code);
  await expectColour(page, [0, 128, 0]);
});

test('the preview says what it cannot run', async (t) => {
  const page = await open(t, linkTo('float4 main() : SV_Position { return 1; }', '-T vs_6_0'));
  await shows(page, '#preview-note', 'only pixel and compute shaders');
  await page.fill('#flags', '-T ps_6_0');
  await type(page, 'Texture3D fog; float4 main() : SV_Target { return fog.Load(0); }');
  await shows(page, '#preview-note', "nothing to bind to 'fog'");
  await type(page, 'float3 main() : SV_Target { return 1; }');
  await shows(page, '#preview-note', 'takes only a float4');
  await type(page, 'float4 main(out float d : SV_Depth) : SV_Target { return d = 1; }');
  await shows(page, '#preview-note', /cannot run this: .*depth/i);
  await page.click('#tab-dxil');
  await type(page, 'double d; float4 main() : SV_Target { return d * d; }');
  await shows(page, '#preview-note', /no WGSL to run: .*64/);
  await shows(page, '#listing', 'SV_Target');
});

test('without WebGPU it says so, and still compiles', async (t) => {
  const page = await open(t, '', { script: 'delete Navigator.prototype.gpu' });
  await shows(page, '#preview-note', 'offers no WebGPU');
  await shows(page, '#listing', 'var<uniform>');
});

test('problems, completion and hover come as you type', async (t) => {
  const page = await open(t, linkTo(pixelShader('1, 0, 0')));
  await expectColour(page, [255, 0, 0]);
  await type(
    page,
    'static float3 greenish = {0, 1, 0}; // Like grass.\nfloat4 main() : SV_Target { /* 😀 */ return float4(',
  );
  await page.keyboard.type('gree');
  await shows(page, '#problems', /2:52 error: .*'gree'/);
  await shows(page, '.cm-lintRange-error', /^gree$/);
  await shows(page, '#preview-note', 'The last version that compiled');
  await expectColour(page, [255, 0, 0]);
  await page.locator('.cm-tooltip-autocomplete [aria-selected]', { hasText: 'greenish' }).click();
  await page.keyboard.insertText(', 1); }');
  await expectColour(page, [0, 255, 0]);
  assert.equal(await page.textContent('#problems'), '');

  const { x, y, height } = await page.locator('#editor .cm-line').first().boundingBox();
  await page.mouse.click(x + 135, y + height / 2);
  await shows(page, '#hint', /float3 greenish.*Like grass/);
  await page.mouse.move(x + 140, y + height / 2);
  await shows(page, '.hover', 'Like grass.');
});

test('the tabs show and download each output, under the flags', async (t) => {
  const source = pixelShader('tint * K', 'float3 tint;\n');
  const page = await open(t, linkTo(source));
  await page.fill('#flags', '-wrong');
  await shows(page, '#problems', '-wrong');
  await page.fill('#flags', '-T ps_6_2 -spirv -D "K=(1 + 2)"');
  const options = { profile: 'ps_6_2', defines: { K: 3 } };
  for (const [target, name, sign] of [
    ['wgsl', 'test.wgsl', 'struct'],
    ['spirv', 'test.spv', 'OpCapability'],
    ['dxil', 'test.dxil', 'SV_Target'],
  ]) {
    await page.click(`#tab-${target}`);
    await shows(page, '#listing', sign);
    assert.deepEqual(await downloadBy(page, '#download'), [
      name,
      Buffer.from(umber.compile(source, { ...options, target }).code),
    ]);
  }
  await page.click('#tab-reflection');
  await shows(page, '#listing', '"target": "dxil"');
  assert.equal(JSON.parse((await downloadBy(page, '#download'))[1]).resources[0].name, '$Globals');
  assert.deepEqual(await downloadBy(page, '#save'), ['test.hlsl', Buffer.from(source)]);
});

test('a link carries the source and flags, and no edit is lost', async (t) => {
  const page = await open(t, '', { permissions: ['clipboard-read', 'clipboard-write'] });
  await type(page, pixelShader('0, 0, B', '// 青 😀\n'));
  await page.fill('#flags', '-T ps_6_0 -D B=1');
  await page.click('#share');
  await shows(page, '#toast', 'Link copied');
  const link = await page.evaluate('navigator.clipboard.readText()');
  const other = await open(t, new URL(link).hash);
  await shows(other, '#editor', '// 青 😀');
  await expectColour(other, [0, 0, 255]);

  await type(page, '// mine');
  await page.selectOption('#examples', 'julia');
  await shows(page, '#editor', 'MAX_STEPS');
  await page.goBack();
  await shows(page, '#editor', '// mine');
  await type(page, '// newer');
  await page.reload();
  await shows(page, '#editor', '// newer');
  const later = await page.context().newPage();
  await later.goto(address);
  await shows(later, '#editor', '// newer');
});

test('a damaged or huge link is refused', async (t) => {
  for (const hash of [linkTo('a').slice(0, -9), linkTo(7), linkTo(' '.repeat(9 << 20))])
    await shows(await open(t, hash), '#toast', 'it was not opened');
});

test('a dropped .spv is validated, translated and run', async (t) => {
  const page = await open(t, linkTo('// mine'));
  const { code } = umber.compile(pixelShader('1, 1, 0'), { profile: 'ps_6_0', target: 'spirv' });
  await drop(page, 'yellow.spv', code);
  await shows(page, '#binary', /yellow\.spv\s*Valid SPIR-V/);
  await expectColour(page, [255, 255, 0]);
  assert.deepEqual(await downloadBy(page, '#download'), [
    'yellow.wgsl',
    Buffer.from(umber.toWgsl(code).code),
  ]);

  const broken = code.slice(0, -4);
  await page.setInputFiles('#file', {
    name: 'cut.spv',
    mimeType: 'application/octet-stream',
    buffer: Buffer.from(broken),
  });
  await shows(page, '#binary', 'Not valid SPIR-V');
  assert.equal(await page.textContent('#binary-messages'), umber.validate(broken).messages);
  await drop(
    page,
    'a.cso',
    umber.compile(pixelShader('1, 1, 0'), { profile: 'ps_6_0', target: 'dxil' }).code,
  );
  await shows(page, '#binary', 'Valid DXIL');
  await shows(page, '#listing', 'SV_Target');
  await page.click('#back');
  await shows(page, '#editor', '// mine');

  await drop(
    page,
    'wide.hlsl',
    Buffer.from(`\uFEFF${pixelShader('0, 1, 1', '// é\r\n')}`, 'utf16le'),
  );
  await expectColour(page, [0, 255, 255]);
  await drop(page, 'photo.png', [0x89, 0x50, 0, 0x0d, 1]);
  await shows(page, '#toast', 'photo.png was not opened');
});

test('source, messages and names stay text', async (t) => {
  const markup = 'an <img id=injected src=x>';
  const page = await open(
    t,
    linkTo(`float named; // ${markup}\n${pixelShader('named, 0, 0')}#warning ${markup}`),
  );
  await shows(page, '#problems', markup);
  const { x, y, height } = await page.locator('#editor .cm-line').first().boundingBox();
  await page.mouse.click(x + 70, y + height / 2);
  await shows(page, '#hint', markup);
  await page.mouse.move(x + 72, y + height / 2);
  await shows(page, '.hover', markup);
  await page.fill('#flags', `-T "${markup}"`);
  await shows(page, '#listing', markup);
  await drop(page, `${markup}.spv`, []);
  await shows(page, '#binary', markup);
  assert.equal(await page.locator('#injected').count(), 0);
});

test('deep nesting gives a problem, in a worker too', async (t) => {
  const page = await open(t, linkTo('', '-T cs_6_0'));
  const { parentheses, arguments: calls, templates } = nestings(2000);
  for (const source of [parentheses, calls, templates]) {
    await type(page, 'oops');
    await shows(page, '#problems', 'oops');
    await type(page, source);
    await shows(page, '#problems', /\d:\d+ error: .*limit/);
  }
});

test('the keyboard reaches everything, and can leave the editor', async (t) => {
  const page = await open(t);
  await page.getByLabel('dusk').waitFor();
  const reached = [];
  while (reached.at(-1) !== 'Output' && reached.length < 30) {
    if (reached.at(-1) === 'HLSL source') await page.keyboard.press('Escape');
    await page.keyboard.press('Tab');
    reached.push(
      await page.evaluate(
        () =>
          document.activeElement.id ||
          document.activeElement.ariaLabel ||
          document.activeElement.type,
      ),
    );
  }
  assert.equal(
    reached.join(),
    'examples,open,save,share,theme,flags,HLSL source,play,restart,range,tab-wgsl,download,Output',
  );
  await page.focus('#tab-wgsl');
  await page.keyboard.press('ArrowRight');
  await shows(page, '#listing', 'OpCapability');
  await page.keyboard.press('End');
  await shows(page, '#listing', '"target": "spirv"');
});

test('it fits a phone, in light and dark', async (t) => {
  const page = await open(t, '', {
    viewport: { width: 320, height: 640 },
    isMobile: true,
    hasTouch: true,
    colorScheme: 'dark',
  });
  const brightness = async () => (await pictureOf(page.locator('header'))).at(0.01, 0.1)[0];
  assert.equal(await page.evaluate('document.documentElement.scrollWidth'), 320);
  for (const control of await page.locator('button:visible, select, #flags').all()) {
    const { x, width } = await control.boundingBox();
    assert.ok(x >= 0 && x + width <= 320);
  }
  assert.ok((await brightness()) < 50);
  await page.tap('#theme');
  await page.reload();
  await eventually(async () => assert.ok((await brightness()) > 200));
});
