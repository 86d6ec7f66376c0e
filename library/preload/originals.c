// dlsym(RTLD_NEXT) misses a cuBLAS that came in with a Python extension, and a process may hold both version
// 12 and version 13, whose handles must not be mixed. So each calling library gets the cuBLAS that it links
// with.
#include "originals.h"

#include <dlfcn.h>
#include <link.h>
#include <stdint.h>
#include <stdlib.h>

static const struct {
    const char *landmark; // A function that the layer does not stand in for.
    const char *names[2];
} kinds[] = {
    [CUBLAS] = {"cublasGetStream_v2", {"libcublas.so.13", "libcublas.so.12"}},
    [CUBLASLT] = {"cublasLtMatmulDescGetAttribute", {"libcublasLt.so.13", "libcublasLt.so.12"}},
};

// A stretch of code that has called. The lists only grow, and what they name is kept loaded.
typedef struct segment {
    uintptr_t start, end;
    const char *file;
    int library;
    struct segment *next;
} segment;

static _Atomic(segment *) callers[CUBLASLT + 1];
static _Atomic(void *) libraries[MOST_LIBRARIES];

static void *already_loaded(const char *file) { return dlopen(file, RTLD_LAZY | RTLD_NOLOAD); }

// Widens the segment, which starts as one address, to the loaded one that holds it.
static int widen(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size;
    segment *wanted = context;
    for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum; part++) {
        const uintptr_t start = object->dlpi_addr + part->p_vaddr;
        if (part->p_type == PT_LOAD && wanted->start - start < part->p_memsz) {
            *wanted = (segment){start, start + part->p_memsz, object->dlpi_name, NO_LIBRARY, NULL};
            return 1;
        }
    }
    return 0;
}

// The caller's dependencies come first, and then the global scope. A caller that sees no cuBLAS in either,
// such as an interpreter that a tail call has left on the stack, gets any that is loaded.
static void *library_seen_from(const char *file, library_kind kind) {
    void *caller = file && *file ? already_loaded(file) : NULL;
    void *landmark = caller ? dlsym(caller, kinds[kind].landmark) : NULL;
    landmark = landmark ? landmark : dlsym(RTLD_DEFAULT, kinds[kind].landmark);
    Dl_info home;
    void *found = landmark && dladdr(landmark, &home) ? already_loaded(home.dli_fname) : NULL;
    for (int i = 0; i < 2 && !found; i++)
        found = already_loaded(kinds[kind].names[i]);
    dlerror();
    return found;
}

static int number_of(void *library) {
    for (int i = 0; library && i < MOST_LIBRARIES; i++) {
        void *found = NULL;
        if (atomic_compare_exchange_strong(&libraries[i], &found, library) || found == library)
            return i;
    }
    return NO_LIBRARY;
}

// Threads that meet a caller at once add it twice, which does no harm.
int library_of(const void *caller, library_kind kind) {
    const uintptr_t address = (uintptr_t)caller;
    for (const segment *known = callers[kind]; known; known = known->next)
        if (address >= known->start && address < known->end)
            return known->library;
    segment found = {address, address + 1, NULL, NO_LIBRARY, NULL};
    dl_iterate_phdr(widen, &found);
    found.library = number_of(library_seen_from(found.file, kind));
    segment *kept = found.library == NO_LIBRARY ? NULL : malloc(sizeof *kept);
    if (kept) {
        *kept = found;
        while (!atomic_compare_exchange_weak(&callers[kind], &kept->next, kept)) {
        }
    }
    return found.library;
}

void *find_original(original *known, int library, const char *name) {
    if (library == NO_LIBRARY)
        return NULL;
    if (!known->in[library])
        known->in[library] = dlsym(libraries[library], name);
    return known->in[library];
}
