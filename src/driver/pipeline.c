// From the IR's source form to each target.
#include "driver/pipeline.h"

#include "ir/text.h"
#include "opt/opt.h"
#include "spirv/write/write.h"

static Str print_module(const IrModule *module) {
    Text text = {.arena = &module->job->arena};
    ir_print_module(&text, module);
    return text_finish(&text);
}

Str driver_compile_module(const Request *request, IrModule *module) {
    if (request->emit_source_ir)
        return print_module(module);
    if (!opt_module(module))
        return STR("");
    if (request->emit_ir)
        return print_module(module);
    if (request->compile.target != TARGET_SPIRV)
        job_fatal(module->job, 0, "writing %s is not implemented",
                  request->compile.target == TARGET_DXIL ? "DXIL" : "WGSL");
    Words words = {0};
    spirv_write(module, &request->compile, &words);
    return (Str){(const char *)words.items, words.count * sizeof *words.items};
}
