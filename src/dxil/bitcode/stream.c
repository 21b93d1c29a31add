// The bitstream's reader. Nothing that it is given can make it read outside the bytes.
#include "dxil/bitcode/stream.h"

enum { ITEMS_PER_BYTE = 16 };

typedef enum Encoding { LITERAL, FIXED, VARIABLE, ARRAY, CHARACTER, BLOB } Encoding;

typedef struct BcFieldForm {
    Encoding encoding;
    uint64_t value; // the literal, or the width
} FieldForm;

_Noreturn void bc_malformed(const BcStream *stream, const char *problem) {
    job_fatal(stream->job, 0, "the bitcode is malformed at byte %llu: %s",
              (unsigned long long)(stream->position / 8), problem);
}

void bc_spend(BcStream *stream, uint64_t count) {
    if (count > stream->budget)
        job_fatal(stream->job, 0, "the bitcode passes the limit of %d items for each of its bytes",
                  ITEMS_PER_BYTE);
    stream->budget -= count;
}

static uint64_t read_bits(BcStream *stream, uint32_t width) {
    if (stream->position + width > 8 * (uint64_t)stream->bytes.length)
        bc_malformed(stream, "it ends early");
    uint64_t value = 0;
    for (uint32_t done = 0; done < width;) {
        uint32_t skipped = (uint32_t)(stream->position % 8),
                 taken = min_u32(8 - skipped, width - done);
        value |= (uint64_t)((uint8_t)stream->bytes.data[stream->position / 8] >> skipped &
                            ((1U << taken) - 1))
                 << done;
        done += taken;
        stream->position += taken;
    }
    return value;
}

static uint64_t read_number(BcStream *stream, uint32_t width) {
    uint64_t more = UINT64_C(1) << (width - 1), value = 0;
    for (uint32_t shift = 0; shift < 64; shift += width - 1) {
        uint64_t chunk = read_bits(stream, width);
        value |= (chunk & (more - 1)) << shift;
        if (!(chunk & more))
            return value;
    }
    bc_malformed(stream, "a number is too long");
}

static void align(BcStream *stream) {
    stream->position = (stream->position + 31) / 32 * 32;
}

BcBlock bc_open_stream(BcStream *stream, Job *job, Str bytes) {
    *stream =
        (BcStream){.job = job, .bytes = bytes, .budget = ITEMS_PER_BYTE * (uint64_t)bytes.length};
    if (read_bits(stream, 32) != BITCODE_MAGIC)
        bc_malformed(stream, "its magic number is wrong");
    return (BcBlock){.number = BLOCK_COUNT, .width = 2, .end = 8 * (uint64_t)bytes.length};
}

BcBlock bc_enter_block(BcStream *stream) {
    BcBlock block = {.number = stream->code};
    uint64_t width = read_number(stream, 4);
    align(stream);
    uint64_t words = read_bits(stream, 32);
    block.end = stream->position + 32 * words;
    block.width = (uint32_t)width;
    if (width < 2 || width > 32 || block.end > 8 * (uint64_t)stream->bytes.length)
        bc_malformed(stream, "a block's header is wrong");
    return block;
}

void bc_skip_block(BcStream *stream) {
    stream->position = bc_enter_block(stream).end;
}

static BcAbbreviation read_abbreviation(BcStream *stream) {
    VEC(FieldForm) forms = {0};
    for (uint64_t count = read_number(stream, 5); forms.count < count;) {
        FieldForm form = {read_bits(stream, 1) ? LITERAL : (Encoding)read_bits(stream, 3), 0};
        if (form.encoding <= VARIABLE)
            form.value = read_number(stream, form.encoding == LITERAL ? 8 : 5);
        if (form.encoding <= VARIABLE && form.value == 0)
            form.encoding = LITERAL;
        bool is_last = forms.count + 1 == count,
             follows_array = forms.count > 0 && vec_last(&forms).encoding == ARRAY;
        if (form.encoding > BLOB || (form.encoding != LITERAL && form.value > 64) ||
            (form.encoding == VARIABLE && form.value < 2) ||
            (form.encoding == ARRAY && forms.count + 2 != count) ||
            (form.encoding == BLOB && (!is_last || follows_array)))
            bc_malformed(stream, "an abbreviation is wrong");
        vec_push(&stream->job->arena, &forms, form);
    }
    return (BcAbbreviation){forms.items, forms.count};
}

