// Runs the loading of a plug-in in a spare process, and says how that ended.
#include "rehearsal.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

// A rehearsal's exit status is one that a plug-in is unlikely to exit with by itself.
enum { MOST_LOADING_S = 60, REHEARSAL_ENDED = 117 };

exit_code rehearse_loading(const char *path, void (*load)(void *context), void *context, error *err) {
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        for (int number = 1; number <= SIGSYS; number++)
            signal(number, number == SIGPIPE ? SIG_IGN : SIG_DFL);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        alarm(MOST_LOADING_S);
        dup2(STDERR_FILENO, STDOUT_FILENO);
        load(context);
        fflush(stdout);
        _exit(REHEARSAL_ENDED);
    }
    int status = 0;
    if (child < 0 || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0)
        return fail(err, EXIT_UNMEASURED, "plug-in %s: cannot start a process: %s", path, strerror(errno));
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
        return fail(err, EXIT_BAD_INPUT, "plug-in %s: was still loading after %d s", path, MOST_LOADING_S);
    if (WIFSIGNALED(status))
        return fail(err, EXIT_BAD_INPUT, "plug-in %s: crashed while loading (%s)", path,
                    strsignal(WTERMSIG(status)));
    if (WEXITSTATUS(status) != REHEARSAL_ENDED)
        return fail(err, EXIT_BAD_INPUT, "plug-in %s: exited with status %d while loading", path,
                    WEXITSTATUS(status));
    return EXIT_PASSED;
}
