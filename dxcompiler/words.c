// Lists of arguments.
#include "words.h"

#include <string.h>
#include <wchar.h>

static bool require(Words *words, bool holds, HRESULT failure) {
    if (!holds && words->status == S_OK)
        words->status = failure;
    return words->status == S_OK;
}

static bool make_room(Words *words) {
    if (words->count < words->capacity)
        return true;
    size_t capacity = 2 * (size_t)words->capacity + 32;
    void **items = heap_allocate(words->heap, capacity * sizeof *items);
    if (!items)
        return false;
    if (words->count > 0)
        memcpy(items, words->items, words->count * sizeof *items);
    heap_free(words->heap, words->items);
    words->items = items;
    words->capacity = (uint32_t)capacity;
    return true;
}

void words_add_joined(Words *words, const DxcBuffer *pieces, size_t count) {
    size_t null_size = text_unit_size(words->code_page), size = null_size;
    for (size_t i = 0; i < count; i++)
        size += text_convert(pieces[i], words->code_page, NULL);
    char *at = words->status == S_OK && make_room(words) ? heap_allocate(words->heap, size) : NULL;
    if (!at) {
        require(words, false, E_OUTOFMEMORY);
        return;
    }
    words->items[words->count++] = at;
    for (size_t i = 0; i < count; i++)
        at += text_convert(pieces[i], words->code_page, at);
    memset(at, 0, null_size);
}

HRESULT words_add_utf8(Words *words, const char *const *strings, uint32_t count) {
    for (uint32_t i = 0; i < count && require(words, strings && strings[i], E_INVALIDARG); i++)
        words_add_joined(words, (DxcBuffer[]){text_of_utf8(strings[i])}, 1);
    return words->status;
}

HRESULT words_add_wide(Words *words, const wchar_t *const *strings, uint32_t count) {
    for (uint32_t i = 0; i < count && require(words, strings && strings[i], E_INVALIDARG); i++)
        words_add_joined(words, (DxcBuffer[]){text_of_wide(strings[i])}, 1);
    return words->status;
}

HRESULT words_add_defines(Words *words, const DxcDefine *defines, uint32_t count) {
    for (uint32_t i = 0; i < count && require(words, defines && defines[i].name, E_INVALIDARG);
         i++) {
        const wchar_t *value = defines[i].value;
        DxcBuffer pieces[] = {text_of_wide(defines[i].name), text_of_utf8("="),
                              text_of_wide(value ? value : L"")};
        words_add_utf8(words, (const char *[]){"-D"}, 1);
        words_add_joined(words, pieces, value ? 3 : 1);
    }
    return words->status;
}

// "/Tools/include" is a path.
static bool is_flag(const wchar_t *argument, wchar_t letter) {
    return argument &&
           (argument[0] == '-' || (argument[0] == '/' && !wcspbrk(argument + 1, L"/."))) &&
           argument[1] == letter;
}

HRESULT words_add_parameters(Words *words, const Parameters *given) {
    bool has_entry_point = given->entry_point && given->entry_point[0] != '\0';
    bool has_profile = given->profile && given->profile[0] != '\0';
    if (has_entry_point)
        words_add_wide(words, (const wchar_t *[]){L"-E", given->entry_point}, 2);
    if (has_profile)
        words_add_wide(words, (const wchar_t *[]){L"-T", given->profile}, 2);
    if (given->argument_count > 0 && !given->arguments)
        return words->status = E_INVALIDARG;
    // Those two override the same flags among the arguments.
    for (uint32_t i = 0; i < given->argument_count; i++) {
        const wchar_t *argument = given->arguments[i];
        if ((has_entry_point && is_flag(argument, 'E')) || (has_profile && is_flag(argument, 'T')))
            i += argument[2] == '\0';
        else
            words_add_wide(words, &argument, 1);
    }
    return words_add_defines(words, given->defines, given->define_count);
}

void words_destroy(Words *words) {
    for (uint32_t i = 0; i < words->count; i++)
        heap_free(words->heap, words->items[i]);
    heap_free(words->heap, words->items);
}
