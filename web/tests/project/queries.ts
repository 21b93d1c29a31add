// Only for its types.
import { reflection } from './tone.hlsl?define=A=1&hlsl';

export const names: string[] = reflection.resources.map(({ name }) => name);
