// The types of imported shaders: add "umber/client" to `types` in tsconfig.json.

declare module '*.hlsl' {
  const shader: import('./dist/vite.js').Shader;
  export const code: typeof shader.code;
  export const reflection: typeof shader.reflection;
  export default shader;
}

// A pattern can match only the end of an import, so one with a query ends in `&hlsl`.
declare module '*&hlsl' {
  export { code, default, reflection } from '*.hlsl';
}
