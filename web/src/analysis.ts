// What an editor asks about a shader: umber_analysis.h, as objects.
import { compileInfo, Flag, readReport, reportExhaustion } from './calls.js';
import type { Pointer } from './exports.js';
import { Exhausted, type Fields, type Frame, type Machine } from './machine.js';
import { severities } from './types.js';
import type { Contents, Report, Severity, ShaderOptions } from './types.js';

export interface AnalysisOptions extends ShaderOptions {
  /** Stops before the optimiser: faster, but blind to errors that depend on which code survives. */
  skipCode?: boolean;
}

/** Both count from 1, and columns count UTF-16 units, as JavaScript's strings do. */
export interface Position {
  line: number;
  column: number;
}

/** With no `path`, it is in the main file. */
export interface Place extends Position {
  path?: string;
}

export interface Range {
  /** Empty when there is no place, or it is in no file. */
  path: string;
  start: Position;
  end: Position;
}

export interface Problem {
  severity: Severity;
  message: string;
  /** The NAME that `-Wno-NAME` would silence it by, or empty. */
  warning: string;
  /** Inside a macro, this is the macro's use. */
  range: Range;
  notes: Problem[];
}

const nameKinds = [
  'unknown',
  'macro',
  'namespace',
  'struct',
  'enum',
  'type',
  'templateParameter',
  'enumerator',
  'function',
  'method',
  'field',
  'global',
  'local',
  'parameter',
  'buffer',
  'semantic',
  'keyword',
  'attribute',
  'file',
  'string',
] as const;
export type NameKind = (typeof nameKinds)[number];

const nameFlags = ['declares', 'constant', 'pasted', 'exported', 'followsDot'] as const;
export type NameFlag = (typeof nameFlags)[number];

/** One meaning of one place. A name in a macro or a template may have several. */
export interface Name {
  text: string;
  kind: NameKind;
  flags: NameFlag[];
  range: Range;
  /** What is built in has an empty path. */
  declaration: Range;
  /** Where it declares something: the whole declaration, or the text that can see a local. */
  extent: Range;
}

export interface Hover {
  range: Range;
  kind: NameKind;
  /** Its declaration, as HLSL. */
  code: string;
  /** Plain text, from above or beside the declaration. */
  comment: string;
  /** A member's offset and size, or a resource's binding. */
  placement: string;
  /** That the placement is for. */
  target: string;
}

export interface Completion {
  text: string;
  kind: NameKind;
  detail: string;
  /** Of the part of it that has been typed. */
  range: Range;
}

export interface Signature {
  code: string;
  comment: string;
  /** Each is a part of `code`. */
  parameters: string[];
  /** That the place is in, from 0. */
  argument: number;
  isBest: boolean;
}

function readPosition(fields: Fields): Position {
  const position = { line: fields.word(), column: fields.word() };
  fields.word(); // an offset in bytes, which is of no use with a string
  return position;
}

function readRange(fields: Fields): Range {
  return { path: fields.text(), start: readPosition(fields), end: readPosition(fields) };
}

function readProblem(fields: Fields): Problem {
  return {
    severity: fields.oneOf(severities),
    message: fields.text(),
    warning: fields.text(),
    range: readRange(fields),
    notes: fields.list(readProblem),
  };
}

function flagsIn(bits: number): NameFlag[] {
  return nameFlags.filter((_, bit) => (bits >> bit) & 1);
}

function readName(fields: Fields): Name {
  return {
    text: fields.text(),
    kind: fields.oneOf(nameKinds),
    flags: flagsIn(fields.word()),
    range: readRange(fields),
    declaration: readRange(fields),
    extent: readRange(fields),
  };
}

function readHover(fields: Fields): Hover {
  return {
    range: readRange(fields),
    kind: fields.oneOf(nameKinds),
    code: fields.text(),
    comment: fields.text(),
    placement: fields.text(),
    target: fields.text(),
  };
}

function readCompletion(fields: Fields): Completion {
  return {
    text: fields.text(),
    kind: fields.oneOf(nameKinds),
    detail: fields.text(),
    range: readRange(fields),
  };
}

/** Frees the analyses that nobody disposed of. */
const forgotten = new FinalizationRegistry<() => void>((destroy) => {
  destroy();
});

function destroyer(machine: Machine, result: Pointer): () => void {
  return () => {
    machine.c.umber_result_destroy(result);
  };
}

