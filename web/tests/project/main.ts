// A user's page: it draws with imported shaders, and has a worker compile one more.
import triangle from './triangle.hlsl';
import tone from './tone.hlsl';

const device = await (await navigator.gpu.requestAdapter())?.requestDevice();
const context = document.querySelector('canvas')?.getContext('webgpu');
const format = navigator.gpu.getPreferredCanvasFormat();

function draw(shader: typeof tone): void {
  if (!device || !context) throw new Error('no WebGPU');
  context.configure({ device, format });
  const pipeline = device.createRenderPipeline({
    layout: 'auto',
    vertex: { module: device.createShaderModule(triangle) },
    fragment: {
      module: device.createShaderModule(shader),
      entryPoint: shader.reflection.entry_points[0]?.name,
      targets: [{ format }],
    },
  });
  const encoder = device.createCommandEncoder();
  const view = context.getCurrentTexture().createView();
  const pass = encoder.beginRenderPass({
    colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }],
  });
  pass.setPipeline(pipeline);
  pass.draw(3);
  pass.end();
  device.queue.submit([encoder.finish()]);
}

draw(tone);
import.meta.hot?.accept('./tone.hlsl', (module) => {
  if (module) draw(module.default as typeof tone);
});

new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }).onmessage = ({ data }) => {
  document.querySelector('output')?.append(String(data));
};
