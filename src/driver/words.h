// Cutting the text of a response file or a batch file into arguments.
#ifndef UMBER_DRIVER_WORDS_H
#define UMBER_DRIVER_WORDS_H

#include "base/job.h"
#include "target/options.h"

// Appends the words of the line at `*cursor`, and moves that to the start of the next line or to
// the null. Returns false if the last word has a quote that is not closed.
bool driver_take_line(Arena *arena, const char **cursor, StringList *words);

// The same, a word at a time. At the end of the line, the first passes it and returns false.
bool driver_find_word(const char **cursor);
bool driver_take_word(Arena *arena, const char **cursor, StringList *words);

#endif
