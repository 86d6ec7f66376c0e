// Forks and supervises a worker. CUDA does not survive a fork, which is why only workers ever start it.
#include "process.h"

#include "support/clock.h"
#include "worker/worker.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WATCH_INTERVAL_MS = 50, MOST_DYING_MS = 5000 };
static const double MOST_START_S = 120, MOST_STOP_S = 30;

static _Noreturn void become_worker(const run_settings *settings, int channel, watch *shared, pid_t parent) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(0);
    // A fault must end the worker, whatever handlers the parent has. A request to stop is the parent's to act
    // on, and must not look like a variant's crash. Nor must a message that nobody reads any more.
    for (int number = 1; number <= SIGSYS; number++)
        signal(number, number == SIGINT || number == SIGTERM || number == SIGHUP || number == SIGPIPE
                           ? SIG_IGN
                           : SIG_DFL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    // What a variant prints must not end up in a result on standard output.
    dup2(STDERR_FILENO, STDOUT_FILENO);
    worker_serve(settings, channel, shared);
    fflush(stdout);
    _exit(0);
}

static bool fork_worker(process *self, const run_settings *settings) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    const pid_t parent = getpid();
    fflush(NULL);
    const pid_t id = fork();
    if (id == 0) {
        close(ends[0]);
        become_worker(settings, ends[1], self->watch, parent);
    }
    close(ends[1]);
    if (id < 0) {
        close(ends[0]);
        return false;
    }
    self->id = id;
    self->channel = ends[0];
    return true;
}

exit_code process_start(process *self, const run_settings *settings, greeting *hello) {
    *hello = (greeting){0};
    self->watch = mmap(NULL, sizeof(watch), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (self->watch == MAP_FAILED)
        return fail(&hello->err, EXIT_UNMEASURED, "cannot start a worker process: %s", strerror(errno));
    *self->watch = (watch){.suspect = NO_VARIANT, .deadline_s = now_s() + MOST_START_S};
    if (!fork_worker(self, settings)) {
        fail(&hello->err, EXIT_UNMEASURED, "cannot start a worker process: %s", strerror(errno));
        munmap(self->watch, sizeof(watch));
        return EXIT_UNMEASURED;
    }
    if (process_listen(self, hello, sizeof *hello) != HEARD) {
        char ending[128];
        process_kill(self, ending, sizeof ending);
        return fail(&hello->err, EXIT_UNMEASURED, "cannot open the device: the worker process %s", ending);
    }
    if (hello->code != EXIT_PASSED)
        process_stop(self);
    return hello->code;
}

hearing process_listen(process *self, void *message, size_t bytes) {
    struct pollfd channel = {.fd = self->channel, .events = POLLIN};
    // Time is counted in whole polls, not read from the clock, so a run that was suspended has not timed out.
    double deadline_s = INFINITY, left_s = INFINITY;
    for (int ready = 0; ready <= 0; ready = poll(&channel, 1, WATCH_INTERVAL_MS)) {
        const double current_s = self->watch->deadline_s;
        if (current_s != deadline_s) {
            deadline_s = current_s;
            left_s = fmax(deadline_s - now_s(), WATCH_INTERVAL_MS / 1e3);
        } else if (ready == 0 && (left_s -= WATCH_INTERVAL_MS / 1e3) <= 0) {
            return WORKER_OVERDUE;
        }
    }
    return receive_message(self->channel, message, bytes) ? HEARD : WORKER_DIED;
}

bool was_killed_from_outside(const process *self) {
    // Its channel closes a little before it can be waited for.
    siginfo_t ending = {0};
    for (int waited_ms = 0; waited_ms < MOST_DYING_MS && ending.si_pid == 0; waited_ms++)
        if (waitid(P_PID, (id_t)self->id, &ending, WEXITED | WNOHANG | WNOWAIT) == 0 && ending.si_pid == 0)
            usleep(1000);
    const int number = ending.si_pid && ending.si_code != CLD_EXITED ? ending.si_status : 0;
    return number == SIGKILL || number == SIGQUIT || number == SIGUSR1 || number == SIGUSR2 ||
           number == SIGXCPU;
}

int process_kill(process *self, char *ending, size_t size) {
    int status = 0;
    kill(self->id, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(self->id, &status, 0));
    if (WIFSIGNALED(status))
        snprintf(ending, size, "ended with signal %d (%s)", WTERMSIG(status), strsignal(WTERMSIG(status)));
    else
        snprintf(ending, size, "exited with status %d", WEXITSTATUS(status));
    close(self->channel);
    munmap(self->watch, sizeof(watch));
    *self = (process){0};
    return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

void process_stop(process *self) {
    if (self->id == 0)
        return;
    self->watch->deadline_s = now_s() + MOST_STOP_S;
    shutdown(self->channel, SHUT_WR);
    char nothing;
    process_listen(self, &nothing, sizeof nothing);
    process_kill(self, NULL, 0);
}
