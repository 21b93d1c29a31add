// Chromium, with WebGPU on SwiftShader, and what the tests ask of a picture.
import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from 'playwright-core';
import { PNG } from 'pngjs';

export function launch() {
  const find = () => execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? find(),
    args: [
      '--enable-unsafe-webgpu',
      '--enable-features=Vulkan',
      '--use-webgpu-adapter=swiftshader',
      '--use-vulkan=swiftshader',
      '--use-angle=swiftshader',
      '--disable-quic',
    ],
  });
}

/** What the screen shows of an element. */
export async function pictureOf(locator) {
  const { width, height, data } = PNG.sync.read(await locator.screenshot());
  const offsetOf = (x, y) => 4 * (Math.floor(y * height) * width + Math.floor(x * width));
  return {
    /** The place is from 0 to 1. */
    at: (x, y) => [...data.subarray(offsetOf(x, y), offsetOf(x, y) + 3)],
    colourCount: new Set(new Uint32Array(Uint8Array.from(data).buffer)).size,
  };
}

/** Tries until the check passes. The limit is for a busy machine: no test times anything. */
export async function eventually(check) {
  for (const deadline = Date.now() + 60_000; ; await sleep(50)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}
