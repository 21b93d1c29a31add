// The methods of LSP 3.17 that are served, and the start and end of a session.
#include "lsp.h"

json_t *range_to_json(UmberRange range) {
    bool is_placed = range.start.line > 0;
    return json_pack("{s{si si} s{si si}}", "start", "line", range.start.line - is_placed,
                     "character", range.start.column - is_placed, "end", "line",
                     range.end.line - is_placed, "character", range.end.column - is_placed);
}

json_t *location_to_json(const File *file, UmberRange range) {
    return json_pack("{ss so}", "uri", file->uri, "range", range_to_json(range));
}

File *requested_file(Server *s, const json_t *params) {
    const char *uri = json_string_value(find_json(params, "textDocument.uri"));
    File *file = uri ? file_of_uri(s, uri) : NULL;
    if (file) {
        switch_buffer(s, file, uri);
        look_at_disk(s, file);
    }
    if (file && file->text)
        return file;
    fail(s, INVALID_PARAMS,
         uri ? format_text("%s is not open, and is no file", uri)
             : format_text("textDocument.uri is missing"));
    return NULL;
}

static uint32_t counted_from_1(const json_t *number) {
    json_int_t value = json_integer_value(number);
    return !json_is_integer(number) || value < 0 ? 0
           : value < INT32_MAX                   ? (uint32_t)value + 1
                                                 : INT32_MAX;
}

bool requested_cursor(Server *s, const json_t *params, Cursor *cursor) {
    *cursor =
        (Cursor){requested_file(s, params), counted_from_1(find_json(params, "position.line")),
                 counted_from_1(find_json(params, "position.character"))};
    if (cursor->file && (cursor->line == 0 || cursor->column == 0))
        fail(s, INVALID_PARAMS, format_text("the position needs a line and a character"));
    return s->error_code == 0;
}

static void read_capabilities(Server *s, const json_t *client) {
    const json_t *document = find_json(client, "textDocument");
    s->counts_utf16 = !has_string(find_json(client, "general.positionEncodings"), "utf-8");
    s->takes_markdown = has_string(find_json(document, "hover.contentFormat"), "markdown");
    s->takes_inactive_regions =
        json_is_true(find_json(document, "inactiveRegionsCapabilities.inactiveRegions"));
    s->takes_symbol_trees =
        json_is_true(find_json(document, "documentSymbol.hierarchicalDocumentSymbolSupport"));
    s->watches_files =
        json_is_true(find_json(client, "workspace.didChangeWatchedFiles.dynamicRegistration"));
    s->refreshes_tokens =
        json_is_true(find_json(client, "workspace.semanticTokens.refreshSupport"));
}

static void change_root(Server *s, const json_t *uri, bool is_added) {
    char *path = json_is_string(uri) ? uri_to_path(json_string_value(uri)) : NULL;
    char *real = path ? system_real_path(path) : NULL;
    for (size_t i = json_array_size(s->roots); real && i > 0; i--)
        if (strcmp(json_string_value(json_array_get(s->roots, i - 1)), real) == 0)
            json_array_remove(s->roots, i - 1);
    if (real && is_added) {
        json_array_append_new(s->roots, json_string_nocheck(real));
        if (ends_with(path, "/"))
            path[strlen(path) - 1] = '\0';
        json_object_set_new_nocheck(s->root_links, real, json_string_nocheck(path));
    }
    free(real);
    free(path);
}

static void change_roots(Server *s, const json_t *folders, bool are_added) {
    for (size_t i = 0; i < json_array_size(folders); i++)
        change_root(s, find_json(json_array_get(folders, i), "uri"), are_added);
}

static json_t *initialise(Server *s, const json_t *params) {
    if (s->is_initialised)
        return fail(s, INVALID_REQUEST, format_text("the server is initialised already"));
    s->is_initialised = true;
    read_capabilities(s, find_json(params, "capabilities"));
    change_roots(s, find_json(params, "workspaceFolders"), true);
    if (json_array_size(s->roots) == 0)
        change_root(s, find_json(params, "rootUri"), true);
    json_t *batches = find_json(params, "initializationOptions.batchFiles");
    s->given_batches = json_array_size(batches) > 0 ? json_incref(batches) : NULL;

    enum { INCREMENTAL = 2 };
    json_t *capabilities =
        json_pack("{ss s{sb si sb} s{s[ssssss]} s{s[ss]} s{sb} s{so sb} s{so} s{s{sb sb}}}",
                  "positionEncoding", s->counts_utf16 ? "utf-16" : "utf-8",                   //
                  "textDocumentSync", "openClose", true, "change", INCREMENTAL, "save", true, //
                  "completionProvider", "triggerCharacters", ".", ":", "\"", "<", "/", "#",   //
                  "signatureHelpProvider", "triggerCharacters", "(", ",",                     //
                  "renameProvider", "prepareProvider", true,                                  //
                  "semanticTokensProvider", "legend", semantic_legend(), "full", true,        //
                  "executeCommandProvider", "commands", command_names(),                      //
                  "workspace", "workspaceFolders", "supported", true, "changeNotifications", true);
    static const char *const providers[] = {"hoverProvider",           "definitionProvider",
                                            "referencesProvider",      "documentSymbolProvider",
                                            "workspaceSymbolProvider", "documentHighlightProvider"};
    for (size_t i = 0; i < COUNT_OF(providers); i++)
        json_object_set_new(capabilities, providers[i], json_true());
    return json_pack("{so s{ss ss}}", "capabilities", capabilities, "serverInfo", "name",
                     "umber-lsp", "version", umber_version());
}

