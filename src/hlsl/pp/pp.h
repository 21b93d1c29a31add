// The preprocessor: from source files to one array of tokens.
#ifndef UMBER_HLSL_PP_PP_H
#define UMBER_HLSL_PP_PP_H

#include "hlsl/pp/passages.h"
#include "target/options.h"

enum { PP_MAX_FILE_SIZE = 256 << 20 };

typedef struct PpFileData {
    Str bytes;            // lasts as long as the job, and is followed by a null
    uint64_t identity[2]; // equal for two paths to one file
    const char *problem;  // why a file that is there cannot be read, else null
    bool is_kept;         // by a cache: `bytes` is decoded already, and never moves or changes
} PpFileData;

typedef struct PpFileSystem PpFileSystem;
struct PpFileSystem {
    // Returns false when there is no such file.
    bool (*read)(const PpFileSystem *files, Job *job, const char *path, PpFileData *data);
    // A path that exists and differs from this one only in letter case, or null. May be null.
    const char *(*find_other_case)(Job *job, const char *path);
};

typedef struct PpOptions {
    const CompileOptions *compile; // for the predefined macros; model 0 means that there is no -T
    const PpFileSystem *files;
    Passages *passages; // may be null
    StringList defines; // "NAME", "NAME=BODY" or "NAME(A,B)=BODY"
    StringList include_folders;
    bool ignore_line_directives;
    bool expands_before_pasting; // -flegacy-macro-expansion
} PpOptions;

typedef struct Preprocessor Preprocessor;

// The options must outlive it.
Preprocessor *pp_create(Job *job, const PpOptions *options);

// Each preprocessor runs one of these two, once. `dependencies` gets the path of each included
// file as it is read, so it is right even if the job is abandoned. The tokens end with TOKEN_END.
Tokens pp_tokens(Preprocessor *pp, const char *path, PpFileData root, StringList *dependencies);
// With passages, pp_tokens gives only the tokens that were read. This has them all.
const PassageOutput *pp_passage_output(const Preprocessor *pp);
// Text that compiles alone to the same code, with the same lines.
Str pp_text(Preprocessor *pp, const char *path, PpFileData root, StringList *dependencies);

// After pp_tokens: the full expansion of an object-like macro as it stands at the end of the
// source, ending with TOKEN_END. Returns false when there is no such macro.
bool pp_expand_macro(Preprocessor *pp, const char *name, Tokens *tokens);

#endif
