// The Vite plugin: `import shader from './tone.hlsl'` gives WGSL and its reflection.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { normalizePath, type Plugin } from 'vite';
import { load } from './index.js';
import type { Reflection, Report, ShaderOptions, Umber } from './index.js';

export type ShaderSettings = Pick<
  ShaderOptions,
  'profile' | 'entry' | 'defines' | 'includeFolders' | 'flags'
>;

export interface PluginOptions extends ShaderSettings {
  /** The files that are shaders; by default those that end in `.hlsl`. */
  include?: RegExp;
  /** Settings for one file, which replace those for all. */
  settingsFor?: (path: string) => ShaderSettings | undefined;
}

/** What an import gives. It can be passed to `device.createShaderModule` as it is. */
export interface Shader {
  /** WGSL. */
  code: string;
  reflection: Reflection;
}

const MODEL = '6_6';
/** By this a shader is known to have been compiled, where the plugin is listed twice. */
const MODULE_START = 'export const code = ';
/** With one of these in its query, an import is Vite's own. */
const vitesQueries = ['raw', 'url', 'inline'];

function readIfThere(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    if (['ENOENT', 'ENOTDIR', 'EISDIR'].includes(code)) return undefined;
    throw error;
  }
}

// A query cannot give flags, since whoever can reach the server can write one.
function applyQuery(settings: ShaderSettings, query: URLSearchParams): ShaderSettings {
  const applied = { ...settings, defines: { ...settings.defines } };
  for (const [key, value] of query) {
    const [, name = '', body] = /^([^=]*)(?:=(.*))?$/s.exec(value) ?? [];
    if (key === 'profile' || key === 'entry') applied[key] = value;
    else if (key === 'define') applied.defines[name] = body ?? true;
    else if (key !== 'hlsl')
      throw new Error(`the query has '${key}', but only profile, entry and define are known`);
  }
  return applied;
}

/**
 * A file whose functions have `[shader("...")]` is a library, unless an entry point is named.
 * Otherwise the stage is the one in which the entry point has the fewest errors.
 */
function inferProfile(umber: Umber, source: Uint8Array, options: ShaderOptions): string {
  const trials = ['ps', 'vs', 'cs'].map((stage) => {
    const analysis = umber.analyse(source, {
      ...options,
      profile: `${stage}_${MODEL}`,
      skipCode: true,
    });
    const isLibrary = analysis.names().some((name) => name.flags.includes('exported'));
    analysis.dispose();
    const errors = analysis.report.diagnostics.filter(({ severity }) => severity === 'error');
    return { stage, isLibrary, errorCount: errors.length };
  });
  if (!options.entry && trials.some((trial) => trial.isLibrary)) return `lib_${MODEL}`;
  // One with no output passes as any stage, but only [numthreads] passes as a compute shader.
  const best =
    trials.find((trial) => trial.stage === 'cs' && trial.errorCount === 0) ??
    trials.reduce((best, trial) => (trial.errorCount < best.errorCount ? trial : best));
  return `${best.stage}_${MODEL}`;
}

/** In the form that the overlay shows, and links to the editor. */
function failureOf({ diagnostics, messages }: Report, id: string): Error {
  const first = diagnostics.find(({ severity }) => severity === 'error');
  const loc = first?.line
    ? { file: first.path, line: first.line, column: first.column }
    : undefined;
  return Object.assign(new Error(first?.message), { id, loc, frame: messages, stack: '' });
}

export default function umberPlugin(options: PluginOptions = {}): Plugin {
  const { include = /\.hlsl$/, settingsFor, ...common } = options;
  /** For each shader's id, the paths at which it looked for a file, whether or not it found one. */
  const soughtBy = new Map<string, Set<string>>();
  let loading: Promise<Umber> | undefined;
  let root = '';
  let isBuilding = false;

  function shaderIn(id: string): { path: string; query: URLSearchParams } | undefined {
    const [path = '', search] = id.split(/\?(.*)/s);
    const query = new URLSearchParams(search);
    const isOurs = path.search(include) >= 0 && !vitesQueries.some((key) => query.has(key));
    return isOurs ? { path, query } : undefined;
  }

  return {
    name: 'umber',
    enforce: 'pre',

    config: () => ({
      // Before version 8, Vite's server would bundle the package away from its umber.wasm.
      optimizeDeps: { exclude: ['umber'] },
      // A build gives workers none of the page's plugins.
      worker: { plugins: () => [umberPlugin(options)] },
    }),

    configResolved(config) {
      root = config.root;
      isBuilding = config.command === 'build';
    },

    // The bundler would refuse a file that is not UTF-8. The server is left to read it, since that
    // is when it checks which files may be served.
    load(id) {
      const shader = isBuilding && !id.startsWith('\0') ? shaderIn(id) : undefined;
      return shader && readIfThere(shader.path)?.toString();
    },

    async transform(text, id) {
      const shader = shaderIn(id);
      if (!shader || text.startsWith(MODULE_START)) return null;
      const { path, query } = shader;
      const umber = await (loading ??= load());

      const sought = new Set<string>();
      soughtBy.set(id, sought);
      const settings = applyQuery({ ...common, ...settingsFor?.(path) }, query);
      const shaderOptions: ShaderOptions<'wgsl'> = {
        ...settings,
        path,
        cache: true,
        readFile: (name) => {
          const file = normalizePath(resolve(root, name));
          sought.add(file);
          const contents = readIfThere(file);
          if (contents) this.addWatchFile(file);
          return contents;
        },
      };
      // Vite has read it as UTF-8, which it need not be.
      const source = (/\0|\uFFFD/.test(text) ? readIfThere(path) : undefined) ?? Buffer.from(text);
      const profile = settings.profile ?? inferProfile(umber, source, shaderOptions);
      const result = umber.compile(source, { ...shaderOptions, profile, reflect: true });

      if (!result.ok) this.error(failureOf(result, id));
      if (result.messages) this.warn(result.messages.trimEnd());
      return {
        code:
          `${MODULE_START}${JSON.stringify(result.code)};\n` +
          `export const reflection = ${JSON.stringify(result.reflection)};\n` +
          'export default { code, reflection };\n',
        map: { mappings: '' },
        moduleType: 'js',
      };
    },

    // Vite knows nothing of the includes of a shader that failed, or of one that is yet to be made.
    hotUpdate({ file, modules }) {
      const ids = [...soughtBy].filter(([, sought]) => sought.has(file)).map(([id]) => id);
      const shaders = ids.flatMap((id) => this.environment.moduleGraph.getModuleById(id) ?? []);
      return [...new Set([...modules, ...shaders])];
    },
  };
}
