// Picks the command, and holds the program's only exit.
#include "commit.h"
#include "help.h"
#include "interpreter.h"
#include "notice.h"
#include "pasted.h"
#include "support/files.h"
#include "support/memory.h"
#include "variants/isolation.h"

#include <signal.h>
#include <string.h>

static exit_code run_command(const command *chosen, string_list arguments, error *err) {
    options given = default_options();
    if (chosen->run == command_run)
        TRY(translate_pasted_flags(&arguments, err));
    TRY(parse_arguments(arguments, chosen->groups, &given, err));
    if (given.help) {
        print_help(chosen);
        return EXIT_PASSED;
    }
    if (given.files.count < chosen->least_files || given.files.count > chosen->most_files)
        return fail(err, EXIT_BAD_INPUT, "got %s; the usage is: tilemark %s [FLAGS] %s",
                    chosen->groups & FLAGS_THEN_COMMAND ? "no command" : counted(given.files.count, "file"),
                    chosen->name, chosen->operands);
    TRY(enter_python_if_needed(chosen->name, &given, err));
    return chosen->run(&given, err);
}

static exit_code dispatch(string_list words, error *err) {
    if (!words.count) {
        print_overview();
        return fail(err, EXIT_BAD_INPUT, "no command; try `tilemark run`");
    }
    const char *name = words.items[0];
    string_list arguments = {words.items + 1, words.count - 1}, names = {0};
    if (same_word(name, "version")) {
        puts("tilemark " TILEMARK_VERSION " (commit " TILEMARK_COMMIT ")");
        return EXIT_PASSED;
    }
    if (same_word(name, "help") || same_word(name, "h")) {
        if (arguments.count && !same_word(arguments.items[0], "help") && !same_word(arguments.items[0], "h"))
            return dispatch((string_list){(const char *[]){arguments.items[0], "--help"}, 2}, err);
        print_overview();
        return EXIT_PASSED;
    }
    for (size_t i = 0; i < command_count; i++) {
        if (strcmp(name, commands[i].name) == 0)
            return run_command(&commands[i], arguments, err);
        APPEND(names, commands[i].name);
    }
    return fail(err, EXIT_BAD_INPUT, "unknown command \"%.60s\"%s", name, suggestion(name, names));
}

int main(int argc, char **argv) {
    isolate_locale();
    signal(SIGXFSZ, SIG_IGN); // A file-size limit is then an error like a full disk.
    error err = {0};
    exit_code code = dispatch((string_list){(const char **)argv + 1, (size_t)argc - 1}, &err);
    if ((fflush(stdout) != 0 || ferror(stdout)) && !(code && *err.message))
        code = worse(code, cannot_write("-", &err));
    if (code && *err.message)
        notice(err.message);
    release_memory();
    return (int)code;
}
