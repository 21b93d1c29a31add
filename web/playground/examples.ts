// The menu of examples. Their sources are in examples/.
import type { Draft } from './drafts.ts';

const sources = import.meta.glob<string>('./examples/*.hlsl', {
  query: '?raw',
  import: 'default',
  eager: true,
});

function example(name: string, title: string, flags: string): Draft & { title: string } {
  return { name, title, flags, source: sources[`./examples/${name}.hlsl`] ?? '' };
}

export const examples = [
  example('dunes', 'Dunes: a pixel shader', '-T ps_6_0 -E main'),
  example('marching', 'Ray marching: loops and lighting', '-T ps_6_0 -E main'),
  example('ripples', 'Ripples: a texture and a sampler', '-T ps_6_0 -E main'),
  example('cells', 'Cells: templates and permutations', '-T ps_6_0 -E main -D METRIC=Round'),
  example('julia', 'Julia set: a compute shader', '-T cs_6_0 -E main'),
  example('life', 'Life: a buffer that lasts', '-T cs_6_0 -E main'),
  example('mosaic', 'Mosaic: group-shared memory', '-T cs_6_0 -E main'),
] as const;
