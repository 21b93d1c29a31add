// All that the page asks of the compiler. It runs in the worker.
import type {
  Analysis,
  Completion,
  Hover,
  Position,
  Problem,
  Reflection,
  Report,
  ShaderOptions,
  Signature,
  Target,
  Umber,
} from 'umber';

export interface Job {
  source: string;
  flags: string;
  target: Target;
}

export interface Product {
  /** For the tab: the code, or else why there is none. */
  text: string;
  /** For a download. */
  file?: string | Uint8Array<ArrayBuffer>;
}

export interface Runnable {
  code: string;
  reflection: Reflection;
}

export interface Build {
  code: Product;
  reflection: Product;
  milliseconds?: number;
  /** The time includes the browser's own compiling of the compiler. */
  isFirst?: boolean;
  /** For the preview: WGSL, or else why there is none. */
  runnable: Runnable | string;
}

export interface Inspection {
  target: Target;
  isValid: boolean;
  messages: string;
}

export const PATH = 'shader.hlsl';
const FLAGS_FILE = 'flags';
const DXIL_MAGIC = 'DXBC';
// Few browsers have push constants, so the preview's are a buffer in the last group that all have.
const IMMEDIATE = 'var<immediate>';
const PUSH_GROUP = '3';

// The flags go in as a response file, so the library splits them. The tabs choose the target.
function optionsOf({ flags }: Job): Omit<ShaderOptions, 'target'> {
  const words = flags.replace(/(^|\s)(--?|\/)(spirv|wgsl)(?=\s|$)/g, ' ');
  return {
    path: PATH,
    flags: [`@${FLAGS_FILE}`],
    readFile: (path) => (path === FLAGS_FILE ? words : undefined),
  };
}

function timed<Answer>(work: () => Answer): [Answer, number] {
  const start = performance.now();
  return [work(), performance.now() - start];
}

function firstError({ diagnostics }: Report): string {
  return diagnostics.find(({ severity }) => severity === 'error')?.message ?? '';
}

function reflectionProduct(result: Report & { reflection?: Reflection }): Product {
  const json = result.reflection && `${JSON.stringify(result.reflection, null, 2)}\n`;
  return { text: json ?? result.messages, file: json };
}

export class Service {
  private latest?: { job: Job; analysis: Analysis };
  private readonly warmTargets = new Set<Target>();

  constructor(private readonly umber: Umber) {}

  private analysisOf(job: Job): Analysis {
    const { latest } = this;
    if (
      latest?.job.source === job.source &&
      latest.job.flags === job.flags &&
      latest.job.target === job.target
    )
      return latest.analysis;
    latest?.analysis.dispose();
    const analysis = this.umber.analyse(job.source, { ...optionsOf(job), target: job.target });
    this.latest = { job, analysis };
    return analysis;
  }

  private problemsOf(job: Job, report: Report): Problem[] {
    const found = report.diagnostics.length > 0 ? this.analysisOf(job).problems() : [];
    if (report.ok || found.some(({ severity }) => severity === 'error')) return found;
    const nowhere = { line: 0, column: 0 };
    const range = { path: '', start: nowhere, end: nowhere };
    return [
      ...found,
      { severity: 'error', message: firstError(report), warning: '', range, notes: [] },
    ];
  }

  build(job: Job): Build & { problems: Problem[] } {
    const { source, target } = job;
    const options = { ...optionsOf(job), reflect: true };
    const [result, milliseconds] = timed(() =>
      this.umber.compile(source, { ...options, target, list: target !== 'wgsl' }),
    );
    const wgsl =
      target === 'wgsl' && !String(result.code).includes(IMMEDIATE)
        ? result
        : this.umber.compile(source, {
            ...options,
            flags: ['-fwgsl-bind-push-constants', '0', PUSH_GROUP, ...(options.flags ?? [])],
          });
    const { code, reflection } = wgsl;
    const isFirst = !this.warmTargets.has(target);
    if (result.ok) this.warmTargets.add(target);
    // A flag such as -P or --help gives text, and no shader.
    const other = result.outputs.find(({ kind }) =>
      ['preprocessed', 'help', 'version'].includes(kind),
    );
    const text = other
      ? new TextDecoder().decode(other.bytes)
      : typeof result.code === 'string'
        ? result.code
        : result.listing;
    return {
      code: { text: text ?? result.messages, file: result.code?.length ? result.code : undefined },
      reflection: reflectionProduct(result),
      milliseconds,
      isFirst,
      runnable:
        typeof code === 'string' && reflection
          ? { code, reflection }
          : firstError(wgsl) || 'the flags ask for no shader',
      problems: this.problemsOf(job, result),
    };
  }

  inspect(binary: Uint8Array<ArrayBuffer>): Inspection {
    const { ok, messages } = this.umber.validate(binary);
    const isDxil = new TextDecoder().decode(binary.subarray(0, DXIL_MAGIC.length)) === DXIL_MAGIC;
    return { target: isDxil ? 'dxil' : 'spirv', isValid: ok, messages };
  }

  /** What the tab for `target` shows of a binary. */
  convert(binary: Uint8Array<ArrayBuffer>, from: Target, target: Target): Build {
    const reflected = this.umber.reflect(binary);
    const [wgsl, milliseconds] = timed(() =>
      from === 'spirv' ? this.umber.toWgsl(binary) : undefined,
    );
    const { reflection } = reflected;
    const bound = wgsl?.code?.includes(IMMEDIATE)
      ? this.umber.toWgsl(binary, { flags: ['--bind-push-constants', `${PUSH_GROUP}:0`] })
      : wgsl;
    const build: Build = {
      code: {
        text:
          from === 'spirv' ? 'umber makes DXIL only from HLSL.' : 'umber does not translate DXIL.',
      },
      reflection: reflectionProduct(reflected),
      runnable:
        bound?.ok && reflection
          ? { code: bound.code, reflection }
          : bound
            ? firstError(bound) || firstError(reflected)
            : 'this is DXIL',
    };
    if (target === 'wgsl' && wgsl)
      return {
        ...build,
        milliseconds,
        code: { text: wgsl.code ?? wgsl.messages, file: wgsl.code },
      };
    if (target !== from) return build;
    const listed = this.umber.disassemble(binary);
    return { ...build, code: { text: listed.listing ?? listed.messages, file: binary } };
  }

  hover(job: Job, at: Position): Hover | undefined {
    return this.analysisOf(job).hover(at);
  }

  complete(job: Job, at: Position): Completion[] {
    return this.analysisOf(job).complete(at);
  }

  signature(job: Job, at: Position): Signature | undefined {
    return this.analysisOf(job)
      .signatures(at)
      .find(({ isBest }) => isBest);
  }
}
