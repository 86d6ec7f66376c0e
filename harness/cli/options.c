// Splits a command line into flags, their values and files. No flag can be abbreviated, so new ones are safe.
#include "options.h"

#include "support/memory.h"

#include <ctype.h>
#include <string.h>

static const struct {
    const char *typed, *name;
} aliases[] = {{"f", "op"}, {"variants", "variant"}, {"markdown", "md"}};

string_list flag_aliases(const flag *of) {
    string_list found = {0};
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        if (strcmp(aliases[i].name, of->name) == 0)
            APPEND(found, as_flag(aliases[i].typed));
    return found;
}

// Two commands may each have their own flag of one name.
static const flag *find_flag(flag_list flags, const char *typed, unsigned groups) {
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        if (same_word(typed, aliases[i].typed))
            typed = aliases[i].name;
    const flag *found = NULL;
    for (size_t i = 0; i < flags.count; i++)
        if (same_word(typed, flags.items[i].name) && (!found || flags.items[i].group & groups))
            found = &flags.items[i];
    return found;
}

static exit_code unknown_flag(flag_list flags, const char *typed, unsigned groups, error *err) {
    string_list known = {0};
    for (size_t i = 0; i < flags.count; i++)
        if (flags.items[i].group & groups)
            APPEND(known, as_flag(flags.items[i].name));
    const char *hint = suggestion(typed, known);
    return fail(err, EXIT_BAD_INPUT, "unknown flag %.60s%s", typed, *hint ? hint : "; see --help");
}

// Cuts "--name=value" and "-m64" in two. The value is NULL if the argument holds none.
static const char *flag_name(const char *argument, const char **value) {
    bool joined = isalpha((unsigned char)argument[1]) && isdigit((unsigned char)argument[2]);
    size_t length = joined ? 2 : strcspn(argument, "=");
    *value = argument[length] ? argument + length + !joined : NULL;
    return format("%.*s", (int)length, argument);
}

// Takes the flag at `*at`, and the next argument if that is its value.
static exit_code take_flag(flag_list flags, string_list arguments, size_t *at, unsigned groups, options *into,
                           error *err) {
    const char *value = NULL, *typed = flag_name(arguments.items[*at], &value);
    const flag *found = find_flag(flags, typed, groups);
    if (!found)
        return unknown_flag(flags, typed, groups, err);
    if (!(found->group & groups))
        return fail(err, EXIT_BAD_INPUT, "this command does not take %s; see --help", typed);
    if (!found->argument && value)
        return fail(err, EXIT_BAD_INPUT, "%s takes no value", typed);
    if (found->argument && !value && *at + 1 < arguments.count &&
        strncmp(arguments.items[*at + 1], "--", 2) != 0)
        value = arguments.items[++*at];
    if (found->argument && (!value || !*value))
        return fail(err, EXIT_BAD_INPUT, "%s needs a value: %s", typed, found->argument);

    const char *expected = found->set(into, found, value);
    if (expected)
        return fail(err, EXIT_BAD_INPUT, "%s %.100s: expected %s", typed, value, expected);
    if (found->group & (FLAGS_CASE | FLAGS_SELECTION))
        APPEND(into->suite_arguments, value ? format("%s=%s", typed, value) : typed);
    // The result file itself is the one that --resume names.
    bool is_result_file = strcmp(found->name, output_formats[FORMAT_JSON].name) == 0;
    if (found->group & (FLAGS_PLUGIN | FLAGS_GATE | FLAGS_ANY_OUTPUT) && !is_result_file)
        append_all(&into->unsaved_arguments, (string_list){(const char *[]){typed, value}, value ? 2 : 1});
    return EXIT_PASSED;
}

exit_code parse_arguments(string_list arguments, unsigned groups, options *into, error *err) {
    flag_list flags = all_flags();
    into->arguments = arguments;
    bool only_files = false;
    for (size_t at = 0; at < arguments.count && !into->help; at++) {
        const char *argument = arguments.items[at];
        if (only_files || argument[0] != '-' || !argument[1]) {
            only_files = only_files || groups & FLAGS_THEN_COMMAND;
            APPEND(into->files, argument);
            APPEND(into->suite_arguments,
                   argument[0] == '-' && argument[1] ? format("./%s", argument) : argument);
        } else if (strcmp(argument, "--") == 0) {
            only_files = true;
        } else if (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0) {
            into->help = true;
        } else {
            TRY(take_flag(flags, arguments, &at, groups, into, err));
        }
    }
    return EXIT_PASSED;
}
