// Where the user's work is kept: in the tab's history, in the browser's storage, and in links.
// A link holds it after the `#`, which a browser sends to no server.
import { store, stored, type StorageName } from './storage.ts';

export interface Draft {
  /** For downloads, with no ending. */
  name: string;
  source: string;
  flags: string;
}

const STORAGE_KEY = 'umber.draft';
const LINK_PREFIX = '#shader=';
/** A short link could expand to gigabytes. */
export const MAX_SOURCE_SIZE = 8 << 20;

function asDraft(value: unknown): Draft | undefined {
  const { name, source, flags } = (value ?? {}) as Partial<Record<string, unknown>>;
  const isWhole =
    typeof name === 'string' && typeof source === 'string' && typeof flags === 'string';
  return isWhole ? { name, source, flags } : undefined;
}

export async function linkTo(draft: Draft): Promise<string> {
  const packed = new Blob([JSON.stringify(draft)])
    .stream()
    .pipeThrough(new CompressionStream('deflate'));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const text = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  const safe = text.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
  return new URL(LINK_PREFIX + safe, location.href).href;
}

/** Throws if the address has a link that is damaged or too large. */
export async function draftInLink(): Promise<Draft | undefined> {
  if (!location.hash.startsWith(LINK_PREFIX)) return undefined;
  const text = location.hash.slice(LINK_PREFIX.length).replaceAll('-', '+').replaceAll('_', '/');
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  let size = 0;
  const bounded = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, out) {
      if ((size += chunk.length) > MAX_SOURCE_SIZE) throw new Error('the link is too large');
      out.enqueue(chunk);
    },
  });
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate'));
  const draft = asDraft(await new Response(stream.pipeThrough(bounded)).json());
  if (!draft) throw new Error('the link holds no shader');
  return draft;
}

// Each entry in the history has a key, under which the tab keeps its draft. The draft itself is not
// put there, because a browser limits how often the history may change.

const draftsOfThisPage = new Map<unknown, Draft>();
const addressWithoutLink = (): string => location.pathname + location.search;
const newKey = (): string => `${STORAGE_KEY}.${Math.random()}`;

function readDraft(storage: StorageName, key: string): Draft | undefined {
  try {
    return asDraft(JSON.parse(stored(storage, key) ?? 'null'));
  } catch {
    return undefined;
  }
}

export function draftInHistory(): Draft | undefined {
  return draftsOfThisPage.get(history.state) ?? readDraft('sessionStorage', String(history.state));
}

/** The last to have been edited, in any tab. */
export function latestDraft(): Draft | undefined {
  return readDraft('localStorage', STORAGE_KEY);
}

/** Returns false if it will not outlast the page. */
export function noteInHistory(draft: Draft): boolean {
  if (typeof history.state !== 'string') history.replaceState(newKey(), '');
  draftsOfThisPage.set(history.state, draft);
  return store('sessionStorage', String(history.state), JSON.stringify(draft));
}

/** Makes a new entry in the history, so that Back returns to what was there. */
export function beginDraft(draft: Draft): void {
  history.pushState(newKey(), '', addressWithoutLink());
  noteInHistory(draft);
}

/** After an edit, which makes any link in the address out of date. Returns as noteInHistory. */
export function keepDraft(draft: Draft): boolean {
  if (location.hash) history.replaceState(history.state, '', addressWithoutLink());
  store('localStorage', STORAGE_KEY, JSON.stringify(draft));
  return noteInHistory(draft);
}
