// The compiler's calls.
import { Analysis, type AnalysisOptions } from './analysis.js';
import { compileInfo, listOf, readReport, reportExhaustion } from './calls.js';
import type { Pointer } from './exports.js';
import { Machine, textOf, type Frame } from './machine.js';
import type { Reflection } from './reflection.js';
import type {
  AsyncCompileOptions,
  Binary,
  Code,
  CompileOptions,
  CompileResult,
  Contents,
  Output,
  ReadFile,
  Report,
  Result,
  Target,
  ToolOptions,
} from './types.js';

type Tool = 'umber_validate' | 'umber_translate_to_wgsl' | 'umber_assemble' | 'umber_disassemble';

function bytesIn(report: Report, kind: Output['kind']): Output['bytes'] {
  return report.outputs.find((output) => output.kind === kind)?.bytes ?? new Uint8Array();
}

function textIn(report: Report, kind: Output['kind']): string {
  return textOf(bytesIn(report, kind));
}

function reflectionIn(report: Report): Reflection | undefined {
  const json = textIn(report, 'reflection');
  return json ? (JSON.parse(json) as Reflection) : undefined;
}

function withMade<Made>(report: Report, make: () => Made): Result<Made> {
  return report.ok ? { ...report, ...make(), ok: true } : { ...report, ok: false };
}

/** All calls but `compileAsync` are synchronous. */
export class Umber {
  /** Of the library. */
  readonly version: string;
  readonly #module: WebAssembly.Module;
  #current: Machine;

  /** @internal */
  constructor(module: WebAssembly.Module, machine: Machine) {
    this.#module = module;
    this.#current = machine;
    this.version = machine.textAt(machine.c.umber_version());
  }

  get #machine(): Machine {
    if (this.#current.isSpent) this.#current = Machine.createAtOnce(this.#module);
    return this.#current;
  }

  #call(start: (machine: Machine, frame: Frame) => Pointer, readFile?: ReadFile): Report {
    const machine = this.#machine;
    try {
      return machine.run((frame) => {
        const result = start(machine, frame);
        const report = readReport(machine, result);
        machine.c.umber_result_destroy(result);
        return report;
      }, readFile);
    } catch (error) {
      return reportExhaustion(error);
    }
  }

  #runTool(tool: Tool, input: Contents, { flags }: ToolOptions): Report {
    return this.#call(({ c }, frame) =>
      c[tool](0, frame.sizedStruct(...frame.texts(listOf(flags)), ...frame.bytes(input))),
    );
  }

  /** Compiles HLSL. */
  compile<T extends Target = 'wgsl'>(
    source: Contents,
    options: CompileOptions<T>,
  ): CompileResult<T> {
    const flags = [
      ...(options.reflect ? ['-Fre', '-'] : []),
      ...(options.list ? ['-Fc', '-'] : []),
      ...listOf(options.flags),
    ];
    const report = this.#call(
      (machine, frame) =>
        machine.c.umber_compile(0, compileInfo(machine, frame, source, { ...options, flags })),
      options.readFile,
    );
    const isText = (options.target ?? 'wgsl') === 'wgsl';
    return withMade(report, () => ({
      code: (isText ? textIn : bytesIn)(report, 'object') as Code<T>,
      reflection: reflectionIn(report),
      listing: options.list ? textIn(report, 'listing') : undefined,
    }));
  }

  /** The same, for a `readFile` that may give a promise. It starts again after each such file. */
  async compileAsync<T extends Target = 'wgsl'>(
    source: Contents,
    options: AsyncCompileOptions<T>,
  ): Promise<CompileResult<T>> {
    const files = new Map<string, ReturnType<ReadFile>>();
    for (;;) {
      let wanted: string | undefined;
      const readFile: ReadFile = (path) => {
        if (!files.has(path)) wanted ??= path;
        return wanted === undefined ? files.get(path) : undefined;
      };
      const result = this.compile(source, { ...options, readFile });
      if (wanted === undefined) return result;
      files.set(wanted, await options.readFile?.(wanted));
    }
  }

  /** Checks HLSL as `compile` would, and keeps what is needed to answer an editor's questions. */
  analyse(source: Contents, options: AnalysisOptions): Analysis {
    return new Analysis(this.#machine, source, options);
  }

  /** Validates SPIR-V, with spirv-val's flags, or DXIL. */
  validate(binary: Binary, options: ToolOptions = {}): Report {
    return this.#runTool('umber_validate', binary, options);
  }

  /** Translates any producer's SPIR-V, with the flags of `umber wgsl`. */
  toWgsl(spirv: Binary, options: ToolOptions = {}): Result<{ code: string }> {
    const report = this.#runTool('umber_translate_to_wgsl', spirv, options);
    return withMade(report, () => ({ code: textIn(report, 'object') }));
  }

  /** Describes SPIR-V or DXIL from any compiler. */
  reflect(binary: Binary): Result<{ reflection: Reflection }> {
    const report = this.#call(({ c }, frame) => c.umber_reflect(0, ...frame.bytes(binary)));
    return withMade(report, () => ({ reflection: reflectionIn(report) as Reflection }));
  }

  /** Lists SPIR-V, with spirv-dis's flags, or DXIL. */
  disassemble(binary: Binary, options: ToolOptions = {}): Result<{ listing: string }> {
    const report = this.#runTool('umber_disassemble', binary, options);
    return withMade(report, () => ({ listing: textIn(report, 'listing') }));
  }

  /** Assembles SPIR-V, with spirv-as's flags. */
  assemble(text: Contents, options: ToolOptions = {}): Result<{ code: Code<'spirv'> }> {
    const report = this.#runTool('umber_assemble', text, options);
    return withMade(report, () => ({ code: bytesIn(report, 'object') }));
  }
}
