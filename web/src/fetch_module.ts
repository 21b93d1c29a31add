// `#read-module` in browsers and workers.

// Not compileStreaming, which refuses a server that does not know the file's type.
export async function readModule(url: string | URL): Promise<BufferSource> {
  const response = await fetch(url);
  if (!response.ok)
    throw new Error(`umber: cannot fetch ${String(url)}: status ${response.status}`);
  // A server of single-page applications answers any unknown path with its page.
  if (response.headers.get('content-type')?.startsWith('text/html'))
    throw new Error(`umber: ${String(url)} is a page; give load() the URL of umber.wasm`);
  return response.arrayBuffer();
}
