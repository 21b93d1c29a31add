// What the calls take and give.
import type { Reflection } from './reflection.js';

/** A file's text, or its bytes in any encoding that the command reads. */
export type Contents = string | Binary;
export type Binary = ArrayBuffer | ArrayBufferView;

/**
 * Gives a file, or nothing if there is none. It is asked for each place on the search path in turn,
 * with `/` between folders and with `.` and `..` resolved. What it throws, the call throws.
 */
export type ReadFile = (path: string) => Contents | null | undefined;

export type Target = 'wgsl' | 'spirv' | 'dxil';

export interface ShaderOptions<T extends Target = Target> {
  /** WGSL by default. */
  target?: T;
  /** Such as `ps_6_0`. It is needed, unless `flags` has `-T`. */
  profile?: string;
  /** `main` by default. */
  entry?: string;
  /** The source's name, for messages and the search for includes; `source.hlsl` by default. */
  path?: string;
  /** `true` defines a macro as 1, `false` as 0, and `undefined` not at all. */
  defines?: Record<string, string | number | boolean | undefined>;
  includeFolders?: readonly string[];
  /** More of dxc's command line, a word to an item. These come last, and so win. */
  flags?: readonly string[];
  /** With none, there is no file to include but the built-in headers. */
  readFile?: ReadFile;
  /** Shares work on headers and permutations with other calls that set this. No result changes. */
  cache?: boolean;
}

export interface CompileOptions<T extends Target = Target> extends ShaderOptions<T> {
  /** Asks for the result's `reflection`. */
  reflect?: boolean;
  /** Asks for the result's `listing`. */
  list?: boolean;
}

export interface AsyncCompileOptions<T extends Target = Target> extends Omit<
  CompileOptions<T>,
  'readFile'
> {
  readFile?: (path: string) => ReturnType<ReadFile> | Promise<ReturnType<ReadFile>>;
}

export interface ToolOptions {
  /** The tool's command line, such as `['--target-env', 'vulkan1.3']`. */
  flags?: readonly string[];
}

export const severities = ['note', 'warning', 'error'] as const;
export type Severity = (typeof severities)[number];

export interface Diagnostic {
  severity: Severity;
  message: string;
  /** Empty when there is no place. */
  path: string;
  /** From 1, or 0 when there is no place. */
  line: number;
  /** Likewise. It counts bytes of UTF-8, as the command does. */
  column: number;
  /** The NAME that `-Wno-NAME` would silence it by, or empty. */
  warning: string;
  /** It alone as the command prints it, with its line of source and a caret. */
  text: string;
  notes: Diagnostic[];
}

export const outputKinds = [
  'object',
  'listing',
  'header',
  'preprocessed',
  'depfile',
  'messages',
  'help',
  'version',
  'reflection',
  'rootSignature',
  'hash',
  'includes',
  'pdb',
  'reflectionParts',
  'privateData',
  'timeTrace',
] as const;

export interface Output {
  kind: (typeof outputKinds)[number];
  /** What the flags call it, or empty. Nothing is written there. */
  path: string;
  bytes: Uint8Array<ArrayBuffer>;
}

/** What every call gives. A wrong shader or flag is never an exception. */
export interface Report {
  ok: boolean;
  diagnostics: Diagnostic[];
  /** All diagnostics as the command prints them. */
  messages: string;
  /** Each source file that was read, the main one first, even if the call failed. */
  dependencies: string[];
  /** All that the flags asked for. */
  outputs: Output[];
}

/** `Made` is there only if the call succeeded. */
export type Result<Made> = Report &
  (({ ok: true } & Made) | ({ ok: false } & { [Key in keyof Made]?: undefined }));

export type Code<T extends Target> = T extends 'wgsl' ? string : Uint8Array<ArrayBuffer>;

export type CompileResult<T extends Target = Target> = Result<{
  /** Empty if a flag such as `-P` stops short of a shader. */
  code: Code<T>;
  reflection?: Reflection;
  listing?: string;
}>;
