// Answers an editor's questions from the log of a compile (hlsl/pp/sightings.h), and from the
// parser's scopes, which are still there. Nothing is worked out until it is asked for.
//
// Answers are built in the job's scratch arena, which the driver empties before each question.
#ifndef UMBER_HLSL_ANALYSIS_ANALYSIS_H
#define UMBER_HLSL_ANALYSIS_ANALYSIS_H

#include "base/pointer_map.h"
#include "hlsl/pp/state.h"
#include "hlsl/sema/templates.h"
#include "umber_analysis.h"

// A source file as it is written. All but the first two fields are filled when they are needed.
typedef struct Document {
    const char *path; // empty for the command line and the built-in headers
    Str text;
    Words line_starts;
    Words units_before; // the UTF-16 units before each block of bytes
    Tokens tokens;      // directives and inactive lines too; `loc` is an offset
    bool is_probed;
} Document;

// A flag of a Document's tokens. Those of a directive that are no code, such as `include` and the
// name after it, have the kind TOKEN_STRAY.
enum { TOKEN_IN_DIRECTIVE = 1 << 7 };

typedef struct Analysis {
    Sightings sightings; // first, so that the job's pointer leads here
    Job *job;
    Arena *answers;
    const CompileOptions *options;
    bool counts_utf16;
    uint32_t diagnostic_count;
    Tokens unchecked;        // if the preprocessor had errors, until the first question
    VEC(IrGlobal *) globals; // as lowering left them; none after an error
    bool has_code;           // the back end ran too
    Document *documents;     // by a SourceFile's id

    // What meaning.c has taken from the first `indexed` sightings.
    uint32_t indexed;
    Map definitions;   // from a Record's scope's id, to the SourceLoc of its name in its definition
    Map opened;        // the SourceLocs of SIGHT_SCOPE
    PointerMap macros; // by name: the last that was defined

    Map probed;         // the positions of the tokens that probe.c has tried
    bool may_try_again; // if the job is abandoned now, asking again will get further
    bool knows_builtins;
} Analysis;

// What a question is about.
typedef struct Question {
    Document *document;
    uint32_t offset;
    const char *text;
    uint32_t limit;
} Question;

// Each gives the answer of one function of umber_analysis.h.
typedef const void *Answerer(Analysis *a, Question question);
Answerer analysis_problems, analysis_inactive_lines, analysis_list_names, analysis_find_name,
    analysis_names_at, analysis_hover, analysis_complete, analysis_signatures;

typedef VEC(const void *) Answers;

// Adds a copy of the struct.
#define ADD_ANSWER(a, list, item) add_answer(a, list, &(item), sizeof(item))
void add_answer(Analysis *a, Answers *list, const void *item, size_t size);
const void *finish_answers(Analysis *a, Answers *list);

// document.c

typedef struct Spot {
    Document *document; // null for nowhere
    uint32_t offset;
} Spot;

// Where a token is written, which may be in a macro's body.
Spot spelling_spot(Analysis *a, SourceLoc loc);
// Where it is, or else the outermost macro that gave it.
Spot outer_spot(Analysis *a, SourceLoc loc);
uint32_t document_offset(Analysis *a, Document *document, uint32_t line, uint32_t column);
UmberRange make_range(Analysis *a, Spot start, uint32_t end);
UmberRange token_range(Analysis *a, Spot spot);
bool is_name_character(char character);
// The start and the end of the word around an offset.
uint32_t word_start(const Document *document, uint32_t offset);
uint32_t word_end(const Document *document, uint32_t offset);
Tokens document_tokens(Analysis *a, Document *document);
// The last token that starts before the offset. Before the first there is a `;`.
const Token *token_before(Analysis *a, Spot spot);
uint32_t token_end(const Analysis *a, const Token *token);

// meaning.c

// What a name stands for. Of the pointers, those that apply are set.
typedef struct Meaning {
    UmberNameKind kind;
    uint32_t flags; // UmberNameFlags
    Atom name;
    SourceLoc loc; // of the name in its definition; 0 if it is built in
    const Macro *macro;
    const Variable *variable;
    const Function *function;
    const Template *template;
    const Expr *constant;
    const Intrinsic *intrinsic; // its first row
    const Type *type;           // that it names; or that has this built-in method or swizzle
} Meaning;

void index_sightings(Analysis *a);
Meaning meaning_of_decl(Analysis *a, const Decl *decl);
Meaning meaning_of_macro(Atom name, const Macro *macro);
// Its kind is unknown if the sighting is not of a name.
Meaning meaning_of_sighting(Analysis *a, const Sighting *sighting);
// The parser, outside any function and in that scope, or null if checking never began.
Parser *parser_in(Analysis *a, Scope *scope);

// probe.c

// Checks the source if the preprocessor's errors kept the compile from doing so.
void check_after_errors(Analysis *a);
// Logs the names in the document's templates that have no instance.
void probe_templates(Analysis *a, Document *document);

// names.c

typedef struct Mention {
    Spot spot;
    uint32_t length;
    SourceLoc loc;
    SightKind sight;
    Meaning meaning;
    const Decl *overloads; // of a function's name
    uint32_t order;        // keeps sorting the same on every host
} Mention;

typedef VEC(Mention) Mentions;

Mentions mentions_at(Analysis *a, Spot spot);
// Where the name is written. Failing that, where the macro that made it is used.
Spot declaration_spot(Analysis *a, const Meaning *meaning, bool *is_written);

// written.c: declarations, as the tokens of a Document have them.

const Token *declaration_start(const Token *name, UmberNameKind kind);
// The last token of a declaration; for a local or a parameter, the last that can see it.
const Token *declaration_end(const Token *name, UmberNameKind kind);
// From `first` to before `end`, on one line, and cut short if that is long.
void put_tokens(Analysis *a, Text *text, const Token *first, const Token *end);
const char *comment_of(Analysis *a, const Meaning *meaning);

// describe.c

// Its declaration. A brief one is quicker to make, since it reads no source.
const char *describe(Analysis *a, const Meaning *meaning, bool is_brief);

// intrinsics.c

// The next row that is an overload of the method or the function, or null. Null starts a method's.
const Intrinsic *next_intrinsic(Analysis *a, const Meaning *meaning, const Intrinsic *row);
// Adds the row's signature for each number of arguments that it takes, or for the most alone.
void list_intrinsic_forms(Analysis *a, const Intrinsic *row, const Type *object, bool only_longest,
                          StringList *forms);

// placement.c

const char *describe_placement(Analysis *a, const Variable *variable);

#endif
