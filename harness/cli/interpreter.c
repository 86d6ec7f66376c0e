// Replaces this process with Python, which loads the same program as a library (hosted.c).
//
// Arrays must be in the process that has the GPU's context and stream. Python cannot be brought here, since
// many have no shared library, so the program goes there.
#include "interpreter.h"

#include "support/files.h"
#include "support/memory.h"
#include "variants/python.h"

#include <errno.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define LAUNCHER "python/tilemark_launcher.py"
#define LIBRARY "libtilemark-python.so"

// An exit status that another program is unlikely to have.
enum { IS_SUITABLE = 117 };

// Some other program might exit with 0, and so pass for a run in which all was well.
static exit_code check_interpreter(const char *python, error *err) {
    const char *words[] = {
        python, "-c", format("import ctypes, sys; sys.exit((sys.version_info >= (3, 10)) * %d)", IS_SUITABLE),
        NULL};
    pid_t child = 0;
    int status = 0;
    const int failure = posix_spawnp(&child, python, NULL, NULL, (char **)words, environ);
    if (failure)
        return fail(err, EXIT_BAD_INPUT, "cannot run %s: %s; --python names the Python for plug-ins", python,
                    strerror(failure));
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    if (!WIFEXITED(status) || WEXITSTATUS(status) != IS_SUITABLE)
        return fail(err, EXIT_BAD_INPUT, "%s is not Python 3.10 or later with ctypes; --python names another",
                    python);
    return EXIT_PASSED;
}

exit_code enter_python_if_needed(const char *command_name, const options *given, error *err) {
    bool is_needed = false;
    for (size_t i = 0; i < given->plugins.count; i++)
        is_needed = is_needed || is_python_file(given->plugins.items[i]);
    if (!is_needed || python_host)
        return EXIT_PASSED;

    const char *python = given->python ? given->python : "python3",
               *launcher = shipped_path(LAUNCHER, TILEMARK_INSTALLED_DATA "/" LAUNCHER),
               *library = shipped_path(LIBRARY, TILEMARK_INSTALLED_LIBRARIES "/" LIBRARY);
    TRY(check_interpreter(python, err));
    if (access(launcher, R_OK) != 0 || access(library, R_OK) != 0)
        return fail(err, EXIT_UNMEASURED,
                    "cannot find " LIBRARY " and " LAUNCHER "; `./dev build` makes them");

    // Unbuffered, since a worker ends without Python's knowledge.
    const char *first_words[] = {python, "-u", launcher, library, program_path(), command_name};
    string_list words = {0};
    append_all(&words, (string_list){first_words, COUNT_OF(first_words)});
    append_all(&words, given->arguments);
    APPEND(words, NULL);
    execvp(python, (char **)words.items);
    return fail(err, EXIT_UNMEASURED, "cannot run %s: %s", python, strerror(errno));
}
