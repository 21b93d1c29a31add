// `#read-module` in Node.
import { readFile } from 'node:fs/promises';
import { readModule as fetchModule } from './fetch_module.js';

/** A string that is no URL is a path. */
export function readModule(from: string | URL): Promise<BufferSource> {
  const url = /^(file|https?|data):/.test(String(from)) ? new URL(from) : undefined;
  return url && url.protocol !== 'file:' ? fetchModule(url) : readFile(url ?? from);
}
