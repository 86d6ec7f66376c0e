// Memory that lasts until the command ends: a chain of allocations that is released at once.
#include "memory.h"

#include "status.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct allocation {
    struct allocation *older;
    void (*release)(void *payload); // Of what the payload points to, or NULL.
    max_align_t payload[];
} allocation;

static allocation *newest;

void *allocate(size_t count, size_t size) {
    size_t bytes = 0;
    const bool too_large = __builtin_mul_overflow(count, size, &bytes) ||
                           __builtin_add_overflow(bytes, sizeof(allocation), &bytes);
    allocation *fresh = or_out_of_memory(too_large ? NULL : calloc(1, bytes));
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

static void delete_tree(void *payload) { cJSON_Delete(*(cJSON **)payload); }

cJSON *adopt_json(cJSON *tree) {
    *(cJSON **)allocate(1, sizeof(cJSON *)) = tree;
    newest->release = delete_tree;
    return tree;
}

static void free_items(void *payload) { free(((long_list *)payload)->items); }

long_list *new_long_list(void) {
    long_list *list = allocate(1, sizeof *list);
    newest->release = free_items;
    return list;
}

void *extend_long_list(long_list *list, size_t size) {
    if ((list->count & (list->count - 1)) == 0)
        list->items = or_out_of_memory(reallocarray(list->items, list->count ? 2 * list->count : 1, size));
    return (char *)list->items + size * list->count++;
}

const void *memory_mark(void) { return newest; }

void release_memory_since(const void *mark) {
    while (newest != mark) {
        allocation *gone = newest;
        newest = gone->older;
        if (gone->release)
            gone->release(gone->payload);
        free(gone);
    }
}

void release_memory(void) { release_memory_since(NULL); }
