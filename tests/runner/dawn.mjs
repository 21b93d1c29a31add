// Runs WGSL on Dawn: node dawn.mjs DAWN_INDEX_JS < PLAN
// wgsl_target.py writes the plan. The last line printed lists, in hexadecimal, each resource after
// the run and then the render target. Any validation error ends the program with status 1.

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

/**
 * @typedef {{kind: string, group: number, binding: number, data: string, details: string[],
 *            shape: string, format: string, size: number[], levels: number}} Resource
 * @typedef {{bound: GPUBindingResource, read: () => Promise<Buffer>}} Made
 */

const ROW_ALIGNMENT = 256;
const TEXEL_BYTES = { rg32float: 8, rgba32float: 16 };
const ATTRIBUTE_BYTES = { float32x2: 8, float32x4: 16 };

const plan = JSON.parse(readFileSync(0, "utf8"));
const { create, globals } = await import(pathToFileURL(process.argv[2]).href);
Object.assign(globalThis, globals);
// Dawn stops when this is collected. Its experimental features stay off, as in a browser.
globalThis.gpu = create(["backend=vulkan"]);
const adapter = await globalThis.gpu.requestAdapter();
const requiredLimits = {};
for (const name in adapter.limits) requiredLimits[name] = adapter.limits[name];
const device = await adapter.requestDevice({
  requiredFeatures: [...adapter.features],
  requiredLimits,
});
const COPIES = GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;

/** @type {(value: number, multiple: number) => number} */
const roundUp = (value, multiple) => Math.ceil(value / multiple) * multiple;

/** @type {(record: (encoder: GPUCommandEncoder) => void) => void} */
function submit(record) {
  const encoder = device.createCommandEncoder();
  record(encoder);
  device.queue.submit([encoder.finish()]);
}

/** @type {(size: number, copy: (encoder: GPUCommandEncoder, to: GPUBuffer) => void) => Promise<Buffer>} */
async function readBack(size, copy) {
  const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
  const staging = device.createBuffer({ size, usage });
  submit((encoder) => copy(encoder, staging));
  await staging.mapAsync(GPUMapMode.READ);
  return Buffer.from(staging.getMappedRange().slice(0));
}

/** @type {(data: string, usage: number, multiple: number) => GPUBuffer} */
function makeBuffer(data, usage, multiple) {
  const bytes = Buffer.from(data, "hex");
  const size = roundUp(bytes.length, multiple);
  const buffer = device.createBuffer({ size, usage: usage | COPIES });
  device.queue.writeBuffer(buffer, 0, Buffer.concat([bytes], size));
  return buffer;
}

/** The first level, with no padding. @type {(texture: GPUTexture) => Promise<Buffer>} */
async function readTexture(texture) {
  const { width, height, depthOrArrayLayers: depth } = texture;
  const used = width * (TEXEL_BYTES[texture.format] ?? 4);
  const bytesPerRow = roundUp(used, ROW_ALIGNMENT);
  const padded = await readBack(bytesPerRow * height * depth, (encoder, buffer) =>
    encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow, rowsPerImage: height },
                                [width, height, depth]));
  return Buffer.concat(Array.from({ length: height * depth }, (_, row) =>
    padded.subarray(row * bytesPerRow, row * bytesPerRow + used)));
}

/** Only a draw can fill a depth texture. @type {(texture: GPUTexture, data: string) => void} */
function paintDepth(texture, data) {
  const module = device.createShaderModule({ code: `
    @group(0) @binding(0) var<storage> depths: array<f32>;
    @vertex fn cover(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
      return vec4f(array(vec2f(-1, -1), vec2f(3, -1), vec2f(-1, 3))[i], 0, 1);
    }
    @fragment fn paint(@builtin(position) at: vec4f) -> @builtin(frag_depth) f32 {
      return depths[u32(at.y) * ${texture.width} + u32(at.x)];
    }` });
  const pipeline = device.createRenderPipeline({
    layout: "auto", vertex: { module }, fragment: { module, targets: [] },
    depthStencil: { format: texture.format, depthWriteEnabled: true, depthCompare: "always" },
  });
  const resource = { buffer: makeBuffer(data, GPUBufferUsage.STORAGE, 4) };
  submit((encoder) => {
    const pass = encoder.beginRenderPass({ colorAttachments: [], depthStencilAttachment: {
      view: texture.createView(), depthLoadOp: "load", depthStoreOp: "store" } });
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({
      layout: pipeline.getBindGroupLayout(0), entries: [{ binding: 0, resource }] }));
    pass.draw(3);
    pass.end();
  });
}

