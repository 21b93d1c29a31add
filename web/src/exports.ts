// What umber.wasm exports. CMakeLists.txt reads this file for the names, one to a line.

/** An address in the module's memory; 0 is null. */
export type Pointer = number;

export interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  emscripten_stack_get_current(): Pointer;
  _emscripten_stack_restore(top: Pointer): void;

  malloc(size: number): Pointer;
  free(memory: Pointer): void;

  // wasm/module.c
  web_file_reader(): Pointer;

  // umber.h
  umber_version(): Pointer;
  umber_cache_create(context: 0): Pointer;
  umber_cache_set_limit(cache: Pointer, size: number): void;
  umber_compile(context: 0, info: Pointer): Pointer;
  umber_validate(context: 0, info: Pointer): Pointer;
  umber_translate_to_wgsl(context: 0, info: Pointer): Pointer;
  umber_assemble(context: 0, info: Pointer): Pointer;
  umber_disassemble(context: 0, info: Pointer): Pointer;
  umber_reflect(context: 0, data: Pointer, size: number): Pointer;
  umber_result_status(result: Pointer): number;
  umber_result_messages(result: Pointer): Pointer;
  umber_result_diagnostic(result: Pointer, index: number): Pointer;
  umber_result_output(result: Pointer, index: number): Pointer;
  umber_result_dependency(result: Pointer, index: number): Pointer;
  umber_result_destroy(result: Pointer): void;

  // umber_analysis.h
  umber_analyse(context: 0, info: Pointer): Pointer;
  umber_list_problems(result: Pointer): Pointer;
  umber_list_inactive_lines(result: Pointer, path: Pointer): Pointer;
  umber_list_names(result: Pointer, path: Pointer): Pointer;
  umber_find_name(result: Pointer, text: Pointer): Pointer;
  umber_names_at(result: Pointer, path: Pointer, line: number, column: number): Pointer;
  umber_hover(result: Pointer, path: Pointer, line: number, column: number): Pointer;
  umber_complete(result: Pointer, path: Pointer, line: number, column: number, n: number): Pointer;
  umber_list_signatures(result: Pointer, path: Pointer, line: number, column: number): Pointer;
}
