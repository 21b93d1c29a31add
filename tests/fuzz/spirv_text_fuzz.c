// SPIR-V as text, for the assembler. What that makes is then listed.
#include "fuzz.h"
#include "mutation.h"
#include "spirv/core/grammar.h"

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
    UmberToolInfo info = {.struct_size = sizeof info,
                          .arguments = (const char *[]){"--preserve-numeric-ids"},
                          .argument_count = size % 2,
                          .input = data,
                          .input_size = size};
    UmberResult *result = umber_assemble(NULL, &info);
    const UmberOutput *object = umber_result_find_output(result, UMBER_OUTPUT_OBJECT);
    if (object) {
        info = (UmberToolInfo){
            .struct_size = sizeof info, .input = object->data, .input_size = object->size};
        fuzz_finish(umber_disassemble(NULL, &info));
    }
    fuzz_finish(result);
    return 0;
}

static Str any_word(Mutator *mutator, Str text) {
    size_t start = fuzz_below(mutator, (uint32_t)text.length), end = start;
    while (start > 0 && text.data[start - 1] > ' ')
        start--;
    while (end < text.length && text.data[end] > ' ')
        end++;
    return (Str){text.data + start, end - start};
}

static void put_replacement(Mutator *mutator, Text *out, Str text, Str word) {
    static const char *const oddities[] = {"0x1p+128",
                                           "-0x1.8p-1074",
                                           "1e400",
                                           "-9223372036854775808",
                                           "0xffffffffffffffff",
                                           "!0",
                                           "=",
                                           "!0x30015",
                                           "OpUnknown(43, 4)",
                                           "\"\\\"",
                                           "|",
                                           "%4294967294",
                                           "65504.1",
                                           "010",
                                           ";"};
    enum { ROOM = 32 };
    switch (fuzz_below(mutator, 6)) {
    case 0:
        text_append(out, any_word(mutator, text));
        break;
    case 1:
        text_puts(out, spirv_name(spirv_entries[fuzz_below(mutator, SPIRV_ENTRY_COUNT)].name));
        break;
    case 2:
        text_puts(out, oddities[fuzz_below(mutator, COUNT_OF(oddities))]);
        break;
    case 3:
        text_format(out, "%u", fuzz_number(mutator, 32));
        break;
    default: {
        char *bytes = arena_alloc(out->arena, word.length + ROOM);
        memcpy(bytes, word.data, word.length);
        text_append_bytes(out, bytes, LLVMFuzzerMutate(bytes, word.length, word.length + ROOM));
    }
    }
}

// Replaces one word, or puts another before it.
static Str change_word(Mutator *mutator, Str text) {
    Str word = any_word(mutator, text);
    size_t start = (size_t)(word.data - text.data);
    size_t rest = fuzz_below(mutator, 8) ? start + word.length : start;
    Text out = {.arena = &mutator->job.arena};
    text_append_bytes(&out, text.data, start);
    put_replacement(mutator, &out, text, word);
    text_puts(&out, rest == start ? " " : "");
    text_append_bytes(&out, text.data + rest, text.length - rest);
    return text_finish(&out);
}

size_t LLVMFuzzerCustomMutator(char *data, size_t size, size_t max_size, unsigned seed) {
    return fuzz_mutate_with(change_word, data, size, max_size, seed);
}
