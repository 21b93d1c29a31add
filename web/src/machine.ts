// One instance of umber.wasm, and the traffic across its memory.
import type { Exports, Pointer } from './exports.js';
import type { Contents, ReadFile } from './types.js';

const WORD = 4;
const WASI_NOT_SUPPORTED = 52; // ENOSYS
/** Memory never shrinks, so an instance that has grown past this is not used for the next call. */
const MAX_IDLE_MEMORY = 256 << 20;
const CACHE_LIMIT = 64 << 20;

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

export function textOf(bytes: Uint8Array): string {
  return decoder.decode(bytes);
}

function bytesOf(contents: Contents): Uint8Array {
  if (typeof contents === 'string') return encoder.encode(contents);
  if (ArrayBuffer.isView(contents))
    return new Uint8Array(contents.buffer, contents.byteOffset, contents.byteLength);
  if (Object.prototype.toString.call(contents) === '[object ArrayBuffer]')
    return new Uint8Array(contents);
  throw new TypeError('umber: expected a string, an ArrayBuffer or a typed array');
}

/** The call could not finish, through no fault of its caller. The message is a diagnostic's. */
export class Exhausted extends Error {}

export const OUT_OF_MEMORY = 'out of memory';
const OUT_OF_STACK = "the nesting here passes the limit of this JavaScript engine's call stack";

function isStackOverflow(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  return error instanceof RangeError
    ? /stack/i.test(error.message)
    : error.name === 'InternalError';
}

/** Reads a C struct field by field. */
export class Fields {
  constructor(
    private readonly machine: Machine,
    private at: Pointer,
  ) {}

  word(): number {
    this.at += WORD;
    return this.machine.wordAt(this.at - WORD);
  }

  text(): string {
    return this.machine.textAt(this.word());
  }

  bool(): boolean {
    return (this.word() & 0xff) !== 0; // the rest is padding
  }

  /** Names an enum's value, given the names in the order of their values. */
  oneOf<Name>(names: readonly Name[]): Name {
    const value = this.word();
    const name = names[value];
    if (name === undefined) throw new Error(`umber: no name for ${value} in ${names.join()}`);
    return name;
  }

  /** Follows a pointer to a list. */
  list<Item>(read: (fields: Fields) => Item): Item[] {
    return this.machine.listAt(this.word(), read);
  }
}

/** Holds what one call puts in the module's memory. */
export class Frame {
  private readonly blocks: Pointer[] = [];
  /** What `readFile` threw. It may not pass through the C, which would leak. */
  thrown?: { error: unknown };

  constructor(
    private readonly machine: Machine,
    readonly readFile?: ReadFile,
  ) {}

  private allocate(size: number): Pointer {
    const block = this.machine.c.malloc(size + 1);
    if (!block) throw new Exhausted(OUT_OF_MEMORY);
    this.blocks.push(block);
    return block;
  }

  /** Gives an address and a size. A null follows the bytes. */
  bytes(contents: Contents): [Pointer, number] {
    const bytes = bytesOf(contents);
    const block = this.allocate(bytes.length);
    const room = this.machine.view(block, bytes.length + 1);
    room.set(bytes);
    room[bytes.length] = 0;
    return [block, bytes.length];
  }

  text(text: string | undefined): Pointer {
    if (text?.includes('\0')) throw new TypeError('umber: a name or a flag holds a null character');
    return text === undefined ? 0 : this.bytes(text)[0];
  }

  /** Gives an address and a count. */
  texts(texts: readonly string[]): [Pointer, number] {
    return [this.bytes(Uint32Array.from(texts, (text) => this.text(text)))[0], texts.length];
  }

  /** A struct that starts with its own size. */
  sizedStruct(...fields: number[]): Pointer {
    return this.bytes(Uint32Array.of(WORD * (1 + fields.length), ...fields))[0];
  }

  release(): void {
    for (const block of this.blocks) this.machine.c.free(block);
  }
}

export class Machine {
  readonly c: Exports;
  private frame?: Frame;
  private words = new Uint32Array();
  private cacheAddress: Pointer = 0;
  private hasLeaked = false;

  private constructor(instance: WebAssembly.Instance) {
    this.c = instance.exports as unknown as Exports;
    this.c._initialize();
  }

  static async create(module: WebAssembly.Module): Promise<Machine> {
    const imports = Machine.importsFor(module, () => machine);
    const machine: Machine = new Machine(await WebAssembly.instantiate(module, imports));
    return machine;
  }

