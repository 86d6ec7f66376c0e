// Where a run keeps its rows as they finish, and what it says about that when it is stopped.
#include "recorder.h"

#include "notice.h"
#include "support/files.h"
#include "support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static const char *last_words;
static pid_t recording_process;

static void say_last_words(int signal_number) {
    if (getpid() == recording_process)
        (void)!write(STDERR_FILENO, last_words, strlen(last_words));
    raise(signal_number);
}

static void on_interruption(void (*handler)(int)) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESETHAND};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

static const char *how_to_resume(const journal *file, const options *given) {
    string_list words = split("tilemark run --resume", " ");
    APPEND(words, file->path);
    append_all(&words, given->unsaved_arguments);
    return format("the rows so far are saved%s; to run the rest: %s",
                  file->backup ? format(", and the older file is now %s", file->backup) : "",
                  shell_command(words));
}

// Creating the file claims the name, even against another run that starts in the same second.
static exit_code claim_new_name(const char **path, error *err) {
    char stamp[32];
    time_t now = time(NULL);
    strftime(stamp, sizeof stamp, "%Y%m%d-%H%M%S", gmtime(&now));
    for (int attempt = 1;; attempt++) {
        *path = format("tilemark-%s%s.json", stamp, attempt > 1 ? format("-%d", attempt) : "");
        int descriptor = open(*path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0)
            return close(descriptor) == 0 ? EXIT_PASSED : cannot_write(*path, err);
        if (errno != EEXIST)
            return fail(err, EXIT_UNMEASURED, "cannot save a result in this folder: %s; use --json",
                        strerror(errno));
    }
}

static exit_code open_new_file(recorder *self, const result *run, error *err) {
    const char *path = NULL;
    TRY(claim_new_name(&path, err));
    exit_code code = journal_open(&self->file, path, false, run, err);
    if (code) {
        unlink(path);
        self->file.path = NULL;
    }
    return code;
}

exit_code recorder_open(recorder *self, const options *given, result *run, error *err) {
    *self = (recorder){0};
    const char *path = given->outputs.of[FORMAT_JSON];
    if (path && is_regular_path(path)) {
        bool continues = given->resume && strcmp(resolved_path(given->resume), resolved_path(path)) == 0;
        TRY(journal_open(&self->file, path, !continues, run, err));
    } else {
        for (format_id id = 0; id < FORMAT_COUNT; id++)
            self->temporary = self->temporary || given->outputs.of[id];
        error optional;
        if (open_new_file(self, run, self->temporary ? &optional : err))
            return self->temporary ? EXIT_PASSED : EXIT_UNMEASURED;
    }
    run->path = self->file.path;
    last_words = format("\ntilemark: stopped; %s\n", printable(how_to_resume(&self->file, given)));
    recording_process = getpid();
    on_interruption(say_last_words);
    return EXIT_PASSED;
}

exit_code recorder_save(recorder *self, const result *run, error *err) {
    return self->file.path ? journal_append(&self->file, run, err) : EXIT_PASSED;
}

exit_code recorder_close(recorder *self, const options *given, const report *made, error *err) {
    const char *path = self->file.path;
    bool finishes = path && made->results->complete;
    exit_code code = finishes ? journal_finish(&self->file, made->results, err) : EXIT_PASSED;
    on_interruption(SIG_DFL);
    if (path && (!finishes || code))
        notice(how_to_resume(&self->file, given));
    else if (path && !self->temporary)
        notice(format("saved the result in %s", path));

    output_paths rest = given->outputs;
    if (path && !self->temporary)
        rest.of[FORMAT_JSON] = NULL;
    code = worse(code, publish(made, &rest, err));
    if (finishes && self->temporary && code)
        notice(format("kept the result in %s", path));
    else if (finishes && self->temporary)
        unlink(path);
    return code;
}
