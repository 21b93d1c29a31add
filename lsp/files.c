// Files: their paths and URIs, their text from the disk or the editor, and the editor's edits.
#include "lsp.h"

#include <ctype.h>

enum { MAX_FILE_SIZE = 256 << 20 };

const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

// That of a file at the top is empty, so that a `/` may be added to any.
char *folder_of(const char *path) {
    size_t length = (size_t)(base_name(path) - path);
    return copy_text(path, length - (length > 0));
}

char *join_path(const char *folder, const char *path) {
    bool is_absolute = path[0] == '/' || path[0] == '\\' || (path[0] != '\0' && path[1] == ':');
    char *joined = is_absolute ? format_text("%s", path) : format_text("%s/%s", folder, path);
    for (char *at = joined; (at = strchr(at, '\\')) != NULL;)
        *at = '/';
    return joined;
}

// Null unless it is a file's.
char *uri_to_path(const char *uri) {
    if (!starts_with(uri, "file:"))
        return NULL;
    uri += strlen("file:");
    if (starts_with(uri, "///") || starts_with(uri, "//localhost/"))
        uri = strchr(uri + 2, '/');
    char *path = allocate(strlen(uri) + 1), *end = path;
    for (; *uri != '\0'; uri++) {
        *end++ = *uri;
        if (*uri == '%' && isxdigit((unsigned char)uri[1]) && isxdigit((unsigned char)uri[2])) {
            end[-1] = (char)strtol((const char[]){uri[1], uri[2], '\0'}, NULL, 16);
            uri += 2;
        }
    }
    *end = '\0';
    if (end - path > 2 && path[0] == '/' && path[2] == ':') // as in /C:/shaders
        memmove(path, path + 1, (size_t)(end - path));
    return path;
}

static char *path_to_uri(const char *path) {
    char *uri = allocate(sizeof "file:///" + 3 * strlen(path)), *end = uri;
    end += sprintf(end, "file:%s", path[0] != '/' ? "///" : path[1] != '/' ? "//" : "");
    for (; *path != '\0'; path++) {
        unsigned char byte = (unsigned char)*path;
        end += sprintf(end, isalnum(byte) || strchr("/-._~:", byte) ? "%c" : "%%%02X", byte);
    }
    return uri;
}

// A client that opened its workspace through a link would take the real path for another file.
static char *uri_for_client(const Server *s, const char *path) {
    const char *root;
    json_t *link;
    json_object_foreach(s->root_links, root, link) {
        if (starts_with(path, root) && path[strlen(root)] == '/') {
            char *linked = format_text("%s%s", json_string_value(link), path + strlen(root));
            char *uri = path_to_uri(linked);
            free(linked);
            return uri;
        }
    }
    return path_to_uri(path);
}

// For a file that is not there, its folder is made real.
static char *real_path(const char *path) {
    char *real = system_real_path(path);
    if (real)
        return real;
    char *folder = folder_of(path), *real_folder = system_real_path(folder);
    real = real_folder ? join_path(real_folder, base_name(path)) : format_text("%s", path);
    free(real_folder);
    free(folder);
    return real;
}

static File *find_file(const Server *s, const char *key) {
    const json_t *number = json_object_get(s->file_numbers, key);
    return number ? s->files.items[json_integer_value(number)] : NULL;
}

// Takes the path and the URI.
static void add_file(Server *s, const char *key, char *path, char *uri) {
    File *file = allocate(sizeof *file);
    *file = (File){.path = path, .uri = uri};
    json_object_set_new_nocheck(s->file_numbers, key, json_integer((json_int_t)s->files.count));
    PUSH(&s->files, file);
}

File *file_at(Server *s, const char *folder, const char *path) {
    char *joined = join_path(folder, path);
    if (!find_file(s, joined)) {
        char *real = real_path(joined);
        if (!find_file(s, real))
            add_file(s, real, format_text("%s", real), uri_for_client(s, real));
        json_object_set_nocheck(s->file_numbers, joined, json_object_get(s->file_numbers, real));
        free(real);
    }
    File *file = find_file(s, joined);
    free(joined);
    return file;
}

