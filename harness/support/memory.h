// Memory that lasts until the command ends, so that no error path has anything to free.
#pragma once

#include <cjson/cJSON.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// Adds a value to any structure of `items` and `count` that started empty.
#define APPEND(list, ...)                                                                                    \
    ((list).items = room_for_one_more((list).items, (list).count, sizeof(__typeof__(*(list).items))),        \
     (list).items[(list).count] = (__VA_ARGS__), (void)(list).count++)

// Points `each` at every item of such a structure in turn. The `items` of an empty one may be NULL.
#define FOR_EACH_ITEM(type, each, list)                                                                      \
    for (__typeof__(type) *(each) = (list).items; (each) && (each) < (list).items + (list).count; (each)++)

// Zeroed memory. Like the rest of this file it never returns NULL: exhaustion ends the program with a
// message.
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void *room_for_one_more(void *items, size_t count, size_t size) __attribute__((returns_nonnull));
char *copy_text(const char *text) __attribute__((returns_nonnull));
char *format(const char *pattern, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

// APPEND keeps every copy that a list has outgrown. This keeps none, so its items move as it grows.
typedef struct long_list {
    void *items;
    size_t count;
} long_list;
long_list *new_long_list(void) __attribute__((returns_nonnull));
// Returns the new item, which is not zeroed.
void *extend_long_list(long_list *list, size_t size) __attribute__((returns_nonnull));

// Takes over a tree, and returns it.
cJSON *adopt_json(cJSON *tree);

// For work that repeats without bound: all that was allocated after a mark can be released early.
const void *memory_mark(void);
void release_memory_since(const void *mark);

void release_memory(void);