static void read_field(BcStream *stream, FieldForm form) {
    static const char characters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
    bc_spend(stream, 1);
    uint64_t value = form.value;
    if (form.encoding == FIXED)
        value = read_bits(stream, (uint32_t)form.value);
    else if (form.encoding == VARIABLE)
        value = read_number(stream, (uint32_t)form.value);
    else if (form.encoding != LITERAL)
        value = (uint8_t)characters[read_bits(stream, 6)];
    vec_push(&stream->job->arena, &stream->fields, value);
}

static void read_record(BcStream *stream, BcAbbreviation abbreviation) {
    stream->fields.count = stream->next_field = 0;
    for (uint32_t i = 0; i < abbreviation.count; i++) {
        FieldForm form = abbreviation.fields[i];
        if (form.encoding == ARRAY) {
            FieldForm each = abbreviation.fields[++i];
            for (uint64_t count = read_number(stream, 6); count > 0; count--)
                read_field(stream, each);
        } else if (form.encoding == BLOB) {
            uint64_t count = read_number(stream, 6);
            align(stream);
            for (; count > 0; count--)
                read_field(stream, (FieldForm){FIXED, 8});
            align(stream);
        } else {
            read_field(stream, form);
        }
    }
    stream->code = bc_field_below(stream, UINT32_MAX);
}

static BcAbbreviation find_abbreviation(BcStream *stream, const BcBlock *block, uint64_t number) {
    static const FieldForm plain[] = {{VARIABLE, 6}, {ARRAY, 0}, {VARIABLE, 6}};
    if (number == ABBREVIATION_NONE)
        return (BcAbbreviation){plain, COUNT_OF(plain)};
    uint64_t index = number - ABBREVIATION_FIRST;
    uint32_t shared = block->number < BLOCK_COUNT ? stream->shared[block->number].count : 0;
    if (index >= (uint64_t)shared + block->own.count)
        bc_malformed(stream, "an abbreviation is not defined");
    return index < shared ? stream->shared[block->number].items[index]
                          : block->own.items[index - shared];
}

static void read_block_information(BcStream *stream) {
    BcBlock block = bc_enter_block(stream);
    uint64_t target = BLOCK_COUNT;
    for (uint64_t kind; (kind = read_bits(stream, block.width)) != ABBREVIATION_END_BLOCK;) {
        if (kind == ABBREVIATION_DEFINE) {
            BcAbbreviation abbreviation = read_abbreviation(stream);
            if (target < BLOCK_COUNT)
                vec_push(&stream->job->arena, &stream->shared[target], abbreviation);
            continue;
        }
        read_record(stream, find_abbreviation(stream, &block, kind));
        target = stream->code == INFO_SET_BLOCK ? bc_field(stream) : target;
    }
    align(stream);
}

BcEntry bc_next_entry(BcStream *stream, BcBlock *block) {
    for (;;) {
        uint64_t kind = read_bits(stream, block->width);
        if (kind == ABBREVIATION_END_BLOCK) {
            align(stream);
            if (stream->position != block->end)
                bc_malformed(stream, "a block's length is wrong");
            return BC_ENTRY_END;
        }
        if (kind == ABBREVIATION_ENTER_BLOCK) {
            stream->code = (uint32_t)read_number(stream, 8);
            if (stream->code != BLOCK_INFO)
                return BC_ENTRY_BLOCK;
            read_block_information(stream);
        } else if (kind == ABBREVIATION_DEFINE) {
            BcAbbreviation abbreviation = read_abbreviation(stream);
            vec_push(&stream->job->arena, &block->own, abbreviation);
        } else {
            read_record(stream, find_abbreviation(stream, block, kind));
            return BC_ENTRY_RECORD;
        }
    }
}

bool bc_next_record(BcStream *stream, BcBlock *block) {
    BcEntry entry;
    while ((entry = bc_next_entry(stream, block)) == BC_ENTRY_BLOCK)
        bc_skip_block(stream);
    return entry == BC_ENTRY_RECORD;
}

uint64_t bc_field(BcStream *stream) {
    if (bc_fields_left(stream) == 0)
        bc_malformed(stream, "a record is too short");
    return stream->fields.items[stream->next_field++];
}

uint32_t bc_field_below(BcStream *stream, uint64_t limit) {
    uint64_t value = bc_field(stream);
    if (value >= limit)
        bc_malformed(stream, "a field is out of range");
    return (uint32_t)value;
}

Atom bc_text_fields(BcStream *stream) {
    Text text = {.arena = &stream->job->scratch};
    ArenaMark mark = arena_mark(text.arena);
    while (bc_fields_left(stream) > 0)
        text_putc(&text, (char)bc_field(stream));
    Atom atom = text.length > 0 ? atom_intern(&stream->job->atoms, text_finish(&text)) : 0;
    arena_rewind(text.arena, mark);
    return atom;
}
