// Makes something for each resource that a shader declares.
import type { Resource, Type } from 'umber';
import { constantsIn, type Constant } from './constants.ts';
import { makePicture } from './picture.ts';
import type { Runnable } from './service.ts';

export interface Size {
  width: number;
  height: number;
}

export interface ConstantBuffer {
  buffer: GPUBuffer;
  view: DataView<ArrayBuffer>;
  constants: Constant[];
}

const MAX_BUFFER_SIZE = 128 << 20; // WebGPU's default limit for a binding

// The WGSL says what to bind: a dropped module's reflection lacks what toWgsl has moved or added.
const declaration = /^@group\((\d+)\) @binding\((\d+)\) var(?:<(\w+)[^>]*>)? (\S+): (.*);$/gm;

const roundUp = (size: number): number => Math.ceil(Math.max(size, 1) / 16) * 16;

/** An unsized array gets an element for each pixel. */
function sizeOf(type: Type | undefined, pixelCount: number): number {
  const last = type?.kind === 'struct' ? type.members.at(-1) : undefined;
  if (last) return last.offset + sizeOf(last.type, pixelCount);
  if (type?.kind === 'array' && type.count === 0)
    return pixelCount * (type.stride ?? type.element.size);
  return type?.size ?? 4 * pixelCount;
}

export class Bindings {
  readonly groups = new Map<number, GPUBindGroupEntry[]>();
  readonly constantBuffers: ConstantBuffer[] = [];
  /** The first storage texture of floats that is written. */
  image?: GPUTexture;
  /** The first buffer that is written. */
  results?: { buffer: GPUBuffer; resource: Resource };
  private readonly owned: (GPUBuffer | GPUTexture)[] = [];
  private picture?: GPUTexture;

  constructor(
    private readonly device: GPUDevice,
    private readonly size: Size,
  ) {}

  addAll({ code, reflection }: Runnable): void {
    const buffers = reflection.resources.filter(({ kind }) => /_buffer|push_constants/.test(kind));
    for (const [, group, binding, space, name = '', type = ''] of code.matchAll(declaration)) {
      const [set, number] = [Number(group), Number(binding)];
      const resource =
        buffers.find((found) => found.name === name) ??
        buffers.find((found) => found.set === set && found.binding === number);
      const made = space
        ? { buffer: this.makeBuffer(space, resource) }
        : this.makeHandle(name, type);
      this.groups.set(set, [...(this.groups.get(set) ?? []), { binding: number, resource: made }]);
    }
  }

  private own<Made extends GPUBuffer | GPUTexture>(made: Made): Made {
    this.owned.push(made);
    return made;
  }

  private makeBuffer(space: string, resource: Resource | undefined): GPUBuffer {
    const { UNIFORM, STORAGE, COPY_SRC, COPY_DST } = GPUBufferUsage;
    const size = Math.min(
      roundUp(sizeOf(resource?.type, this.size.width * this.size.height)),
      MAX_BUFFER_SIZE,
    );
    const usage = space === 'uniform' ? UNIFORM | COPY_DST : STORAGE | COPY_SRC | COPY_DST;
    const buffer = this.own(this.device.createBuffer({ size, usage }));
    if (resource && space === 'uniform') {
      const view = new DataView(new ArrayBuffer(size));
      this.constantBuffers.push({ buffer, view, constants: constantsIn(resource.type) });
    } else if (resource?.is_writable) {
      this.results ??= { buffer, resource };
    }
    return buffer;
  }

  private makeHandle(name: string, type: string): GPUBindingResource {
    if (type === 'sampler') {
      const [filter, mode] = ['linear', 'mirror-repeat'] as const;
      return this.device.createSampler({
        minFilter: filter,
        magFilter: filter,
        addressModeU: mode,
        addressModeV: mode,
      });
    }
    if (type === 'texture_2d<f32>')
      return (this.picture ??= this.own(makePicture(this.device))).createView();
    const [, format, access] = /^texture_storage_2d<(\w+), (\w+)>$/.exec(type) ?? [];
    if (!format) throw new Error(`it has nothing to bind to '${name}', a ${type}`);
    const usage = GPUTextureUsage.STORAGE_BINDING | GPUTextureUsage.TEXTURE_BINDING;
    const texture = this.own(
      this.device.createTexture({ size: this.size, format: format as GPUTextureFormat, usage }),
    );
    if (access !== 'read' && !format.endsWith('int')) this.image ??= texture;
    return texture.createView();
  }

  destroy(): void {
    for (const made of this.owned) made.destroy();
  }
}
