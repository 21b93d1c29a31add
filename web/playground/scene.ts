// One shader, ready to run on the device.
import type { EntryPoint, NumericType, Type } from 'umber';
import { Bindings, type Size } from './bindings.ts';
import { fillConstants, hasSlider, type Inputs } from './constants.ts';
import type { Runnable } from './service.ts';

const SHOWN_WORDS = 32;

/** Copies a compute shader's image to the canvas. */
const COPY_IMAGE = `
@group(0) @binding(0) var image: texture_2d<f32>;
@fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f {
  return textureLoad(image, vec2u(at.xy), 0);
}`;

/** One triangle over the whole canvas. Each input of floats gets (u, v, 0, 1), and any other 0. */
function vertexStageFor(code: string): string {
  // Each must be interpolated as the WGSL says, which reflection does not tell.
  const parameters = /^@fragment\nfn .*\(\n((?: {2}.*\n)*)/m.exec(code)?.[1] ?? '';
  const fields = [...parameters.matchAll(/@location\((\d+)\) (.*?)\S+: (\w+),/g)].map(
    ([, location = '', attributes = '', type = '']) => {
      const count = Number(/^vec(\d)/.exec(type)?.[1] ?? 1);
      const value = /^f|[fh]$/.test(type) ? `vec4f(uv, 0, 1).${'xyzw'.slice(0, count)}` : '';
      return {
        field: `@location(${location}) ${attributes}v${location}: ${type},`,
        value: `${type}(${value}),`,
      };
    },
  );
  return `${code.includes('enable f16;') ? 'enable f16;' : ''}
struct Out { @builtin(position) position: vec4f, ${fields.map(({ field }) => field).join('')} }
@vertex fn main(@builtin(vertex_index) index: u32) -> Out {
  let uv = vec2f(f32(index & 2u), f32((index << 1u) & 2u));
  return Out(vec4f(2 * uv.x - 1, 1 - 2 * uv.y, 0, 1), ${fields.map(({ value }) => value).join('')});
}`;
}

function firstScalarIn(type: Type | undefined): NumericType['scalar'] {
  if (type?.kind === 'array') return firstScalarIn(type.element);
  if (type?.kind === 'struct') return firstScalarIn(type.members[0]?.type);
  return type && 'scalar' in type ? type.scalar : 'uint';
}

interface Stage<Pipeline> {
  pipeline: Pipeline;
  groups: [number, GPUBindGroup][];
}

export class Scene {
  private readonly bindings: Bindings;
  private compute?: Stage<GPUComputePipeline> & { counts: [number, number] };
  private render?: Stage<GPURenderPipeline>;

  private constructor(
    private readonly device: GPUDevice,
    readonly size: Size,
  ) {
    this.bindings = new Bindings(device, size);
  }

  /** What it throws ends the sentence "The preview cannot run this: ...". */
  static async create(
    device: GPUDevice,
    format: GPUTextureFormat,
    size: Size,
    shader: Runnable,
  ): Promise<Scene> {
    const entry = shader.reflection.entry_points.find(
      ({ stage }) => stage === 'pixel' || stage === 'compute',
    );
    if (!entry) throw new Error('it runs only pixel and compute shaders');
    const colour = entry.outputs.find(({ location }) => location === 0)?.type;
    if (colour && !(colour.kind === 'vector' && colour.columns === 4 && colour.scalar === 'float'))
      throw new Error('the canvas takes only a float4 as SV_Target');
    const scene = new Scene(device, size);
    device.pushErrorScope('validation');
    const thrown = await scene
      .prepare(format, shader, entry)
      .catch((error: unknown) => error as Error);
    // The device's first complaint is the cause of any others.
    const failure = (await device.popErrorScope()) ?? thrown;
    if (!failure) return scene;
    scene.destroy();
    throw new Error(failure.message.trim());
  }

  private stageOf<Pipeline extends GPUPipelineBase>(
    pipeline: Pipeline,
    groups: Map<number, GPUBindGroupEntry[]>,
  ): Stage<Pipeline> {
    return {
      pipeline,
      groups: [...groups].map(([index, entries]) => [
        index,
        this.device.createBindGroup({ layout: pipeline.getBindGroupLayout(index), entries }),
      ]),
    };
  }

  private renderPipeline(
    format: GPUTextureFormat,
    code: string,
    entryPoint?: string,
  ): Promise<GPURenderPipeline> {
    const { device } = this;
    return device.createRenderPipelineAsync({
      layout: 'auto',
      vertex: { module: device.createShaderModule({ code: vertexStageFor(code) }) },
      fragment: { module: device.createShaderModule({ code }), entryPoint, targets: [{ format }] },
    });
  }

  private async prepare(
    format: GPUTextureFormat,
    shader: Runnable,
    entry: EntryPoint,
  ): Promise<undefined> {
    const { device, bindings } = this;
    // A dropped module's reflection has the name from before toWgsl, which may have changed it.
    const entryPoint = /^@(?:fragment|compute).*\nfn ([^(]+)/m.exec(shader.code)?.[1];
    bindings.addAll(shader);
    if (entry.stage === 'pixel') {
      const pipeline = await this.renderPipeline(format, shader.code, entryPoint);
      this.render = this.stageOf(pipeline, bindings.groups);
      return;
    }
    const { image } = bindings;
    if (!image && !bindings.results)
      throw new Error('it writes no RWTexture2D of floats, and no buffer');
    const module = device.createShaderModule({ code: shader.code });
    const pipeline = await device.createComputePipelineAsync({
      layout: 'auto',
      compute: { module, entryPoint },
    });
    const [x, y] = entry.thread_count ?? [1, 1];
    const counts: [number, number] = image
      ? [Math.ceil(image.width / x), Math.ceil(image.height / y)]
      : [1, 1];
    this.compute = { ...this.stageOf(pipeline, bindings.groups), counts };
    if (!image) return;
    const groups = new Map([[0, [{ binding: 0, resource: image.createView() }]]]);
    this.render = this.stageOf(await this.renderPipeline(format, COPY_IMAGE), groups);
  }

  /** Otherwise it is a compute shader that only fills a buffer. */
  get draws(): boolean {
    return this.render !== undefined;
  }

  get sliderNames(): string[] {
    const constants = this.bindings.constantBuffers.flatMap((buffer) => buffer.constants);
    return [...new Set(constants.filter(hasSlider).map(({ name }) => name))];
  }

  run(canvas: GPUCanvasContext, inputs: Inputs, sliders: Map<string, number>): void {
    const { device, compute, render } = this;
    for (const { buffer, view, constants } of this.bindings.constantBuffers) {
      fillConstants(view, constants, inputs, sliders);
      device.queue.writeBuffer(buffer, 0, view);
    }
    const encoder = device.createCommandEncoder();
    if (compute) {
      if (!render && this.bindings.results) encoder.clearBuffer(this.bindings.results.buffer);
      const pass = encoder.beginComputePass();
      pass.setPipeline(compute.pipeline);
      for (const [index, group] of compute.groups) pass.setBindGroup(index, group);
      pass.dispatchWorkgroups(...compute.counts);
      pass.end();
    }
    const view = canvas.getCurrentTexture().createView();
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }],
    });
    if (render) {
      pass.setPipeline(render.pipeline);
      for (const [index, group] of render.groups) pass.setBindGroup(index, group);
      pass.draw(3);
    }
    pass.end();
    device.queue.submit([encoder.finish()]);
  }

  /** The start of the buffer that it fills, as text. */
  async readResults(): Promise<string> {
    const { device } = this;
    if (!this.bindings.results) return '';
    const { buffer, resource } = this.bindings.results;
    const size = Math.min(buffer.size, 4 * SHOWN_WORDS);
    const copy = device.createBuffer({
      size,
      usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST,
    });
    const encoder = device.createCommandEncoder();
    encoder.copyBufferToBuffer(buffer, 0, copy, 0, size);
    device.queue.submit([encoder.finish()]);
    await copy.mapAsync(GPUMapMode.READ);
    const scalar = firstScalarIn(resource.type);
    const Words = { float: Float32Array, int: Int32Array, uint: Uint32Array, bool: Uint32Array }[
      scalar
    ];
    const values = [...new Words(copy.getMappedRange())].map((value) =>
      scalar === 'float' ? Number(value.toPrecision(7)) : value,
    );
    copy.destroy();
    return `After one group has run, ${resource.name} starts with these, read as ${scalar}:\n\n${values.join(', ')}`;
  }

  destroy(): void {
    this.bindings.destroy();
  }
}
