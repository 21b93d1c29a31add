// Small helpers for the page. Text only ever goes in as text.

export function byId<Kind extends HTMLElement>(id: string, kind: new () => Kind): Kind {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page lacks #${id}`);
  return element;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

const TOAST_MILLISECONDS = 5000;
let toastTimer = 0;

export function toast(text: string): void {
  const element = byId('toast', HTMLElement);
  element.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => (element.textContent = ''), TOAST_MILLISECONDS);
}

export function download(name: string, contents: BlobPart): void {
  const link = make('a');
  link.href = URL.createObjectURL(new Blob([contents], { type: 'application/octet-stream' }));
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}

/** Gives a function that runs `work`, or if that is running, runs it once more afterwards. */
export function coalesced(work: () => Promise<void>): () => void {
  let isRunning = false;
  let isWanted = false;
  const drain = async (): Promise<void> => {
    for (isRunning = true; isWanted;) {
      isWanted = false;
      await work().catch(reportError);
    }
    isRunning = false;
  };
  return () => {
    isWanted = true;
    if (!isRunning) void drain();
  };
}
