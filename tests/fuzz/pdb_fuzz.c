// A PDB, or a container with debug information, for all that reads or edits one.
//
// The mutator changes a word of the MSF file's tables, or one of a part, and then writes the file
// again around it.
#include "dxil/container/pdb.h"
#include "fuzz.h"
#include "mutation.h"

// Stands in for zlib, so that what follows it is reached: it repeats the bytes.
static bool expand(void *user, const void *data, size_t size, void *out, size_t out_size) {
    (void)user;
    for (size_t i = 0; size > 0 && i < out_size; i++)
        ((char *)out)[i] = ((const char *)data)[i % size];
    return size > 0;
}

static bool give_input(void *input, const char *path, const void **data, size_t *size) {
    (void)path;
    *data = ((const Str *)input)->data;
    *size = ((const Str *)input)->length;
    return true;
}

static void read_pdb(const char *data, size_t size) {
    UmberResult *result =
        umber_read_pdb(NULL, &(UmberPdbInfo){sizeof(UmberPdbInfo), data, size, expand, NULL});
    const UmberPdb *pdb = umber_result_pdb(result);
    for (size_t i = 0; pdb && i < pdb->source_count; i++)
        if (strlen(pdb->sources[i]->path) > 1032 * size ||
            pdb->sources[i]->text[pdb->sources[i]->size] != '\0')
            fuzz_fail("a source does not end in a null", result);
    for (size_t i = 0; pdb && i < pdb->argument_count; i++)
        if (strlen(pdb->arguments[i]->name) + strlen(pdb->arguments[i]->value) > 8 * size)
            fuzz_fail("an argument is longer than the PDB could hold", result);
    fuzz_finish(result);
}

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
    static const char *const edits[][8] = {
        {"-dumpbin", "in", "-Fd", "folder/", "-Qstrip_debug", "-Qpdb_in_private", "-Frs", "a"},
        {"-dumpbin", "in", "-setrootsignature", "in", "-getprivate", "a", "-Fc", "b"}};
    read_pdb(data, size);
    fuzz_finish(umber_split_container(NULL, data, size));
    fuzz_finish(umber_check_root_signature(NULL, data, size));
    umber_container_is_signed(data, size);
    for (size_t i = 0; i < COUNT_OF(edits); i++)
        fuzz_finish(umber_compile(NULL, &(UmberCompileInfo){.struct_size = sizeof(UmberCompileInfo),
                                                            .arguments = edits[i],
                                                            .argument_count = COUNT_OF(edits[i]),
                                                            .read_file = give_input,
                                                            .user = &(Str){data, size},
                                                            .flags = UMBER_ALL_OUTPUTS}));
    return 0;
}

// Sizes and offsets are mostly near the start, and in a SRCI part some are aligned only to 2.
static Str change_word(Mutator *mutator, Str bytes, uint32_t reach) {
    Text out = {.arena = &mutator->job.arena};
    size_t at = (size_t)2 * fuzz_below(mutator, min_u32(reach, (uint32_t)bytes.length) / 2);
    text_append(&out, bytes);
    if (at + 4 <= bytes.length)
        dxil_set_word(&out, at, fuzz_number(mutator, dxil_word_in(bytes, at)));
    return text_finish(&out);
}

static Str change_pdb(Mutator *mutator, Str input) {
    enum { HEADER_REACH = 64, TABLES_REACH = 2200, PART_REACH = 160 };
    Job *job = &mutator->job;
    bool is_pdb = dxil_is_pdb(input);
    if (fuzz_below(mutator, 4) == 0)
        return change_word(mutator, input, fuzz_below(mutator, 2) ? HEADER_REACH : TABLES_REACH);
    DxilPdb pdb = is_pdb ? dxil_read_pdb(job, input) : (DxilPdb){.container = input};
    DxilParts parts = dxil_split_parts(job, pdb.container);
    if (parts.count == 0)
        return STR("");
    DxilPart *part = &parts.items[fuzz_below(mutator, parts.count)];
    if (fuzz_below(mutator, 8) == 0)
        part->data.length = fuzz_below(mutator, (uint32_t)part->data.length);
    else
        part->data =
            change_word(mutator, part->data, fuzz_below(mutator, 2) ? PART_REACH : UINT32_MAX);
    pdb.container = dxil_join_parts(&job->arena, &parts, false);
    return is_pdb ? dxil_write_pdb(&job->arena, pdb) : pdb.container;
}

size_t LLVMFuzzerCustomMutator(char *data, size_t size, size_t max_size, unsigned seed) {
    return fuzz_mutate_with(change_pdb, data, size, max_size, seed);
}
