// The package's entry point.
import { readModule } from '#read-module';
import { Machine } from './machine.js';
import { Umber } from './umber.js';

export type * from './analysis.js';
export type * from './reflection.js';
export type * from './types.js';
export type { Umber };

/**
 * Makes a compiler. By default it finds umber.wasm beside this file; otherwise give that file's URL,
 * its bytes, or a module that has been compiled.
 */
export async function load(
  wasm?: string | URL | BufferSource | WebAssembly.Module,
): Promise<Umber> {
  const from = wasm ?? new URL('./umber.wasm', import.meta.url);
  const given = typeof from === 'string' || from instanceof URL ? await readModule(from) : from;
  const isBytes = given instanceof ArrayBuffer || ArrayBuffer.isView(given);
  const module = isBytes ? await WebAssembly.compile(given as BufferSource) : given;
  return new Umber(module, await Machine.create(module));
}
