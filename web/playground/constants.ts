// Fills a shader's constant buffers, by the names and offsets in its reflection.
import type { NumericType, Type } from 'umber';

/** A member with one of these names, in any case, gets its value. */
export interface Inputs {
  /** In seconds. */
  time: number[];
  frame: number[];
  /** In pixels, from the top left. */
  resolution: number[];
  mouse: number[];
}

export interface Constant {
  name: string;
  offset: number;
  type: NumericType;
}

export const SLIDER_DEFAULT = 0.5;
const inputNames: string[] = ['time', 'frame', 'resolution', 'mouse'] satisfies (keyof Inputs)[];
const WORD = 4;

/** Those of 32 bits, outside arrays. All else stays zero. */
export function constantsIn(type: Type | undefined, name = '', offset = 0): Constant[] {
  if (type?.kind === 'struct')
    return type.members.flatMap((member) =>
      constantsIn(member.type, member.name, offset + member.offset),
    );
  return type && 'bits' in type && type.bits === 32 ? [{ name, offset, type }] : [];
}

export function hasSlider({ name, type }: Constant): boolean {
  return (
    type.kind === 'scalar' && type.scalar === 'float' && !inputNames.includes(name.toLowerCase())
  );
}

function valuesOf(constant: Constant, inputs: Inputs, sliders: Map<string, number>): number[] {
  const name = constant.name.toLowerCase();
  if (inputNames.includes(name)) return inputs[name as keyof Inputs];
  return hasSlider(constant) ? [sliders.get(constant.name) ?? SLIDER_DEFAULT] : [];
}

export function fillConstants(
  view: DataView,
  constants: Constant[],
  inputs: Inputs,
  sliders: Map<string, number>,
): void {
  for (const constant of constants) {
    const { offset, type } = constant;
    const put = (at: number, value: number): void => {
      if (type.scalar === 'float') view.setFloat32(offset + at, value, true);
      else view.setInt32(offset + at, value, true);
    };
    if (type.kind === 'matrix') {
      // The identity is the same by rows and by columns.
      for (let i = 0; i < Math.min(type.rows, type.columns); i++)
        put(i * ((type.stride ?? 0) + WORD), 1);
    } else {
      valuesOf(constant, inputs, sliders)
        .slice(0, type.columns)
        .forEach((value, i) => {
          put(i * WORD, value);
        });
    }
  }
}
