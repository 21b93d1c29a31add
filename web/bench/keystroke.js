// Times a keystroke in the playground, from its event to the frame that shows the new output:
// node bench/keystroke.js
import { join } from 'node:path';
import { preview } from 'vite';
import { launch } from '../tests/browser.js';
import { web } from '../tests/common.js';

const KEYSTROKES = 10; // in each example
const PAUSE_MILLISECONDS = 300;

const server = await preview({
  root: join(web, 'playground'),
  preview: { host: '127.0.0.1', port: 0 },
});
const browser = await launch();

/** Runs in the page. The time beside the tabs is written with each output. */
function watchKeystroke() {
  window.watched = new Promise((resolve) => {
    let start;
    addEventListener('keydown', (event) => (start = event.timeStamp), {
      once: true,
      capture: true,
    });
    new MutationObserver((_, observer) => {
      observer.disconnect();
      const inPage = performance.now() - start;
      requestAnimationFrame(() => resolve([inPage, performance.now() - start]));
    }).observe(document.querySelector('#timing'), { childList: true });
  });
}

function summary(times) {
  const at = (share) =>
    times.toSorted((a, b) => a - b)[Math.ceil(share * times.length) - 1].toFixed(0);
  return `median ${at(0.5)} ms, 95% within ${at(0.95)}`;
}

// The preview is paused, and so draws once for each keystroke.
const page = await browser.newPage({ reducedMotion: 'reduce' });
await page.goto(server.resolvedUrls.local[0]);
const names = await page
  .locator('#examples option:enabled')
  .evaluateAll((all) => all.map(({ value }) => value));
for (const tab of ['wgsl', 'spirv', 'dxil']) {
  await page.click(`#tab-${tab}`);
  const times = [];
  for (const name of names) {
    await page.selectOption('#examples', name);
    await page.focus('#editor .cm-content');
    // Each example ends with an alpha of 1. More digits after a point keep the code changing.
    await page.keyboard.press('Control+End');
    for (let i = 0; i < ');\n}\n'.length; i++) await page.keyboard.press('ArrowLeft');
    await page.keyboard.type('.');
    for (let i = 0; i < KEYSTROKES; i++) {
      await page.waitForTimeout(PAUSE_MILLISECONDS);
      await page.evaluate(watchKeystroke);
      await page.keyboard.press(i % 2 ? 'Backspace' : String(1 + i));
      times.push(await page.evaluate('watched'));
    }
    if (await page.textContent('#problems')) throw new Error(`the edit broke ${name}`);
  }
  const [inPage, inFrame] = [0, 1].map((column) => summary(times.map((row) => row[column])));
  console.log(`${tab}: to the page, ${inPage}; to the next frame, ${inFrame}`);
}
await browser.close();
await server.close();
