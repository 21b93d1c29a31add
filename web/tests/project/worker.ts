// A user's worker: it imports one shader, and compiles another.
import { load } from 'umber';
import { code } from './triangle.hlsl';

void load().then((umber) => {
  const result = umber.compile('[numthreads(4, 2, 1)] void main() {}', { profile: 'cs_6_0' });
  postMessage(code + (result.ok ? result.code : result.messages));
});
