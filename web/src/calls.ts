// Options into the library's structs, and its results into objects.
import type { Pointer } from './exports.js';
import { Exhausted, OUT_OF_MEMORY, textOf, type Frame, type Machine } from './machine.js';
import { outputKinds, severities } from './types.js';
import type { Contents, Diagnostic, Output, Report, ShaderOptions } from './types.js';

/** UmberCompileFlags and UmberAnalysisFlags. */
export const Flag = {
  pathsAreNames: 32,
  checkCache: 128,
  utf16Columns: 1 << 16,
  skipCode: 1 << 17,
};

const targetFlags = { wgsl: ['-wgsl'], spirv: ['-spirv'], dxil: [] };

/** A string in place of a list would be spread into its letters. */
export function listOf(words: readonly string[] = []): readonly string[] {
  if (typeof words === 'string') throw new TypeError('umber: expected an array, and not a string');
  return words;
}

function definitionsOf({ defines = {} }: ShaderOptions): string[] {
  return Object.entries(defines).flatMap(([name, value]) => {
    if (value === undefined) return [];
    if (!['string', 'number', 'boolean'].includes(typeof value))
      throw new TypeError(`umber: the macro ${name} must be a string, a number or a boolean`);
    return `-D ${name}=${typeof value === 'boolean' ? Number(value) : value}`;
  });
}

// Each value is joined to its flag, so that none can be taken for a flag or a response file.
function argumentsOf(options: ShaderOptions): string[] {
  const { target = 'wgsl', profile, entry } = options;
  if (!Object.hasOwn(targetFlags, target))
    throw new TypeError(`umber: the target is '${target}', and not wgsl, spirv or dxil`);
  return [
    ...targetFlags[target],
    ...(profile ? [`-T ${profile}`] : []),
    ...(entry ? [`-E ${entry}`] : []),
    ...definitionsOf(options),
    ...listOf(options.includeFolders).map((folder) => `-I ${folder || '.'}`),
    ...listOf(options.flags),
  ];
}

/** Makes an UmberCompileInfo. */
export function compileInfo(
  machine: Machine,
  frame: Frame,
  source: Contents,
  options: ShaderOptions,
  flags = 0,
): Pointer {
  const user = 0;
  return frame.sizedStruct(
    ...frame.texts(argumentsOf(options)),
    ...frame.bytes(source),
    machine.c.web_file_reader(),
    user,
    flags | Flag.pathsAreNames | Flag.checkCache,
    options.cache ? machine.cache : 0,
    frame.text(options.path),
  );
}

function readDiagnostics(machine: Machine, result: Pointer): Diagnostic[] {
  const rows = machine.gather(
    (index) => machine.c.umber_result_diagnostic(result, index),
    (fields) => ({
      severity: fields.oneOf(severities),
      message: fields.text(),
      path: fields.text(),
      line: fields.word(),
      column: fields.word(),
      warning: fields.text(),
      start: fields.word(),
    }),
  );
  const messages = machine.view(machine.c.umber_result_messages(result));
  const diagnostics: Diagnostic[] = [];
  rows.forEach(({ start, ...row }, index) => {
    const end = rows[index + 1]?.start ?? messages.indexOf(0, start);
    const owner = row.severity === 'note' ? diagnostics.at(-1) : undefined;
    (owner?.notes ?? diagnostics).push({
      ...row,
      text: textOf(messages.subarray(start, end)),
      notes: [],
    });
  });
  return diagnostics;
}

function readOutputs(machine: Machine, result: Pointer): Output[] {
  return machine.gather(
    (index) => machine.c.umber_result_output(result, index),
    (fields) => ({
      kind: fields.oneOf(outputKinds),
      path: fields.text(),
      bytes: machine.view(fields.word(), fields.word()).slice(),
    }),
  );
}

export function readReport(machine: Machine, result: Pointer): Report {
  if (!result) throw new Exhausted(OUT_OF_MEMORY);
  return {
    ok: machine.c.umber_result_status(result) === 0,
    diagnostics: readDiagnostics(machine, result),
    messages: machine.textAt(machine.c.umber_result_messages(result)),
    dependencies: machine.gather(
      (index) => machine.c.umber_result_dependency(result, index),
      (_, path) => machine.textAt(path),
    ),
    outputs: readOutputs(machine, result),
  };
}

/** The report of a call that ran out of stack or memory. Any other error is thrown again. */
export function reportExhaustion(error: unknown): Report {
  if (!(error instanceof Exhausted)) throw error;
  const { message } = error;
  const text = `error: ${message}\n`;
  const nowhere = { path: '', line: 0, column: 0 };
  return {
    ok: false,
    diagnostics: [{ severity: 'error', message, ...nowhere, warning: '', text, notes: [] }],
    messages: text,
    dependencies: [],
    outputs: [],
  };
}
