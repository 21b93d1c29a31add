// A DXIL container, for every tool that takes one.
//
// The mutator changes one part and joins them again, unsigned. It takes bitcode apart into records,
// since one changed bit there would garble all that follows.
#include "direct3d_reflection.h"
#include "dxil/bitcode/stream.h"
#include "dxil/container/container.h"
#include "fuzz.h"
#include "mutation.h"

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
    UmberToolInfo info = {.struct_size = sizeof info, .input = data, .input_size = size};
    fuzz_finish(umber_validate(NULL, &info));
    fuzz_finish(umber_disassemble(NULL, &info));
    fuzz_finish(umber_reflect(NULL, data, size));
    fuzz_finish(umber_read_dxil(NULL, data, size));
    fuzz_direct3d_reflection(data, size);
    // From its STAT part on, a container reads as the bare parts of -Fre.
    for (size_t at = 0; at + 4 <= size; at += 4) {
        if (memcmp(data + at, "STAT", 4) == 0) {
            fuzz_direct3d_reflection(data + at, size - at);
            break;
        }
    }
    return 0;
}

typedef struct Entry {
    BcEntry kind;
    uint32_t code, field_count;
    uint64_t *fields; // with room for one more
} Entry;

typedef VEC(Entry) Entries;

static void read_block(BcStream *stream, Entries *entries) {
    Arena *arena = &stream->job->arena;
    job_descend(stream->job, 0);
    vec_push(arena, entries, (Entry){.kind = BC_ENTRY_BLOCK, .code = stream->code});
    BcBlock block = bc_enter_block(stream);
    for (BcEntry kind; (kind = bc_next_entry(stream, &block)) != BC_ENTRY_END;) {
        if (kind == BC_ENTRY_BLOCK) {
            read_block(stream, entries);
            continue;
        }
        Entry record = {kind, stream->code, bc_fields_left(stream), NULL};
        record.fields = NEW_ARRAY(arena, uint64_t, record.field_count + 1);
        for (uint32_t i = 0; i < record.field_count; i++)
            record.fields[i] = bc_field(stream);
        vec_push(arena, entries, record);
    }
    vec_push(arena, entries, (Entry){.kind = BC_ENTRY_END});
    job_ascend(stream->job);
}

typedef struct Bits {
    Text *out;
    uint64_t waiting;
    uint32_t count;
} Bits;

static void put_bits(Bits *bits, uint32_t value, uint32_t width) {
    bits->waiting |= (uint64_t)value << bits->count;
    bits->count += width;
    if (bits->count < 32)
        return;
    dxil_put_words(bits->out, BC_LIST((uint32_t)bits->waiting));
    bits->waiting >>= 32;
    bits->count -= 32;
}

static void put_number(Bits *bits, uint64_t value, uint32_t width) {
    uint32_t more = 1U << (width - 1);
    for (; value >= more; value >>= width - 1)
        put_bits(bits, (uint32_t)(value % more) | more, width);
    put_bits(bits, (uint32_t)value, width);
}

// Writes no abbreviations.
static void write_entries(Text *out, const Entries *entries) {
    enum { WIDTH = 2 };
    Bits bits = {.out = out};
    Words starts = {0};
    put_bits(&bits, BITCODE_MAGIC, 32);
    for (const Entry *entry = entries->items; entry < entries->items + entries->count; entry++) {
        if (entry->kind == BC_ENTRY_RECORD) {
            put_bits(&bits, ABBREVIATION_NONE, WIDTH);
            put_number(&bits, entry->code, 6);
            put_number(&bits, entry->field_count, 6);
            for (uint32_t i = 0; i < entry->field_count; i++)
                put_number(&bits, entry->fields[i], 6);
        } else if (entry->kind == BC_ENTRY_BLOCK) {
            put_bits(&bits, ABBREVIATION_ENTER_BLOCK, WIDTH);
            put_number(&bits, entry->code, 8);
            put_number(&bits, WIDTH, 4);
            put_bits(&bits, 0, (32 - bits.count) % 32);
            put_bits(&bits, 0, 32);
            vec_push(out->arena, &starts, (uint32_t)out->length);
        } else {
            put_bits(&bits, ABBREVIATION_END_BLOCK, WIDTH);
            put_bits(&bits, 0, (32 - bits.count) % 32);
            uint32_t start = vec_pop(&starts);
            dxil_set_word(out, start - 4, ((uint32_t)out->length - start) / 4);
        }
    }
}

