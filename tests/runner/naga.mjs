// Has naga, the WGSL compiler of Firefox, check the modules on standard input, which is a JSON list:
//   deno run --unstable-webgpu naga.mjs

const adapter = await navigator.gpu.requestAdapter();
const device = await adapter.requestDevice({ requiredFeatures: [...adapter.features] });
for (const code of await new Response(Deno.stdin.readable).json()) {
  device.pushErrorScope("validation");
  device.createShaderModule({ code });
  const error = await device.popErrorScope();
  if (error) {
    console.error(`naga: ${error.message}\n${code}`);
    Deno.exit(1);
  }
}
Deno.exit(0);
