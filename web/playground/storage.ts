// The browser's storage, which may be forbidden or full.

export type StorageName = 'localStorage' | 'sessionStorage';

/** Returns whether it could. */
export function store(storage: StorageName, key: string, value: string): boolean {
  try {
    window[storage].setItem(key, value);
    return true;
  } catch {
    return false;
  }
}

export function stored(storage: StorageName, key: string): string | undefined {
  try {
    return window[storage].getItem(key) ?? undefined;
  } catch {
    return undefined;
  }
}
