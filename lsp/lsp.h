// umber-lsp: what the language server's files share. It has one thread. Between messages it checks
// jobs, one at a time, so a message never waits for more than one compile.
//
// JSON values also serve as its strings and tables. Running out of memory ends the program.
#ifndef UMBER_LSP_LSP_H
#define UMBER_LSP_LSP_H

#include "system.h"
#include "umber_analysis.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// A growable array. All zeros is an empty one.
#define LIST(Type)    \
    struct {          \
        Type *items;  \
        size_t count; \
    }
#define PUSH(list, ...)                                                              \
    ((list)->items = make_room((list)->items, (list)->count, sizeof *(list)->items), \
     (list)->items[(list)->count] = (__VA_ARGS__), (void)(list)->count++)

// A value of the server's clock, which ticks whenever a file changes. 0 is never.
typedef uint64_t Moment;

typedef struct Job Job;

// An #include, as includes.c understands it.
typedef struct Include {
    struct File *file;
    char *folder; // that -I must give; null if the file is beside its includer
    char *alias;  // the path's first part, if that is no real folder and stands for `folder`
} Include;

// A path that has been asked for, whether or not a file is there. It is never freed.
typedef struct File {
    char *path; // absolute and real, with `/` between folders
    char *uri;  // as the client spells it, if it has opened the file
    char *text; // followed by a null; null if there is no such file
    size_t size;
    bool is_open; // the text is the editor's, and not the disk's
    json_int_t version;
    json_t *other_buffers; // if it is open under more URIs, the text and the version of each
    DiskStamp stamp;
    Moment changed;
    uint64_t looked_at; // the round in which its stamp was last compared

    LIST(Include) includes;
    Moment includes_listed;
    uint64_t visited; // the last walk over includes that met it

    Job *job;           // that it is seen through
    Moment glanced;     // when it last had a glance through that
    Job *other_job;     // that last served for a line that is inactive in that
    uint32_t dead_line; // the last that was found to be inactive in all jobs that were tried
    Job *guess;         // that has it as its main file, and guesses its flags
    json_t *published;  // its diagnostics, as the client has them
    json_t *symbols;    // for the workspace's list
    Moment symbols_made;
    struct Draft *draft; // while one is being analysed
} File;

typedef LIST(File *) Files;

// Text that stands in for a file's, such as a rename would give it.
typedef struct Draft {
    char *text;
    size_t size;
    LIST(uint32_t) edits; // the offsets in the old text, ascending
    bool is_tried;
} Draft;

typedef struct Input {
    File *file;
    char *name; // the path by which the library knows it
} Input;

// One compile: a line of a batch file, or a guess for a shader that has none.
struct Job {
    json_t *arguments;
    char *folder; // that its paths are relative to
    File *batch;  // null for a guess
    uint32_t line;

    // Of a guess.
    json_t *mappings;       // from the start of an #include's path, to a folder
    size_t vulkan_mentions; // how often its files had `vk::`, when it last chose its target
    bool is_for_vulkan;

    // What it read when it last ran, with the places where it found nothing.
    File *main;
    LIST(Input) inputs;
    Moment scanned;

    json_t *problems;
    Moment glanced, checked; // when they were found without its code, and with it
    uint64_t searched;       // the last round in which a search analysed it
    json_t *conditions;      // its target, main file and defines, as a set of phrases
};

typedef struct Analysis {
    Job *job;
    UmberResult *result;
    Moment made;
} Analysis;

typedef struct Setting {
    File *file;
    Moment read;
} Setting;

enum { KEPT_ANALYSES = 4, SPARE_BLOCKS = 48 };

