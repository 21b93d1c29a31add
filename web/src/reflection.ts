// The JSON of `umber reflect`, which docs/reflection.md describes.

export interface Reflection {
  target: 'spirv' | 'dxil' | 'wgsl';
  entry_points: EntryPoint[];
  resources: Resource[];
  specialisation_constants: SpecialisationConstant[];
}

export interface EntryPoint {
  name: string;
  /** As in `[shader("...")]`. */
  stage: string;
  thread_count?: [number, number, number];
  inputs: Varying[];
  outputs: Varying[];
}

export interface Varying {
  name: string;
  semantic?: string;
  semantic_index?: number;
  builtin?: string;
  location?: number;
  component?: number;
  type: Type;
}

export interface Resource {
  name: string;
  kind:
    | 'constant_buffer'
    | 'storage_buffer'
    | 'texel_buffer'
    | 'texture'
    | 'sampler'
    | 'combined_texture'
    | 'input_attachment'
    | 'acceleration_structure'
    | 'push_constants'
    | 'shader_record';
  /** WGSL's group, or DXIL's space. */
  set?: number;
  binding?: number;
  register_class?: 'b' | 's' | 't' | 'u';
  /** Of descriptors; 0 for an unsized array. */
  count: number;
  is_writable: boolean;
  is_used: boolean;
  dimension?: '1d' | '2d' | '3d' | 'cube';
  is_arrayed?: boolean;
  is_multisampled?: boolean;
  attachment_index?: number;
  /** Of a storage texture in WGSL, such as `rgba8unorm`. */
  format?: string;
  type?: Type;
}

export interface SpecialisationConstant {
  name: string;
  id: number;
  /** Null for an infinity or a NaN. */
  default: number | boolean | null;
  type: Type;
}

/** Its `size` is in bytes, without any padding after it. */
export type Type =
  NumericType | ArrayType | StructType | { kind: 'pointer' | 'other'; size: number };

export interface NumericType {
  kind: 'scalar' | 'vector' | 'matrix';
  size: number;
  scalar: 'bool' | 'int' | 'uint' | 'float';
  bits: number;
  rows: number;
  columns: number;
  stride?: number;
  is_row_major?: boolean;
  is_bool?: true;
  is_minimum_precision?: true;
}

export interface ArrayType {
  kind: 'array';
  size: number;
  /** 0 if unsized. */
  count: number;
  stride?: number;
  element: Type;
}

export interface StructType {
  kind: 'struct';
  size: number;
  name: string;
  full_name?: string;
  members: Member[];
}

export interface Member {
  name: string;
  full_name?: string;
  offset: number;
  is_used: boolean;
  type: Type;
  bit_fields?: { name: string; first_bit: number; bit_count: number }[];
}
