// The server's loop: it serves each message, and checks jobs while there is none.
#include "lsp.h"

static const char usage[] =
    "usage: umber-lsp [--stdio]\n"
    "A language server for HLSL. An editor starts it, and speaks LSP on its input and output.\n";

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--version") == 0)
            return printf("umber-lsp %s\n", umber_version()) < 0;
        if (strcmp(argv[i], "--help") == 0)
            return fputs(usage, stdout) < 0;
        // Some clients always add these two.
        if (strcmp(argv[i], "--stdio") != 0 && strstr(argv[i], "--clientProcessId=") != argv[i]) {
            fprintf(stderr, "umber-lsp: unknown argument '%s'\n%s", argv[i], usage);
            return 2;
        }
    }
    system_start();
    json_set_alloc_funcs(allocate, free);
    static Server server;
    Server *s = &server;
    s->now = s->round = 1;
    s->roots = json_array();
    s->root_links = json_object();
    s->file_numbers = json_object();
    s->context = create_context(s);
    for (;;) {
        int wait = time_until_checking(s);
        if (wait >= 0 && !wait_for_message(wait)) {
            do_some_checking(s);
            continue;
        }
        const char *problem = NULL;
        json_t *message = read_message(s, &problem);
        if (message)
            serve_message(s, message);
        else
            send_message(
                json_pack("{sn s{si ss}}", "id", "error", "code", PARSE_ERROR, "message", problem));
        json_decref(message);
    }
}