typedef struct Server {
    // The client's.
    bool is_initialised, is_shut_down;
    bool counts_utf16, takes_markdown, takes_inactive_regions, takes_symbol_trees;
    bool watches_files, refreshes_tokens;
    json_t *roots;         // the workspace's folders
    json_t *root_links;    // from each of those, to the path by which the client knows it
    json_t *given_batches; // from `initializationOptions`, or null to seek them
    json_int_t request_count;

    Moment now;
    uint64_t round; // counts messages, so that the disk is asked once for each
    Files files;
    json_t *file_numbers; // from each spelling of a path, to a position in `files`
    Files open;           // the last to be edited comes last

    Files sources;         // the workspace's shaders, and the headers that are surely HLSL
    json_t *paths_by_name; // of all in it that could be included
    Moment workspace_changed;
    uint64_t visit; // counts walks over includes

    LIST(Job *) jobs;
    LIST(Setting) settings; // the batch files, and each place for a shadertoolsconfig.json
    size_t batch_job_count; // those jobs come first
    bool is_loaded;
    bool is_too_large;   // some of its jobs or sources are left out
    bool has_complained; // of a batch file, since then

    UmberContext *context;
    UmberCache *cache;
    Analysis analyses[KEPT_ANALYSES]; // the last to be used comes first
    UmberResult *forced_analysis;     // the last of a line that no job compiles
    struct {
        void *memory;
        size_t size;
    } spare_blocks[SPARE_BLOCKS];

    // The state of checking between messages.
    bool must_glance, must_check, must_publish;
    size_t next_to_check;
    uint64_t edit_time, publish_time; // in milliseconds
    json_t *last_failure;             // the messages and the problems of the last job that had any

    int error_code; // of the request that is being served, if it has failed
    char *error_message;
} Server;

// A place in a file, as the library counts.
typedef struct Cursor {
    File *file;
    uint32_t line, column;
} Cursor;

// text.c

void *allocate(size_t size);
void *make_room(void *items, size_t count, size_t item_size);
char *copy_text(const char *text, size_t length);
#ifdef __GNUC__
__attribute__((format(printf, 1, 2)))
#endif
char *
format_text(const char *format, ...);
// Replaces `*text`, which may be null, with itself and then `more`.
void append_text(char **text, const char *more);
// If it is not UTF-8, each byte beyond ASCII becomes a question mark.
json_t *text_to_json(const char *text);
// The same, and frees the text.
json_t *take_text(char *text);
bool is_name_byte(char byte);
bool has_word(const char *text, const char *word);
// Of the start that they share.
size_t common_length(const char *a, const char *b);
bool starts_with(const char *text, const char *start);
bool ends_with(const char *text, const char *end);
// Whether the typed letters are in the name in their order, in either case.
bool fits_loosely(const char *typed, const char *name);
bool has_string(const json_t *array, const char *wanted);
// The value at a path of keys with dots between them, or null.
json_t *find_json(const json_t *object, const char *path);

// transport.c

enum {
    PARSE_ERROR = -32700,
    INVALID_REQUEST = -32600,
    METHOD_NOT_FOUND = -32601,
    INVALID_PARAMS = -32602,
    NOT_INITIALISED = -32002,
    REQUEST_FAILED = -32803
};

// A negative time is for ever.
bool wait_for_message(int milliseconds);
// Null, with a reason, for what is no message. Ends the program at the end of the input.
json_t *read_message(const Server *s, const char **problem);
// These take the values that they are given.
void send_message(json_t *message);
void notify(const char *method, json_t *params);
void send_request(Server *s, const char *method, json_t *params);
// Makes the request fail. Takes the message, and returns null.
json_t *fail(Server *s, int code, char *message);

// protocol.c

// Serves a request or a notification, and returns the result of a request.
typedef json_t *Handler(Server *s, const json_t *params);
void serve_message(Server *s, const json_t *message);
// Both fail the request if the parameters lack what they seek.
File *requested_file(Server *s, const json_t *params);
bool requested_cursor(Server *s, const json_t *params, Cursor *cursor);
json_t *range_to_json(UmberRange range);
json_t *location_to_json(const File *file, UmberRange range);

// files.c

char *folder_of(const char *path);
const char *base_name(const char *path);
char *join_path(const char *folder, const char *path);
char *uri_to_path(const char *uri);
File *file_at(Server *s, const char *folder, const char *path);
File *file_of_uri(Server *s, const char *uri);
// If the file is open under this URI too, makes that buffer the one that counts.
void switch_buffer(Server *s, File *file, const char *uri);
// Reads it again if it has changed on the disk.
void look_at_disk(Server *s, File *file);
// The bytes in that many of the client's columns, as far as the end of the line.
size_t skip_columns(const Server *s, const char *text, size_t size, json_int_t columns);
size_t count_columns(const Server *s, const char *text, size_t size);
// The offset of a position, which counts from 0.
size_t offset_in(const Server *s, const File *file, json_int_t line, json_int_t column);
Handler open_document, change_document, close_document;

// project.c