/** Errors in the source do not stop it: the answers cover all that could be understood. */
export class Analysis {
  /** Its status, diagnostics and dependencies. */
  readonly report: Report;
  readonly #machine: Machine;
  /** Null if the stack or the memory ran out, and there are no answers. */
  #result: Pointer = 0;
  #isDisposed = false;

  /** @internal */
  constructor(machine: Machine, source: Contents, options: AnalysisOptions) {
    const flags = Flag.utf16Columns | (options.skipCode ? Flag.skipCode : 0);
    this.#machine = machine;
    try {
      this.report = machine.run((frame) => {
        const info = compileInfo(machine, frame, source, options, flags);
        this.#result = machine.c.umber_analyse(0, info);
        forgotten.register(this, destroyer(machine, this.#result), this);
        return readReport(machine, this.#result);
      }, options.readFile);
    } catch (error) {
      this.report = reportExhaustion(error);
    }
  }

  #ask<Item>(question: (frame: Frame, result: Pointer) => Item[]): Item[] {
    if (this.#isDisposed) throw new Error('umber: this analysis has been disposed of');
    try {
      return this.#result ? this.#machine.run((frame) => question(frame, this.#result)) : [];
    } catch (error) {
      if (!(error instanceof Exhausted)) throw error;
      forgotten.unregister(this);
      this.#result = 0; // it was left half changed
      return [];
    }
  }

  #list<Item>(
    question: (frame: Frame, result: Pointer) => Pointer,
    read: (fields: Fields) => Item,
  ): Item[] {
    return this.#ask((frame, result) => this.#machine.listAt(question(frame, result), read));
  }

  /** The first 100 errors and warnings. */
  problems(): Problem[] {
    const found = this.#list(
      (_, result) => this.#machine.c.umber_list_problems(result),
      readProblem,
    );
    if (this.#result) return found;
    const nowhere = { line: 0, column: 0 };
    return this.report.diagnostics.map(({ severity, message, warning }) => {
      return {
        severity,
        message,
        warning,
        range: { path: '', start: nowhere, end: nowhere },
        notes: [],
      };
    });
  }

  /** The lines that conditionals left out. */
  inactiveLines(path?: string): Range[] {
    const { c } = this.#machine;
    return this.#list(
      (frame, result) => c.umber_list_inactive_lines(result, frame.text(path)),
      readRange,
    );
  }

  /** Each name in a file whose meaning is known. */
  names(path?: string): Name[] {
    const { c } = this.#machine;
    return this.#list((frame, result) => c.umber_list_names(result, frame.text(path)), readName);
  }

  /** Each place in any file that has the name. */
  findName(text: string): Name[] {
    const { c } = this.#machine;
    return this.#list((frame, result) => c.umber_find_name(result, frame.text(text)), readName);
  }

  namesAt({ path, line, column }: Place): Name[] {
    const { c } = this.#machine;
    return this.#list(
      (frame, result) => c.umber_names_at(result, frame.text(path), line, column),
      readName,
    );
  }

  hover({ path, line, column }: Place): Hover | undefined {
    const machine = this.#machine;
    return this.#ask((frame, result) => {
      const hover = machine.c.umber_hover(result, frame.text(path), line, column);
      return hover ? [readHover(machine.fieldsAt(hover))] : [];
    })[0];
  }

  /** The words that may stand at a place and fit what is typed there, best first. */
  complete({ path, line, column }: Place, limit = 100): Completion[] {
    const { c } = this.#machine;
    return this.#list(
      (frame, result) => c.umber_complete(result, frame.text(path), line, column, limit),
      readCompletion,
    );
  }

  /** The overloads of the function, method or macro in whose parentheses a place is. */
  signatures({ path, line, column }: Place): Signature[] {
    const machine = this.#machine;
    return this.#list(
      (frame, result) => machine.c.umber_list_signatures(result, frame.text(path), line, column),
      (fields) => ({
        code: fields.text(),
        comment: fields.text(),
        parameters: machine.listAt(fields.word(), (_, text) => machine.textAt(text)),
        argument: fields.word(),
        isBest: fields.bool(),
      }),
    );
  }

  /** Frees its memory now. Otherwise that waits for the garbage collector. */
  dispose(): void {
    if (forgotten.unregister(this)) this.#machine.c.umber_result_destroy(this.#result);
    this.#isDisposed = true;
  }
}
