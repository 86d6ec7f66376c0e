// Error messages, and the precedence of exit codes.
#include "status.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

exit_code fail(error *err, exit_code code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(err->message, sizeof err->message, format, arguments);
    va_end(arguments);
    return code;
}

exit_code worse(exit_code a, exit_code b) {
    static const int rank[] = {
        [EXIT_PASSED] = 0, [EXIT_SLOW] = 1, [EXIT_UNMEASURED] = 2, [EXIT_WRONG] = 3, [EXIT_BAD_INPUT] = 4};
    return rank[a] >= rank[b] ? a : b;
}

void *or_out_of_memory(void *memory) {
    if (memory)
        return memory;
    fputs("tilemark: out of memory\n", stderr);
    _Exit(EXIT_UNMEASURED);
}
