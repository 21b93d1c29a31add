// `#read-module` in browsers and workers.

// Not compileStreaming, which refuses a server that does not know the file's type.
export async function readModule(url: string | URL): Promise<BufferSource> {
  const response = await fetch(url);
  if (!response.ok)
    throw new Error(`umber: cannot fetch ${String(url)}: status ${response.status}`);
  return response.arrayBuffer();
}
