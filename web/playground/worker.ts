// The compiler has a thread of its own, so that a slow shader never stops the typing.
import { load } from 'umber';
import type { Answer, Question } from './compiler.ts';
import { Service } from './service.ts';

const loading = load().then((umber) => new Service(umber));

async function answer({ id, method, values }: Question): Promise<Answer> {
  try {
    const service = await loading;
    return {
      id,
      value: (service[method] as (...values: unknown[]) => unknown).apply(service, values),
    };
  } catch (error) {
    return { id, error: String(error) };
  }
}

addEventListener('message', ({ data }: MessageEvent<Question>) => {
  void answer(data).then((reply) => {
    postMessage(reply);
  });
});
