// The command's string functions against the C library's, at every size and alignment.
#define _DEFAULT_SOURCE // NOLINT: the name is the C library's

#include "check.h"

#if defined(__x86_64__) && defined(__linux__)

#include "../../cli/sse2_strings.h"

#include <sys/mman.h>

enum { PAGE = 4096, MAX_SIZE = 100, MAX_OFFSET = 40 };

static void test_moving(void) {
    unsigned char ours[MAX_SIZE + MAX_OFFSET], theirs[sizeof ours];
    for (size_t size = 0; size <= MAX_SIZE; size++) {
        for (size_t offsets = 0; offsets < (size_t)MAX_OFFSET * MAX_OFFSET; offsets++) {
            size_t to = offsets / MAX_OFFSET, from = offsets % MAX_OFFSET;
            for (size_t i = 0; i < sizeof ours; i++)
                ours[i] = theirs[i] = (unsigned char)i;
            memmove(theirs + to, theirs + from, size);
            CHECK(move_bytes(ours + to, ours + from, size) == ours + to);
            CHECK(memcmp(ours, theirs, sizeof ours) == 0);
        }
    }
}

// Just outside the string, the page has what is looked for.
static void test_reading(unsigned char *page, size_t offset, size_t size) {
    enum { FILLER = 'a', WANTED = 0xE9 };
    unsigned char other[MAX_SIZE], *text = page + offset;
    memset(page, WANTED, PAGE);
    memset(text, FILLER, size);
    memset(other, FILLER, sizeof other);
    CHECK(find_byte(text, WANTED, size) == NULL);
    CHECK(compare_bytes(text, other, size) == 0);
    for (size_t at = size; at-- > 0;) {
        text[at] = WANTED;
        CHECK(find_byte(text, (signed char)WANTED, size) == text + at);
        CHECK(compare_bytes(text, other, size) > 0 && compare_bytes(other, text, size) < 0);
        text[at] = 0;
    }
    if (size > 0) {
        memset(page, 0, PAGE);
        memset(text, FILLER, size - 1);
        CHECK(measure_string((const char *)text) == size - 1);
    }
}

int main(void) {
    test_moving();
    // Its neighbours cannot be read.
    unsigned char *pages =
        mmap(NULL, (size_t)3 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (!CHECK(pages != MAP_FAILED && mprotect(pages + PAGE, PAGE, PROT_READ | PROT_WRITE) == 0))
        return check_status();
    for (size_t size = 0; size <= MAX_SIZE; size++) {
        for (size_t margin = 0; margin < MAX_OFFSET; margin++) {
            test_reading(pages + PAGE, margin, size);
            test_reading(pages + PAGE, PAGE - margin - size, size);
        }
    }
    return check_status();
}

#else

int main(void) {
    puts("these functions are only for x86-64 Linux");
    return check_status();
}

#endif
