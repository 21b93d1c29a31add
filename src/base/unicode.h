// What characters beyond ASCII may be, outside comments and strings.
#ifndef UMBER_BASE_UNICODE_H
#define UMBER_BASE_UNICODE_H

// Each returns the end of the UTF-8 character at `at` if it is of that class, and otherwise `at`.
const char *unicode_skip_space(const char *at);
const char *unicode_skip_letter(const char *at);

#endif
