// Writes to the ledger, from any thread of any process and without locks.
#include "counting.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_PROBES = 64 };

static ledger *shared;

static void map_ledger(void) {
    const char *path = getenv(LEDGER_VARIABLE);
    const int file = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
    if (file < 0)
        return;
    uint64_t bytes = 0;
    if (read(file, &bytes, sizeof bytes) == sizeof bytes && bytes == sizeof(ledger)) {
        void *mapped = mmap(NULL, sizeof(ledger), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
        shared = mapped == MAP_FAILED ? NULL : mapped;
    }
    close(file);
}

static bool has_ledger(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, map_ledger);
    return shared;
}

static void *misalignment(const void *address) { return (void *)((uintptr_t)address % 16); }

static void fill(ledger_entry *entry, const call *first) {
    entry->outcome = first->outcome;
    entry->guesses = first->guesses;
    entry->problem = first->problem;
    entry->problem.a = misalignment(first->problem.a);
    entry->problem.b = misalignment(first->problem.b);
    entry->problem.c = misalignment(first->problem.c);
    entry->is_written = true;
}

// NULL if the table is too full.
static ledger_entry *entry_for(const call *done) {
    const uint64_t key = call_key(done, (uint64_t)done->guesses << 8 | done->outcome);
    for (uint64_t probe = 0; probe < MOST_PROBES; probe++) {
        ledger_entry *entry = &shared->entries[(key + probe) % LEDGER_ENTRIES];
        uint64_t found = entry->key;
        if (!found && atomic_compare_exchange_strong(&entry->key, &found, key)) {
            fill(entry, done);
            return entry;
        }
        if (found == key)
            return entry;
    }
    return NULL;
}

void count_call(const call *done) {
    if (!has_ledger())
        return;
    ledger_entry *entry = done->outcome < FIRST_FATE_WITHOUT_CASE ? entry_for(done) : NULL;
    atomic_fetch_add(entry ? &entry->calls : &shared->calls[done->outcome], 1);
}

void note_failure(const char *message) {
    if (has_ledger() && !atomic_exchange(&shared->has_message, true))
        snprintf(shared->message, sizeof shared->message, "%s", message);
}
