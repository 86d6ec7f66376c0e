// A map from strings to pointers, by open addressing.
#include "lookup.h"

#include "memory.h"

#include <string.h>

typedef struct lookup_entry {
    const char *key;
    void *value;
    uint64_t hash;
} lookup_entry;

uint64_t hash_text(const char *text) {
    uint64_t hash = 0xcbf29ce484222325;
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * 0x100000001b3;
    return hash;
}

// A large map is slow to read, so keys are compared only where their hashes agree.
static lookup_entry *probe(const lookup *map, const char *key, uint64_t hash) {
    for (size_t at = hash % map->capacity;; at = (at + 1) % map->capacity) {
        lookup_entry *entry = &map->entries[at];
        if (!entry->key || (entry->hash == hash && strcmp(entry->key, key) == 0))
            return entry;
    }
}

static void enlarge(lookup *map) {
    lookup larger = {.count = map->count, .capacity = 3 * map->capacity + 31};
    larger.entries = allocate(larger.capacity, sizeof(lookup_entry));
    for (size_t i = 0; i < map->capacity; i++)
        if (map->entries[i].key)
            *probe(&larger, map->entries[i].key, map->entries[i].hash) = map->entries[i];
    *map = larger;
}

void *lookup_find(const lookup *map, const char *key) {
    return map->count ? probe(map, key, hash_text(key))->value : NULL;
}

void **lookup_slot(lookup *map, const char *key) {
    if (2 * map->count >= map->capacity)
        enlarge(map);
    uint64_t hash = hash_text(key);
    lookup_entry *entry = probe(map, key, hash);
    if (!entry->key) {
        *entry = (lookup_entry){.key = key, .hash = hash};
        map->count++;
    }
    return &entry->value;
}
