// Memory that lasts until the command ends: a chain of allocations that is released at once.
#include "memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct allocation {
    struct allocation *older;
    cJSON *tree;
    max_align_t payload[];
} allocation;

static allocation *newest;

void *allocate(size_t count, size_t size) {
    size_t bytes = 0;
    allocation *fresh = NULL;
    if (!__builtin_mul_overflow(count, size, &bytes) &&
        !__builtin_add_overflow(bytes, sizeof(allocation), &bytes))
        fresh = calloc(1, bytes);
    if (!fresh) {
        fputs("tilemark: out of memory\n", stderr);
        abort();
    }
    fresh->older = newest;
    newest = fresh;
    return fresh->payload;
}

// A list's capacity is the power of two at or above its count, so it need not be stored.
void *room_for_one_more(void *items, size_t count, size_t size) {
    if (count == 0)
        return allocate(1, size);
    if (count & (count - 1))
        return items;
    return memcpy(allocate(2 * count, size), items, count * size);
}

char *copy_text(const char *text) {
    size_t size = strlen(text) + 1;
    return memcpy(allocate(size, 1), text, size);
}

char *format(const char *pattern, ...) {
    char start[256];
    va_list arguments;
    va_start(arguments, pattern);
    size_t size = (size_t)vsnprintf(start, sizeof start, pattern, arguments) + 1;
    va_end(arguments);
    char *text = allocate(size, 1);
    if (size <= sizeof start)
        return memcpy(text, start, size);
    va_start(arguments, pattern);
    vsnprintf(text, size, pattern, arguments);
    va_end(arguments);
    return text;
}

cJSON *adopt_json(cJSON *tree) {
    allocate(0, 0);
    newest->tree = tree;
    return tree;
}

void release_memory(void) {
    while (newest) {
        allocation *gone = newest;
        newest = gone->older;
        cJSON_Delete(gone->tree);
        free(gone);
    }
}