static void change_record(Mutator *mutator, Entries *entries) {
    Entry *record = &entries->items[fuzz_below(mutator, entries->count)];
    Entry *other = &entries->items[fuzz_below(mutator, entries->count)];
    if (record->kind != BC_ENTRY_RECORD)
        return;
    uint32_t at = fuzz_below(mutator, record->field_count);
    uint64_t *field = &record->fields[at];
    switch (fuzz_below(mutator, 12)) {
    case 0:
        record->code = fuzz_below(mutator, 48);
        break;
    case 1:
        record->field_count = fuzz_below(mutator, 2) ? at : record->field_count + 1;
        break;
    case 2:
        *record = other->kind == BC_ENTRY_RECORD ? *other : *record;
        break;
    case 3:
        entries->count--;
        memmove(record, record + 1,
                (size_t)(entries->items + entries->count - record) * sizeof *record);
        break;
    case 4:
        *field = (uint64_t)fuzz_number(mutator, 0) << 32 | fuzz_number(mutator, 0);
        break;
    case 5:
    case 6:
    case 7: // most fields name an earlier type, value or node
        *field = fuzz_below(mutator, 2 * (uint32_t)*field + 8);
        break;
    default:
        *field = fuzz_number(mutator, (uint32_t)*field);
    }
}

static Str change_program(Mutator *mutator, Str part) {
    enum { SIZE_AT = 4, BITCODE_SIZE_AT = 20 };
    Str bitcode = dxil_part_bitcode(&mutator->job, part);
    BcStream stream;
    Entries entries = {0};
    BcBlock outside = bc_open_stream(&stream, &mutator->job, bitcode);
    if (bc_next_entry(&stream, &outside) != BC_ENTRY_BLOCK)
        return part;
    read_block(&stream, &entries);
    change_record(mutator, &entries);
    size_t header_size = (size_t)(bitcode.data - part.data);
    Text out = {.arena = &mutator->job.arena};
    text_append_bytes(&out, part.data, header_size);
    write_entries(&out, &entries);
    dxil_set_word(&out, SIZE_AT, (uint32_t)out.length / 4);
    dxil_set_word(&out, BITCODE_SIZE_AT, (uint32_t)(out.length - header_size));
    return text_finish(&out);
}

static Str change_word(Mutator *mutator, Str part) {
    Text out = {.arena = &mutator->job.arena};
    size_t at = (size_t)4 * fuzz_below(mutator, (uint32_t)part.length / 4);
    text_append(&out, part);
    if (part.length >= 4)
        dxil_set_word(&out, at, fuzz_number(mutator, dxil_word_in(part, at)));
    return text_finish(&out);
}

static Str change_container(Mutator *mutator, Str input) {
    DxilParts parts = dxil_split_parts(&mutator->job, input);
    const DxilPart *code = dxil_find_part(&parts, fuzz_below(mutator, 3) ? "DXIL" : "STAT");
    if (parts.count == 0)
        return STR("");
    DxilPart *part =
        &parts.items[code && fuzz_below(mutator, 2) ? (uint32_t)(code - parts.items)
                                                    : fuzz_below(mutator, parts.count)];
    bool is_program = strcmp(part->tag, "DXIL") == 0 || strcmp(part->tag, "STAT") == 0;
    if (fuzz_below(mutator, 32) == 0)
        *part = vec_pop(&parts);
    else if (is_program && fuzz_below(mutator, 16))
        part->data = change_program(mutator, part->data);
    else
        part->data = change_word(mutator, part->data);
    return dxil_join_parts(&mutator->job.arena, &parts, false);
}

size_t LLVMFuzzerCustomMutator(char *data, size_t size, size_t max_size, unsigned seed) {
    return fuzz_mutate_with(change_container, data, size, max_size, seed);
}
