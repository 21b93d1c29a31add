// The preprocessor's entrances.
#include "hlsl/pp/pp.h"

Preprocessor *pp_create(Job *job, const PpOptions *options) {
    (void)options;
    job_fatal(job, 0, "preprocessing is not implemented");
}

Tokens pp_tokens(Preprocessor *pp, const char *path, PpFileData root, StringList *dependencies) {
    (void)pp, (void)path, (void)root, (void)dependencies;
    return (Tokens){0};
}

Str pp_text(Preprocessor *pp, const char *path, PpFileData root, StringList *dependencies) {
    (void)pp, (void)path, (void)root, (void)dependencies;
    return (Str){0};
}
