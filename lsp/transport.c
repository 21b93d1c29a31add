// JSON-RPC on standard input and output: a header with a length, a blank line, and the message.
#include "lsp.h"

#include <ctype.h>

enum { MAX_MESSAGE_SIZE = 256 << 20, MAX_HEADER_LINE = 256 };

// It is not stdio's, which cannot say whether it holds anything.
static struct {
    char bytes[1 << 16];
    size_t next, end;
} input;

bool wait_for_message(int milliseconds) {
    return input.next < input.end || system_wait_for_input(milliseconds);
}

static void fill_input(const Server *s) {
    if (input.next < input.end)
        return;
    input.next = 0;
    input.end = system_read_input(input.bytes, sizeof input.bytes);
    if (input.end == 0)
        exit(s->is_shut_down ? EXIT_SUCCESS : EXIT_FAILURE);
}

// Gives it in lower case. Of a long line it keeps the end, where a header would follow the remains
// of a message whose length was wrong.
static void read_line(const Server *s, char line[MAX_HEADER_LINE]) {
    for (size_t length = 0;;) {
        fill_input(s);
        int byte = tolower((unsigned char)input.bytes[input.next++]);
        line[length] = '\0';
        if (byte == '\n')
            return;
        if (length + 1 == MAX_HEADER_LINE)
            memmove(line, line + 1, --length);
        if (byte != '\r')
            line[length++] = (char)(byte != '\0' ? byte : ' ');
    }
}

// Returns 0 if there is none.
static unsigned long long read_length(const Server *s) {
    static const char name[] = "content-length:";
    unsigned long long length = 0;
    char line[MAX_HEADER_LINE];
    do
        read_line(s, line);
    while (line[0] == '\0');
    for (; line[0] != '\0'; read_line(s, line))
        if (strstr(line, name) != NULL)
            length = strtoull(strstr(line, name) + strlen(name), NULL, 10);
    return length;
}

static bool is_surrogate(const char *escape, const char *third_digits) {
    return strncmp(escape, "\\u", 2) == 0 && tolower((unsigned char)escape[2]) == 'd' &&
           escape[3] != '\0' && strchr(third_digits, tolower((unsigned char)escape[3])) != NULL &&
           escape[4] != '\0' && escape[5] != '\0';
}

// An editor's buffer may hold half of a pair, which jansson refuses. The edit must not be lost, so
// it becomes U+FFFD, which takes one column too.
static void replace_lone_surrogates(char *text) {
    enum { ESCAPE_LENGTH = 6 };
    for (char *at = text; (at = strchr(at, '\\')) != NULL && at[1] != '\0'; at += 2) {
        if (is_surrogate(at, "89ab") && is_surrogate(at + ESCAPE_LENGTH, "cdef"))
            at += ESCAPE_LENGTH;
        else if (is_surrogate(at, "89abcdef"))
            at[2] = at[3] = at[4] = 'f', at[5] = 'd';
    }
}

json_t *read_message(const Server *s, const char **problem) {
    unsigned long long length = read_length(s);
    *problem = "the header needs a Content-Length of at most 256 MiB";
    if (length == 0 || length > MAX_MESSAGE_SIZE)
        return NULL;
    size_t size = (size_t)length;
    char *text = allocate(size + 1);
    for (size_t filled = 0; filled < size;) {
        fill_input(s);
        size_t count =
            input.end - input.next < size - filled ? input.end - input.next : size - filled;
        memcpy(text + filled, input.bytes + input.next, count);
        input.next += count;
        filled += count;
    }
    text[size] = '\0';
    replace_lone_surrogates(text);
    json_t *message = json_loadb(text, size, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
    free(text);
    *problem = "the message is not JSON";
    return message;
}

void send_message(json_t *message) {
    json_object_set_new(message, "jsonrpc", json_string("2.0"));
    char *text = json_dumps(message, JSON_COMPACT);
    if (text)
        printf("Content-Length: %zu\r\n\r\n%s", strlen(text), text);
    fflush(stdout);
    free(text);
    json_decref(message);
}

void notify(const char *method, json_t *params) {
    send_message(json_pack("{ss so}", "method", method, "params", params));
}

void send_request(Server *s, const char *method, json_t *params) {
    send_message(
        json_pack("{sI ss so*}", "id", ++s->request_count, "method", method, "params", params));
}

json_t *fail(Server *s, int code, char *message) {
    free(s->error_message);
    s->error_code = code;
    s->error_message = message;
    return NULL;
}
