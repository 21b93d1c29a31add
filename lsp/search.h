// Finding all the places of one symbol, in every job.
//
// Each place that has the name is tied to the declaration of each meaning that any job gives it.
// The symbol is all that is then tied together. So a member that a template uses in two structs, or
// a variable that each permutation declares in its own way, is one symbol.
#ifndef UMBER_LSP_SEARCH_H
#define UMBER_LSP_SEARCH_H

#include "lsp.h"

typedef struct Place {
    File *file;
    UmberRange range; // without its path
    uint32_t kinds;   // a bit for each UmberNameKind that it has
    uint32_t flags;   // UmberNameFlags, of any of its meanings
    bool is_built_in; // in some meaning
    // Of a local's declaration: the offset at which its scope ends, or 0.
    uint32_t reach;
    size_t parent; // the place that it is tied to; itself at the root
} Place;

typedef struct Search {
    Server *server;
    char *name;
    LIST(Place) places;
    json_t *numbers;           // from a file and an offset, to a position in `places`
    size_t start;              // the place that was asked about
    LIST(size_t) declarations; // those of its places that declare it
    LIST(Job *) jobs;          // that have been searched
} Search;

// Is shown each job's analysis, after the search has used it.
typedef void JobVisitor(void *user, Job *job, UmberResult *result);

// Searches the cursor's own job. Returns false if no name is there.
bool start_search(Search *search, Server *s, Cursor cursor);
// Goes on to each job that reads a file that has the symbol, and to the files that could have it.
// With no visitor, it passes over jobs that are unlikely to add anything.
void search_project(Search *search, JobVisitor *visit, void *user);
void end_search(Search *search);

bool is_of_symbol(const Search *search, const Place *place);
// The kinds of all of the symbol's places.
uint32_t symbol_kinds(const Search *search);
// Whether a name whose meaning is not known could, where it is, be the symbol.
bool could_be_symbol(const Search *search, const File *file, uint32_t offset, uint32_t flags);

#define KIND(name) (UINT32_C(1) << UMBER_NAME_##name)

#endif