  static createAtOnce(module: WebAssembly.Module): Machine {
    const imports = Machine.importsFor(module, () => machine);
    const machine: Machine = new Machine(new WebAssembly.Instance(module, imports));
    return machine;
  }

  // The library can read the disk, and so imports system calls. Here each of them fails.
  private static importsFor(module: WebAssembly.Module, self: () => Machine): WebAssembly.Imports {
    const imports: WebAssembly.Imports = {};
    for (const { module: group, name } of WebAssembly.Module.imports(module))
      (imports[group] ??= {})[name] = () =>
        group === 'env' ? -WASI_NOT_SUPPORTED : WASI_NOT_SUPPORTED;
    imports.wasi_snapshot_preview1 = {
      ...imports.wasi_snapshot_preview1,
      // For -ftime-trace.
      clock_time_get: (_clock: number, _precision: bigint, time: Pointer) => {
        const nanoseconds = BigInt(Math.round(performance.now() * 1e6));
        new DataView(self().c.memory.buffer).setBigUint64(time, nanoseconds, true);
        return 0;
      },
    };
    imports.umber = {
      readFile: (_user: Pointer, path: Pointer, data: Pointer, size: Pointer) =>
        self().readFile(path, data, size),
    };
    return imports;
  }

  /** Whether new work should go to a new instance. */
  get isSpent(): boolean {
    return this.hasLeaked || this.c.memory.buffer.byteLength > MAX_IDLE_MEMORY;
  }

  get cache(): Pointer {
    if (!this.cacheAddress && (this.cacheAddress = this.c.umber_cache_create(0)))
      this.c.umber_cache_set_limit(this.cacheAddress, CACHE_LIMIT);
    return this.cacheAddress;
  }

  /** Lasts until the memory next grows. */
  view(at: Pointer, size?: number): Uint8Array {
    return new Uint8Array(this.c.memory.buffer, at, size);
  }

  private allWords(): Uint32Array {
    if (this.words.length === 0) this.words = new Uint32Array(this.c.memory.buffer); // it has grown
    return this.words;
  }

  wordAt(at: Pointer): number {
    return this.allWords()[at / WORD] ?? 0;
  }

  textAt(at: Pointer): string {
    if (!at) return '';
    const rest = this.view(at);
    return textOf(rest.subarray(0, rest.indexOf(0)));
  }

  fieldsAt(at: Pointer): Fields {
    return new Fields(this, at);
  }

  /** Reads the struct that `find` gives for each index, until that is null. */
  gather<Item>(
    find: (index: number) => Pointer,
    read: (fields: Fields, at: Pointer) => Item,
  ): Item[] {
    const items: Item[] = [];
    for (let at; (at = find(items.length));) items.push(read(this.fieldsAt(at), at));
    return items;
  }

  /** Reads an array of pointers that ends with null. */
  listAt<Item>(list: Pointer, read: (fields: Fields, at: Pointer) => Item): Item[] {
    return this.gather((index) => this.wordAt(list + WORD * index), read);
  }

  private readFile(path: Pointer, data: Pointer, size: Pointer): boolean {
    const { frame } = this;
    if (!frame?.readFile || frame.thrown) return false;
    try {
      const contents = frame.readFile(this.textAt(path));
      if (contents === undefined || contents === null) return false;
      if (contents instanceof Promise)
        throw new TypeError('umber: readFile gave a promise; use compileAsync');
      const [block, length] = frame.bytes(contents);
      this.allWords()[data / WORD] = block;
      this.allWords()[size / WORD] = length;
      return true;
    } catch (error) {
      frame.thrown = { error };
      return false;
    }
  }

  /**
   * Every call into the library goes through this. The library bounds its recursion, but it cannot
   * see the engine's own stack, of which the caller may have left little. If that overflows, this
   * throws Exhausted, and the call's memory is lost with the instance.
   */
  run<Answer>(work: (frame: Frame) => Answer, readFile?: ReadFile): Answer {
    const outer = this.frame;
    const top = this.c.emscripten_stack_get_current();
    const frame = (this.frame = new Frame(this, readFile));
    let answer: Answer;
    try {
      answer = work(frame);
    } catch (error) {
      this.c._emscripten_stack_restore(top);
      this.hasLeaked = true;
      throw isStackOverflow(error) ? new Exhausted(OUT_OF_STACK) : error;
    } finally {
      this.frame = outer;
      frame.release();
    }
    if (frame.thrown) throw frame.thrown.error;
    return answer;
  }
}