File *file_of_uri(Server *s, const char *uri) {
    char *path = uri_to_path(uri);
    // A buffer that was never saved, or a file from a repository's history, is in no folder.
    if (!path && !find_file(s, uri))
        add_file(s, uri, format_text("unsaved.hlsl"), format_text("%s", uri));
    File *file = path ? file_at(s, "", path) : find_file(s, uri);
    free(path);
    return file;
}

// Takes the text, which may be null.
static void set_text(Server *s, File *file, char *text, size_t size) {
    bool is_same = text && file->text ? size == file->size && memcmp(text, file->text, size) == 0
                                      : text == file->text;
    free(file->text);
    file->text = text;
    file->size = size;
    if (!is_same)
        file->changed = ++s->now;
}

static char *read_whole(const char *path, size_t *size) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    FILE *stream = system_open(path);
    if (!stream)
        return NULL;
    char *text = allocate(*size + 1);
    *size = fread(text, 1, *size, stream);
    text[*size] = '\0';
    fclose(stream);
    size_t mark = strlen(byte_order_mark);
    if (strncmp(text, byte_order_mark, mark) == 0) // editors do not count it
        memmove(text, text + mark, (*size -= mark) + 1);
    return text;
}

void look_at_disk(Server *s, File *file) {
    if (file->is_open || file->looked_at == s->round)
        return;
    bool is_new = file->looked_at == 0;
    file->looked_at = s->round;
    DiskStamp stamp = strchr(file->path, '/') ? system_stamp(file->path) : (DiskStamp){0};
    if (!is_new && stamp.time == file->stamp.time && stamp.size == file->stamp.size)
        return;
    file->stamp = stamp;
    size_t size = (size_t)stamp.size;
    char *text =
        stamp.time != 0 && stamp.size <= MAX_FILE_SIZE ? read_whole(file->path, &size) : NULL;
    Moment before = file->changed;
    set_text(s, file, text, text ? size : 0);
    if (before != 0 || !is_new)
        s->must_glance |= file->changed != before;
}

size_t count_columns(const Server *s, const char *text, size_t size) {
    size_t columns = s->counts_utf16 ? 0 : size;
    for (size_t at = 0; at < size && s->counts_utf16; at++)
        columns += (size_t)((text[at] & 0xC0) != 0x80) + ((unsigned char)text[at] >= 0xF0);
    return columns;
}

size_t skip_columns(const Server *s, const char *text, size_t size, json_int_t columns) {
    size_t at = 0;
    for (; at < size && text[at] != '\n' && text[at] != '\r'; at++) {
        columns -= (json_int_t)count_columns(s, text + at, 1);
        if (columns < 0)
            break;
    }
    return at;
}

size_t offset_in(const Server *s, const File *file, json_int_t line, json_int_t column) {
    size_t at = 0;
    for (; line > 0 && at < file->size; at++)
        line -= file->text[at] == '\n' || (file->text[at] == '\r' && file->text[at + 1] != '\n');
    return at + skip_columns(s, file->text + at, file->size - at, column > 0 ? column : 0);
}

static bool find_offset(const Server *s, const File *file, const json_t *position, size_t *offset) {
    const json_t *line = find_json(position, "line"), *column = find_json(position, "character");
    *offset = offset_in(s, file, json_integer_value(line), json_integer_value(column));
    return json_is_integer(line) && json_is_integer(column);
}

static bool apply_change(Server *s, File *file, const json_t *change) {
    const json_t *text = find_json(change, "text"), *range = find_json(change, "range");
    size_t start = 0, end = file->size, added = json_string_length(text);
    if (!json_is_string(text) ||
        (json_is_object(range) &&
         !(find_offset(s, file, find_json(range, "start"), &start) &&
           find_offset(s, file, find_json(range, "end"), &end) && start <= end)))
        return false;
    size_t size = start + added + (file->size - end);
    char *changed = allocate(size + 1);
    memcpy(changed, file->text, start);
    memcpy(changed + start, json_string_value(text), added);
    memcpy(changed + start + added, file->text + end, file->size - end + 1);
    set_text(s, file, changed, size);
    return true;
}

