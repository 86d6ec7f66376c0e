// Runs a command with the preload layer in front of cuBLAS.
#include "preloading.h"

#include "support/files.h"
#include "support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define LAYER "libtilemark-preload.so"

enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127, EXIT_BY_SIGNAL = 128 };

// ---- The environment ----

static const char *joined_paths(const char *first, const char *second) {
    return !first || !*first ? second : !second || !*second ? first : format("%s:%s", first, second);
}

// LD_PRELOAD takes a space as a separator, so a path with one must be found by a search, ahead of any
// other copy.
static exit_code preload_layer(error *err) {
    const char *path = shipped_path("../library/" LAYER, TILEMARK_INSTALLED_LIBRARIES "/" LAYER);
    if (access(path, R_OK) != 0)
        return fail(err, EXIT_UNMEASURED, "cannot find " LAYER "; `./dev build` builds it");
    if (strchr(path, ' '))
        setenv("LD_LIBRARY_PATH", joined_paths(dirname(copy_text(path)), getenv("LD_LIBRARY_PATH")), 1);
    setenv("LD_PRELOAD", joined_paths(getenv("LD_PRELOAD"), strchr(path, ' ') ? LAYER : path), 1);
    return EXIT_PASSED;
}

// Its room is reserved now, since a full disk would otherwise end the program at a write to the mapping.
static exit_code make_ledger(char **path, ledger **book, error *err) {
    const char *folder = getenv("TMPDIR");
    *path = format("%s/tilemark-XXXXXX", resolved_path(folder && *folder ? folder : "/tmp"));
    const int file = mkostemp(*path, O_CLOEXEC);
    if (file < 0)
        return cannot_write(*path, err);
    errno = posix_fallocate(file, 0, sizeof **book);
    *book = errno ? MAP_FAILED : mmap(NULL, sizeof **book, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    const exit_code code = *book == MAP_FAILED ? cannot_write(*path, err) : EXIT_PASSED;
    close(file);
    if (code)
        unlink(*path);
    else
        (*book)->bytes = sizeof **book;
    return code;
}

// ---- Signals ----

static _Atomic pid_t child;
static _Atomic int early_signal;

// The terminal sends its signals to the command too, and the command's own must not come back to it.
static void pass_signal_on(int number, siginfo_t *about, void *context) {
    (void)context;
    const int saved = errno;
    if (!child)
        early_signal = number;
    else if (child > 0 && (number == SIGHUP || about->si_code != SI_KERNEL) && about->si_pid != child)
        kill(child, number);
    errno = saved;
}

// One that is ignored, as under nohup, stays so for the command.
static void catch_signals(void) {
    static const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGWINCH};
    const struct sigaction action = {.sa_sigaction = pass_signal_on, .sa_flags = SA_SIGINFO | SA_RESTART};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        struct sigaction before;
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
    }
    signal(SIGCHLD, SIG_DFL);
}

static exit_code spawn_and_wait(string_list words, int *wait_status, error *err) {
    char **arguments = memcpy(allocate(words.count + 1, sizeof(char *)), (const void *)words.items,
                              words.count * sizeof(char *));
    catch_signals();
    signal(SIGXFSZ, SIG_DFL);
    pid_t started = 0;
    const int failure = posix_spawnp(&started, arguments[0], NULL, NULL, arguments, environ);
    signal(SIGXFSZ, SIG_IGN);
    if (failure)
        return fail(err, (exit_code)(failure == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN),
                    "cannot run %s: %s", arguments[0], strerror(failure));
    child = started;
    if (early_signal)
        kill(started, early_signal);
    waitpid(started, wait_status, 0);
    child = -1;
    return EXIT_PASSED;
}

exit_code run_preloaded(string_list words, const char *take, finished_command *done, error *err) {
    char *path = NULL;
    ledger *book = NULL;
    TRY(preload_layer(err));
    TRY(make_ledger(&path, &book, err));
    setenv(LEDGER_VARIABLE, path, 1);
    setenv(TAKE_VARIABLE, take, 1);
    *done = (finished_command){.book = book};
    const exit_code code = spawn_and_wait(words, &done->wait_status, err);
    unlink(path);
    return code;
}

exit_code end_like(const finished_command *done) {
    if (!WIFSIGNALED(done->wait_status))
        return (exit_code)WEXITSTATUS(done->wait_status);
    const int number = WTERMSIG(done->wait_status);
    fflush(stdout);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0}); // A core of this process would hide the command's.
    signal(number, SIG_DFL);
    raise(number);
    return (exit_code)(EXIT_BY_SIGNAL + number);
}
