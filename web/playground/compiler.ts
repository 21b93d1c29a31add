// The page's end of the worker.
import type { Service } from './service.ts';

export interface Question {
  id: number;
  method: keyof Service;
  values: unknown[];
}

export interface Answer {
  id: number;
  value?: unknown;
  error?: string;
}

const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
const waiting = new Map<number, (answer: Answer) => void>();
let nextId = 0;
let failure: string | undefined;

worker.addEventListener('message', ({ data }: MessageEvent<Answer>) => {
  waiting.get(data.id)?.(data);
  waiting.delete(data.id);
});

worker.addEventListener('error', () => {
  failure = "the worker's script could not be loaded";
  for (const [id, settle] of waiting) settle({ id, error: failure });
});

export async function ask<Method extends keyof Service>(
  method: Method,
  ...values: Parameters<Service[Method]>
): Promise<ReturnType<Service[Method]>> {
  if (failure) throw new Error(failure);
  const id = nextId++;
  worker.postMessage({ id, method, values } satisfies Question);
  const answer = await new Promise<Answer>((resolve) => waiting.set(id, resolve));
  if (answer.error !== undefined) throw new Error(answer.error);
  return answer.value as ReturnType<Service[Method]>;
}
