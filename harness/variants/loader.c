// Even with RTLD_LOCAL, the system's loader lets two builds of a plug-in share three things:
//   - everything, if they are one file;
//   - C++'s inline and template statics, whose STB_GNU_UNIQUE symbols are bound once for the process;
//   - the libraries that they link with, which it knows by name.
// A private copy of the file ends the first two, and the third is refused where those libraries differ.
// dlmopen would part them all, but would also give each build a CUDA driver to which our stream means
// nothing.
#include "loader.h"

#include "plugin_source.h"
#include "rehearsal.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

// ---- The libraries that a plug-in links with ----

enum { MOST_LIBRARIES = 256 };

// In shared memory, since a spare process fills it.
struct own_libraries {
    char plugin[PATH_MAX];
    size_t count;
    char paths[MOST_LIBRARIES][PATH_MAX];
};

static const struct link_map *map_of(void *handle) {
    struct link_map *map = NULL;
    return handle && dlinfo(handle, RTLD_DI_LINKMAP, &map) == 0 ? map : NULL;
}

// The loader lists objects in the order that they came.
static void list_libraries(void *context) {
    own_libraries *into = context;
    const struct link_map *map = map_of(dlopen(into->plugin, RTLD_NOW | RTLD_LOCAL));
    while (map && (map = map->l_next) && into->count < MOST_LIBRARIES)
        snprintf(into->paths[into->count++], PATH_MAX, "%s", map->l_name);
}

// Given a bare name, dlopen would search the system's folders and not this one.
static exit_code find_file(const char *path, char file[PATH_MAX], error *err) {
    return realpath(path, file) ? EXIT_PASSED
                                : fail(err, EXIT_BAD_INPUT, "plug-in %s: %s", path, strerror(errno));
}

exit_code find_own_libraries(const char *path, own_libraries **found, error *err) {
    void *shared = mmap(NULL, sizeof **found, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    *found = or_out_of_memory(shared == MAP_FAILED ? NULL : shared);
    TRY(find_file(path, (*found)->plugin, err));
    struct stat facts;
    if (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode) || facts.st_size == 0)
        return fail(err, EXIT_BAD_INPUT, "plug-in %s: is empty, or is not a file", path);
    return rehearse_loading(path, list_libraries, *found, err);
}

void release_own_libraries(own_libraries *found) {
    if (found)
        munmap(found, sizeof *found);
}

static bool have_same_contents(const char *a, const char *b) {
    char first[SHA256_TEXT_BYTES], second[SHA256_TEXT_BYTES];
    return strcmp(a, b) == 0 || (hash_file(a, first) && hash_file(b, second) && strcmp(first, second) == 0);
}

static exit_code refuse_displaced_libraries(const char *path, const own_libraries *libraries, error *err) {
    for (size_t i = 0; i < libraries->count; i++) {
        const char *own = libraries->paths[i];
        const struct link_map *loaded = map_of(dlopen(basename(own), RTLD_LAZY | RTLD_NOLOAD));
        if (loaded && !have_same_contents(own, loaded->l_name))
            return fail(
                err, EXIT_BAD_INPUT,
                "plug-in %s: needs %s, but would run %s, which another plug-in brought under the same "
                "name; link that library statically",
                path, own, loaded->l_name);
    }
    return EXIT_PASSED;
}

// ---- A private copy ----

static bool lies_within(size_t file_bytes, size_t offset, size_t bytes) {
    return offset <= file_bytes && bytes <= file_bytes - offset && offset % _Alignof(Elf64_Sym) == 0;
}

// A weak symbol is looked for in the program and then in the plug-in itself. Returns how many were changed.
static size_t weaken_unique_symbols(char *file, size_t bytes) {
    const Elf64_Ehdr *head = (const Elf64_Ehdr *)file;
    if (bytes < sizeof *head || memcmp(head->e_ident, ELFMAG, SELFMAG) != 0 ||
        !lies_within(bytes, head->e_shoff, head->e_shnum * sizeof(Elf64_Shdr)))
        return 0;
    const Elf64_Shdr *sections = (const Elf64_Shdr *)(file + head->e_shoff);
    size_t changed = 0;
    for (const Elf64_Shdr *section = sections; section < sections + head->e_shnum; section++) {
        if (section->sh_type != SHT_DYNSYM || !lies_within(bytes, section->sh_offset, section->sh_size))
            continue;
        Elf64_Sym *symbols = (Elf64_Sym *)(file + section->sh_offset);
        for (size_t i = 0; i < section->sh_size / sizeof *symbols; i++)
            if (ELF64_ST_BIND(symbols[i].st_info) == STB_GNU_UNIQUE) {
                symbols[i].st_info = ELF64_ST_INFO(STB_WEAK, ELF64_ST_TYPE(symbols[i].st_info));
                changed++;
            }
    }
    return changed;
}

static bool fill_copy(int copy, int original, bool *is_changed) {
    struct stat facts;
    if (fstat(original, &facts) != 0)
        return false;
    const size_t bytes = (size_t)facts.st_size;
    for (off_t done = 0; done < facts.st_size;)
        if (sendfile(copy, original, &done, bytes) <= 0)
            return false;
    char *contents = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, copy, 0);
    if (contents == MAP_FAILED)
        return false;
    *is_changed = weaken_unique_symbols(contents, bytes) > 0;
    munmap(contents, bytes);
    return true;
}

// Replaces `file` with the path of a copy in memory, unless the original will do. The copy's descriptor stays
// open, so that no other gets the same path.
static exit_code copy_if_shared(const char *path, const own_libraries *libraries, char file[PATH_MAX],
                                error *err) {
    const int original = open(file, O_RDONLY | O_CLOEXEC), copy = memfd_create("plug-in", MFD_CLOEXEC);
    bool is_changed = false;
    const bool is_made = original >= 0 && copy >= 0 && fill_copy(copy, original, &is_changed);
    const int cause = errno;
    if (original >= 0)
        close(original);
    if (!is_made || (!is_changed && !dlopen(file, RTLD_LAZY | RTLD_NOLOAD))) {
        if (copy >= 0)
            close(copy);
        return is_made ? EXIT_PASSED
                       : fail(err, EXIT_BAD_INPUT, "plug-in %s: cannot be copied: %s", path, strerror(cause));
    }
    // The copy has no folder for $ORIGIN to stand for, so the original fetches the libraries.
    if (libraries->count)
        dlopen(file, RTLD_NOW | RTLD_LOCAL);
    snprintf(file, PATH_MAX, "/proc/self/fd/%d", copy);
    return EXIT_PASSED;
}

exit_code open_shared_object(const char *path, const own_libraries *libraries, void **handle, error *err) {
    char file[PATH_MAX];
    TRY(find_file(path, file, err));
    if (libraries) {
        TRY(refuse_displaced_libraries(path, libraries, err));
        TRY(copy_if_shared(path, libraries, file, err));
    }
    *handle = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    return *handle ? EXIT_PASSED
                   : fail(err, EXIT_BAD_INPUT, "plug-in %s: cannot be loaded: %s", path, dlerror());
}
