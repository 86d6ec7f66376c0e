// Reading whole files, and writing them so that a failure leaves the older one as it was.
#include "files.h"

#include "memory.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_standard_stream(const char *path) { return strcmp(path, "-") == 0; }

static exit_code read_stream(FILE *stream, const char *path, size_t most_mib, char **text, size_t *length,
                             error *err) {
    struct stat status = {0};
    fstat(fileno(stream), &status);
    size_t most = most_mib << 20, expected = status.st_size > 0 ? (size_t)status.st_size : most;
    if (expected <= most) {
        *text = allocate(expected + 2, 1);
        *length = fread(*text, 1, expected + 1, stream);
    }
    if (ferror(stream))
        return fail(err, EXIT_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
    if (expected > most || *length > most)
        return fail(err, EXIT_BAD_INPUT, "%s: larger than the limit of %zu MiB", path, most_mib);
    return EXIT_PASSED;
}

exit_code read_file(const char *path, size_t most_mib, char **text, size_t *length, error *err) {
    FILE *stream = is_standard_stream(path) ? stdin : fopen(path, "re");
    if (!stream)
        return fail(err, EXIT_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
    exit_code code = read_stream(stream, path, most_mib, text, length, err);
    if (!is_standard_stream(path))
        fclose(stream);
    return code;
}

exit_code cannot_write(const char *path, error *err) {
    return fail(err, EXIT_UNMEASURED, "cannot write %s: %s",
                is_standard_stream(path) ? "standard output" : path, strerror(errno));
}

bool is_regular_path(const char *path) {
    struct stat status;
    return !is_standard_stream(path) && (stat(path, &status) != 0 || S_ISREG(status.st_mode));
}

const char *resolved_path(const char *path) {
    char found[PATH_MAX];
    if (realpath(path, found))
        return copy_text(found);
    if (realpath(dirname(copy_text(path)), found))
        return format("%s/%s", found, basename(copy_text(path)));
    return path;
}

static const char *own_file = "/proc/self/exe";

const char *program_path(void) { return resolved_path(own_file); }
void set_program_path(const char *path) { own_file = path; }

const char *shipped_path(const char *built, const char *installed) {
    const char *home = dirname(copy_text(program_path())), *beside = format("%s/%s", home, built);
    return resolved_path(access(beside, R_OK) == 0 ? beside : format("%s/%s", home, installed));
}

static FILE *open_temporary(output_file *file) {
    file->target = resolved_path(file->path);
    file->temporary = format("%s.%d.tmp", file->target, getpid());
    struct stat older;
    bool replaces = stat(file->target, &older) == 0;
    if (replaces && access(file->target, W_OK) != 0)
        return NULL;
    FILE *stream = fopen(file->temporary, "we");
    if (stream && replaces)
        fchmod(fileno(stream), older.st_mode);
    return stream;
}

exit_code output_open(const char *path, output_file *file, error *err) {
    *file = (output_file){.path = path, .stream = stdout};
    if (!is_standard_stream(path))
        file->stream = is_regular_path(path) ? open_temporary(file) : fopen(path, "we");
    return file->stream ? EXIT_PASSED : cannot_write(path, err);
}

static bool flushed(const output_file *file) {
    return fflush(file->stream) == 0 && !ferror(file->stream) &&
           (!file->temporary || fsync(fileno(file->stream)) == 0);
}

exit_code output_commit(output_file *file, error *err) {
    exit_code code = flushed(file) ? EXIT_PASSED : cannot_write(file->path, err);
    if (file->stream != stdout && fclose(file->stream) != 0 && !code)
        code = cannot_write(file->path, err);
    if (!code && file->temporary && rename(file->temporary, file->target) != 0)
        code = cannot_write(file->path, err);
    if (code && file->temporary)
        unlink(file->temporary);
    return code;
}

// Unlike flock's, this kind of lock does not pass to a worker, which can outlive its run by a moment. Where a
// file system has no locks, nothing is refused.
static const struct flock WHOLE_FILE = {.l_type = F_WRLCK, .l_whence = SEEK_SET};

void claim_file(int descriptor) { fcntl(descriptor, F_SETLK, &WHOLE_FILE); }

exit_code refuse_if_claimed(const char *path, error *err) {
    struct flock holder = WHOLE_FILE;
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return EXIT_PASSED;
    const bool is_claimed = fcntl(descriptor, F_GETLK, &holder) == 0 && holder.l_type != F_UNLCK;
    close(descriptor);
    return is_claimed ? fail(err, EXIT_UNMEASURED,
                             "cannot write %s: another run (process %d) is saving its rows there", path,
                             (int)holder.l_pid)
                      : EXIT_PASSED;
}

exit_code output_probe(const char *path, error *err) {
    struct stat status;
    if (is_standard_stream(path))
        return EXIT_PASSED;
    if (path[strlen(path) - 1] == '/' || (stat(path, &status) == 0 && S_ISDIR(status.st_mode)))
        return fail(err, EXIT_UNMEASURED, "cannot write %s: it names a folder, not a file", path);
    if (!is_regular_path(path))
        return access(path, W_OK) == 0 ? EXIT_PASSED : cannot_write(path, err);

    TRY(refuse_if_claimed(path, err));
    output_file file;
    TRY(output_open(path, &file, err));
    fputc('\n', file.stream);
    exit_code code = flushed(&file) ? EXIT_PASSED : cannot_write(path, err);
    fclose(file.stream);
    unlink(file.temporary);
    return code;
}