static json_t *start_watching(Server *s, const json_t *params) {
    (void)params;
    if (s->watches_files)
        send_request(s, "client/registerCapability",
                     json_pack("{s[{ss ss s{s[{so} {ss}]}}]}", "registrations", "id", "files",
                               "method", "workspace/didChangeWatchedFiles", "registerOptions",
                               "watchers", "globPattern", take_text(watched_pattern()),
                               "globPattern", "**/shadertoolsconfig.json"));
    return NULL;
}

static json_t *notice_saving(Server *s, const json_t *params) {
    (void)params;
    refresh_project(s);
    reconsider_guesses(s);
    return NULL;
}

static json_t *notice_changed_files(Server *s, const json_t *params) {
    enum { CREATED = 1 };
    const json_t *changes = find_json(params, "changes");
    for (size_t i = 0; i < json_array_size(changes); i++) {
        const char *uri = json_string_value(find_json(json_array_get(changes, i), "uri"));
        if (uri && json_integer_value(find_json(json_array_get(changes, i), "type")) == CREATED)
            notice_created_file(s, file_of_uri(s, uri));
    }
    refresh_project(s);
    reconsider_guesses(s);
    return NULL;
}

static json_t *notice_changed_roots(Server *s, const json_t *params) {
    change_roots(s, find_json(params, "event.removed"), false);
    change_roots(s, find_json(params, "event.added"), true);
    load_project(s);
    return NULL;
}

static json_t *shut_down(Server *s, const json_t *params) {
    (void)params;
    s->is_shut_down = true;
    return NULL;
}

static const struct {
    const char *name;
    Handler *handler;
    bool is_request;
} methods[] = {
    {"initialize", initialise, true},
    {"initialized", start_watching, false},
    {"shutdown", shut_down, true},
    {"textDocument/didOpen", open_document, false},
    {"textDocument/didChange", change_document, false},
    {"textDocument/didSave", notice_saving, false},
    {"textDocument/didClose", close_document, false},
    {"textDocument/completion", complete, true},
    {"textDocument/hover", hover, true},
    {"textDocument/signatureHelp", signature_help, true},
    {"textDocument/definition", go_to_definition, true},
    {"textDocument/references", find_references, true},
    {"textDocument/documentHighlight", highlight_references, true},
    {"textDocument/prepareRename", prepare_rename, true},
    {"textDocument/rename", rename_symbol, true},
    {"textDocument/documentSymbol", document_symbols, true},
    {"textDocument/semanticTokens/full", semantic_tokens, true},
    {"workspace/symbol", workspace_symbols, true},
    {"workspace/executeCommand", execute_command, true},
    {"workspace/didChangeWatchedFiles", notice_changed_files, false},
    {"workspace/didChangeWorkspaceFolders", notice_changed_roots, false},
    {"umber/finishChecking", finish_checking, true},
};

static json_t *dispatch(Server *s, const char *method, const json_t *params, bool is_request) {
    if (strcmp(method, "exit") == 0)
        exit(s->is_shut_down ? EXIT_SUCCESS : EXIT_FAILURE);
    if (s->is_shut_down)
        return fail(s, INVALID_REQUEST, format_text("the server has been shut down"));
    if (!s->is_initialised && strcmp(method, "initialize") != 0)
        return fail(s, NOT_INITIALISED, format_text("`initialize` must come first"));
    if (s->is_initialised && !s->is_loaded)
        load_project(s);
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        if (methods[i].is_request == is_request && strcmp(method, methods[i].name) == 0)
            return methods[i].handler(s, params);
    return is_request ? fail(s, METHOD_NOT_FOUND, format_text("there is no request '%s'", method))
                      : NULL;
}

void serve_message(Server *s, const json_t *message) {
    json_t *id = json_object_get(message, "id"), *result = NULL;
    const char *method = json_string_value(json_object_get(message, "method"));
    if (!method && (json_object_get(message, "result") || json_object_get(message, "error")))
        return; // no answer of the client's matters
    bool has_id = json_is_number(id) || json_is_string(id), is_valid = method && (has_id || !id);
    s->round++;
    s->error_code = 0;
    if (is_valid)
        result = dispatch(s, method, json_object_get(message, "params"), has_id);
    else
        fail(s, INVALID_REQUEST, format_text("a message needs a method, and a request an id"));

    if (s->error_code != 0 && (has_id || !is_valid)) {
        send_message(json_pack("{sO? s{si so}}", "id", has_id ? id : NULL, "error", "code",
                               s->error_code, "message", text_to_json(s->error_message)));
    } else if (has_id) {
        send_message(json_pack("{sO sO?}", "id", id, "result", result));
    } else if (s->error_code == INVALID_PARAMS) { // a notification has no answer to carry it
        notify("window/logMessage",
               json_pack("{si so}", "type", 1, "message",
                         take_text(format_text("%s: %s", method, s->error_message))));
    }
    json_decref(result);
}