static void unlist_open_file(Server *s, const File *file) {
    size_t kept = 0;
    for (size_t i = 0; i < s->open.count; i++)
        if (s->open.items[i] != file)
            s->open.items[kept++] = s->open.items[i];
    s->open.count = kept;
}

static void note_edit(Server *s, File *file, json_int_t version) {
    file->version = version;
    unlist_open_file(s, file);
    PUSH(&s->open, file);
    // Each version gets its diagnostics, even if they are the same.
    json_decref(file->published);
    file->published = json_null();
    file->glanced = 0;
    restart_checking(s);
}

// Through links, one file may be open in several buffers. The last that a message named counts.
static void use_buffer(Server *s, File *file, const char *uri, const json_t *text) {
    bool is_other = strcmp(file->uri, uri) != 0;
    if (is_other && json_array_size(file->published) > 0)
        notify("textDocument/publishDiagnostics",
               json_pack("{ss s[]}", "uri", file->uri, "diagnostics"));
    if (!file->other_buffers)
        file->other_buffers = json_object();
    if (is_other && file->is_open)
        json_object_set_new(
            file->other_buffers, file->uri,
            json_pack("[o I]", json_stringn_nocheck(file->text, file->size), file->version));
    free(file->uri);
    file->uri = format_text("%s", uri);
    file->is_open = true;
    size_t size = json_string_length(text);
    set_text(s, file, copy_text(json_string_value(text), size), size);
    json_object_del(file->other_buffers, file->uri);
}

void switch_buffer(Server *s, File *file, const char *uri) {
    const json_t *buffer = json_object_get(file->other_buffers, uri);
    if (!buffer)
        return;
    json_int_t version = json_integer_value(json_array_get(buffer, 1));
    use_buffer(s, file, uri, json_array_get(buffer, 0));
    note_edit(s, file, version);
}

json_t *open_document(Server *s, const json_t *params) {
    const char *uri = json_string_value(find_json(params, "textDocument.uri"));
    const json_t *text = find_json(params, "textDocument.text");
    if (!uri || !json_is_string(text))
        return fail(s, INVALID_PARAMS, format_text("the document needs a uri and a text"));
    File *file = file_of_uri(s, uri);
    use_buffer(s, file, uri, text);
    note_edit(s, file, json_integer_value(find_json(params, "textDocument.version")));
    notice_opened_file(s, file);
    return NULL;
}

static File *requested_open_file(Server *s, const json_t *params) {
    File *file = requested_file(s, params);
    if (file && !file->is_open)
        fail(s, INVALID_PARAMS, format_text("%s is not open", file->uri));
    return file && file->is_open ? file : NULL;
}

json_t *change_document(Server *s, const json_t *params) {
    File *file = requested_open_file(s, params);
    const json_t *changes = find_json(params, "contentChanges");
    if (!file)
        return NULL;
    note_edit(s, file, json_integer_value(find_json(params, "textDocument.version")));
    for (size_t i = 0; i < json_array_size(changes); i++)
        if (!apply_change(s, file, json_array_get(changes, i)))
            return fail(s, INVALID_PARAMS, format_text("a change needs a text, and a sound range"));
    return NULL;
}

json_t *close_document(Server *s, const json_t *params) {
    File *file = requested_open_file(s, params);
    if (!file)
        return NULL;
    unlist_open_file(s, file);
    file->is_open = false;
    if (json_object_size(file->other_buffers) > 0) {
        switch_buffer(s, file, json_object_iter_key(json_object_iter(file->other_buffers)));
        return NULL;
    }
    file->looked_at = 0;
    look_at_disk(s, file);
    restart_checking(s);
    return NULL;
}
