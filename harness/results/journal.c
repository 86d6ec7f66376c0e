// A result file that grows as a run goes, and is whole JSON whenever the run is stopped.
#include "journal.h"

#include "support/files.h"
#include "support/memory.h"
#include "write.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { MOST_LOCK_ATTEMPTS = 200, LOCK_PAUSE_US = 10000 };

static const off_t tail_length = sizeof RESULT_TAIL - 1;

static exit_code replace_file(const char *path, const result *run, error *err) {
    output_file file;
    TRY(output_open(path, &file, err));
    write_result(file.stream, run);
    return output_commit(&file, err);
}

static const char *move_to_backup(const char *file) {
    const char *backup = format("%s.bak", file);
    for (int i = 2; access(backup, F_OK) == 0; i++)
        backup = format("%s.bak%d", file, i);
    return rename(file, backup) == 0 ? backup : NULL;
}

static exit_code take_path(journal *self, const char *path, bool keep_older, const result *run, error *err) {
    const char *file = resolved_path(path);
    TRY(refuse_if_claimed(path, err));
    *self = (journal){.path = path, .rows_saved = run->row_count};
    output_file fresh;
    TRY(output_open(path, &fresh, err));
    write_result(fresh.stream, run);
    self->backup = keep_older ? move_to_backup(file) : NULL;
    exit_code code = output_commit(&fresh, err);
    if (code && self->backup)
        rename(self->backup, file);
    TRY(code);

    self->descriptor = open(file, O_WRONLY | O_CLOEXEC);
    self->tail_at = lseek(self->descriptor, -tail_length, SEEK_END);
    if (self->tail_at < 0)
        return cannot_write(path, err);
    claim_file(self->descriptor);
    return EXIT_PASSED;
}

// The file is replaced before it can be claimed, so runs that start together take turns by locking its
// folder.
exit_code journal_open(journal *self, const char *path, bool keep_older, const result *run, error *err) {
    const int folder = open(dirname(copy_text(resolved_path(path))), O_RDONLY | O_CLOEXEC);
    // A script may hold the same lock for as long as it runs.
    for (int attempt = 0;
         attempt < MOST_LOCK_ATTEMPTS && flock(folder, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
         attempt++)
        usleep(LOCK_PAUSE_US);
    const exit_code code = take_path(self, path, keep_older, run, err);
    if (folder >= 0)
        close(folder);
    return code;
}

static bool write_at(int descriptor, const char *text, size_t length, off_t at) {
    for (size_t done = 0; done < length;) {
        ssize_t written = pwrite(descriptor, text + done, length - done, at + (off_t)done);
        if (written < 0)
            return false;
        done += (size_t)written;
    }
    return true;
}

// The new rows and a new tail go over the old tail. If they do not fit, the old tail is put back.
exit_code journal_append(journal *self, const result *run, error *err) {
    char *text = NULL;
    size_t length = 0;
    FILE *buffer = open_memstream(&text, &length);
    if (!buffer)
        return cannot_write(self->path, err);
    write_result_rows(buffer, run, self->rows_saved);
    fputs(RESULT_TAIL, buffer);
    bool saved = fclose(buffer) == 0 && write_at(self->descriptor, text, length, self->tail_at);
    exit_code code = saved ? EXIT_PASSED : cannot_write(self->path, err);
    free(text);
    if (saved) {
        self->tail_at += (off_t)length - tail_length;
        self->rows_saved = run->row_count;
    } else if (ftruncate(self->descriptor, self->tail_at + tail_length) == 0) {
        write_at(self->descriptor, RESULT_TAIL, tail_length, self->tail_at);
    }
    return code;
}

exit_code journal_finish(journal *self, const result *run, error *err) {
    const exit_code code = replace_file(self->path, run, err);
    close(self->descriptor);
    TRY(code);
    if (self->backup)
        unlink(self->backup);
    return EXIT_PASSED;
}

const char *journal_without_torn_row(const char *text) {
    const char *head_end = strstr(text, "\n  \"rows\": ["),
               *marker = strstr(text, "\n  \"complete\": false,\n");
    if (!head_end || !marker || marker > head_end)
        return NULL;
    const char *end = strchr(head_end, '[') + 1;
    for (const char *line = strchr(end, '\n'); line; line = strchr(line + 1, '\n'))
        if (line[-1] == ',')
            end = line - 1;
    return format("%.*s" RESULT_TAIL, (int)(end - text), text);
}