typedef enum SourceKind { NO_SOURCE, SHADER, HEADER, HEADER_OF_ANY_LANGUAGE } SourceKind;
SourceKind source_kind(const char *path);
// A glob for the files whose changes matter.
char *watched_pattern(void);
// Reads the batch files again, and forgets all jobs.
void load_project(Server *s);
// Looks at the disk for each file, and loads the project if its settings have changed.
void refresh_project(Server *s);
void notice_opened_file(Server *s, const File *file);
void notice_created_file(Server *s, File *file);
// Tells the user of the first fault in the settings.
void complain(Server *s, const File *file, uint32_t line, const char *message);
// Makes it one of the files whose change means that the project must be loaded again.
File *read_setting(Server *s, const char *folder, const char *path);
// The job that compiles the file itself, with guessed flags.
Job *guess_for(Server *s, File *file);
// Scans each job that is not up to date, for a question about the whole project.
void scan_project(Server *s);
// Whether it is a guess for a file that another job says more about.
bool is_redundant(const Server *s, const Job *job);

// choice.c

// Has each open file that is seen through a guess choose again.
void reconsider_guesses(Server *s);
// The job that gives the file its meaning.
Job *job_for(Server *s, File *file);

// includes.c

// What follows the `#`, if the line is a directive; or null.
const char *find_directive(const char *line);
// The quote or `<` that starts the path, if the line is an #include; or null.
const char *find_include_quote(const char *line);
// Each extends the list: with what its files include, or with what includes them, at any depth; or
// with the headers in or under their folders that nothing includes.
void add_included(Server *s, Files *files);
void add_includers(Server *s, Files *files);
void add_stray_headers(Server *s, Files *files);

// guess.c

// Gives it flags from a shadertoolsconfig.json, the nearest job of a batch, and its own text.
void guess_arguments(Server *s, Job *job);

// job.c

// If the argument at `*position` is that flag, gives its value, and moves to its last argument.
const char *flag_value(const Job *job, size_t *position, const char *flag);
bool has_flag(const Job *job, const char *flag);
const char *target_of(const Job *job);
const Input *find_input(const Job *job, const File *file);
bool has_changed_since(const Job *job, Moment moment);
// The file that a range of the job's is in; null if there is none.
File *file_of_range(Server *s, const Job *job, UmberRange range);
// What to call the file in a question to the job's analysis.
const char *path_in_job(const Job *job, const File *file);
void forget_inputs(Job *job);
// Finds its inputs, with the preprocessor alone.
void scan_job(Server *s, Job *job);
// The caller destroys these results. The first three use the arguments as they are.
UmberResult *preprocess_job(Server *s, Job *job);
UmberResult *analyse_text(Server *s, const Job *job, const char *text);
// What this one reads is not noted in the job.
UmberResult *analyse_aside(Server *s, const Job *job);
UmberResult *compile_job(Server *s, Job *job, bool wants_listing);
UmberResult *analyse_job(Server *s, Job *job, uint32_t flags);
// An analysis without code, which lasts until several others have been asked for.
UmberResult *kept_analysis(Server *s, Job *job);
void forget_analyses(Server *s);
UmberContext *create_context(Server *s);

// checking.c

// How long to wait for a message before do_some_checking; negative if there is nothing to do.
int time_until_checking(const Server *s);
void do_some_checking(Server *s);
void restart_checking(Server *s);
Handler finish_checking;
// Whether its problems are shown: it is a batch's and reads an open file, or one is seen through
// it.
bool is_watched(const Server *s, const Job *job);

// diagnostics.c

json_t *list_problems(Server *s, const Job *job, UmberResult *result);
void publish_diagnostics(Server *s);

// causes.c

// Its main file, target and defines.
char *describe_job(Job *job);
// What sets the jobs with those numbers apart from the others that are watched and read the file.
// Null if nothing does.
char *describe_cause(const Server *s, const File *file, const json_t *numbers);

// inactive.c

// A job that compiles the cursor's line, or else the file's own.
Job *job_at(Server *s, Cursor cursor);
// The job's analysis, as it would be if it compiled that line. It lasts until the next.
UmberResult *analysis_at(Server *s, Job *job, Cursor cursor);

// questions.c

Handler hover, signature_help, go_to_definition;

// The other requests, each in the file of its name.
Handler complete, find_references, highlight_references, prepare_rename, rename_symbol;
Handler document_symbols, workspace_symbols, semantic_tokens, execute_command;
json_t *semantic_legend(void);
void send_inactive_regions(Server *s, File *file);
// Has the client ask for them again, as it does by itself after an edit.
void refresh_tokens(Server *s);
json_t *command_names(void);

#endif