/** @type {(resource: Resource, isStorage: boolean) => Made} */
function makeTexture({ shape, format, size, levels, data }, isStorage) {
  const isDepth = format.startsWith("depth");
  const usage = GPUTextureUsage.COPY_SRC |
    (isStorage ? GPUTextureUsage.STORAGE_BINDING : GPUTextureUsage.TEXTURE_BINDING) |
    (isDepth ? GPUTextureUsage.RENDER_ATTACHMENT : GPUTextureUsage.COPY_DST);
  const dimension = shape === "1d" || shape === "3d" ? shape : "2d";
  const texture = device.createTexture({ format, size, dimension, mipLevelCount: levels, usage });
  let offset = 0;
  for (let mipLevel = 0; mipLevel < levels && !isDepth; mipLevel++) {
    const extent = size.map((side, axis) =>
      axis < 2 || shape === "3d" ? Math.max(1, side >> mipLevel) : side);
    const bytesPerRow = extent[0] * (TEXEL_BYTES[format] ?? 4);
    device.queue.writeTexture({ texture, mipLevel }, Buffer.from(data, "hex"),
                              { offset, bytesPerRow, rowsPerImage: extent[1] }, extent);
    offset += bytesPerRow * extent[1] * extent[2];
  }
  if (isDepth) paintDepth(texture, data);
  return { bound: texture.createView({ dimension: shape }), read: () => readTexture(texture) };
}

/** @type {(resource: Resource, declaration: string) => Made} */
function makeResource(resource, declaration) {
  if (resource.kind === "texture")
    return makeTexture(resource, declaration.includes("texture_storage"));
  if (resource.kind === "sampler") {
    const [filter, address, compare] = resource.details;
    const mode = address === "clamp" ? "clamp-to-edge" : "repeat";
    const bound = device.createSampler({
      minFilter: filter, magFilter: filter, mipmapFilter: filter, compare,
      addressModeU: mode, addressModeV: mode, addressModeW: mode });
    return { bound, read: async () => Buffer.alloc(0) };
  }
  const buffer = declaration.includes("<uniform>")
    ? makeBuffer(resource.data, GPUBufferUsage.UNIFORM, ROW_ALIGNMENT)
    : makeBuffer(resource.data, GPUBufferUsage.STORAGE, 4);
  const read = () => readBack(buffer.size, (encoder, staging) =>
    encoder.copyBufferToBuffer(buffer, 0, staging, 0, buffer.size));
  return { bound: { buffer }, read };
}

/** @type {(attribute: string) => GPUProgrammableStage | undefined} */
function stageWith(attribute) {
  const shader = plan.shaders.find(({ code }) => code.includes(attribute));
  return shader && {
    module: device.createShaderModule({ code: shader.code }), constants: shader.constants };
}

/** @type {(topology: string) => GPURenderPipeline} */
function makeRenderPipeline(topology) {
  const buffers = plan.attributes.map(({ format }, shaderLocation) => ({
    arrayStride: ATTRIBUTE_BYTES[format] ?? 4,
    attributes: [{ format, offset: 0, shaderLocation }] }));
  return device.createRenderPipeline({
    layout: "auto", primitive: { topology: topology.replace(/s$/, "-list") },
    vertex: { ...stageWith("@vertex"), buffers },
    fragment: { ...stageWith("@fragment"), targets: [{ format: "rgba32float" }] } });
}

device.pushErrorScope("validation");
const code = plan.shaders.map((shader) => shader.code).join("");
/** @type {(resource: Resource) => string} */
const declarationOf = ({ group, binding }) =>
  code.match(`@group\\(${group}\\) @binding\\(${binding}\\).*`)?.[0] ?? "";
const made = plan.resources.map((resource) => makeResource(resource, declarationOf(resource)));
const target = device.createTexture({
  format: "rgba32float", size: [plan.targetSize, plan.targetSize],
  usage: GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC });

const [action, ...words] = plan.action;
const draws = action === "draw";
const pipeline = draws ? makeRenderPipeline(words[0])
  : device.createComputePipeline({ layout: "auto", compute: stageWith("@compute") });
const groups = [];
plan.resources.forEach((resource, index) => {
  if (declarationOf(resource))
    (groups[resource.group] ??= []).push({ binding: resource.binding, resource: made[index].bound });
});
submit((encoder) => {
  const colorAttachments = [{ view: target.createView(), loadOp: "clear", storeOp: "store" }];
  const pass = draws ? encoder.beginRenderPass({ colorAttachments }) : encoder.beginComputePass();
  pass.setPipeline(pipeline);
  groups.forEach((entries, group) => pass.setBindGroup(group,
    device.createBindGroup({ layout: pipeline.getBindGroupLayout(group), entries })));
  if (code.includes("var<immediate>"))
    pass.setImmediates(0, new Uint8Array(Buffer.concat(
      [Buffer.from(plan.push, "hex")], device.limits.maxImmediateSize)));
  plan.attributes.forEach(({ data }, slot) =>
    pass.setVertexBuffer(slot, makeBuffer(data, GPUBufferUsage.VERTEX, 4)));
  if (draws) pass.draw(...words.slice(1).map(Number));
  else pass.dispatchWorkgroups(...words.map(Number));
  pass.end();
});

const error = await device.popErrorScope();
if (error) {
  console.error(`${error.message}\n${code}`);
  process.exit(1);
}
const contents = await Promise.all([...made.map(({ read }) => read()), readTexture(target)]);
process.stdout.write(`\n${JSON.stringify(contents.map((bytes) => bytes.toString("hex")))}\n`,
                     () => process.exit(0));
