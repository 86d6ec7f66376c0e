// What --help says.
#include "help.h"

#include "config/shipped.h"
#include "import/import.h"
#include "support/memory.h"

#include <string.h>

const help_section help_sections[HELP_SECTION_COUNT] = {
    {FLAGS_CASE,
     "Case keys, which override the config. Each takes a list (N,T); each N also a range (64:512:*2)"},
    {FLAGS_SELECTION | FLAGS_PLUGIN | FLAGS_LIST, "Variants and cases"},
    {FLAGS_DEVICE | FLAGS_METHOD | FLAGS_RUN, "Running"},
    {FLAGS_GATE, "Gating"},
    {FLAGS_MERGE, "Merging"},
    {FLAGS_TUNE, "Tuning"},
    {FLAGS_CONFIG_OUT | FLAGS_EXEC, "Programs"},
    {FLAGS_ANY_OUTPUT, "Output; \"-\" is standard output"},
};

const char *const exit_meanings[EXIT_CODE_COUNT] = {
    [EXIT_PASSED] = "everything that ran passed, and something ran",
    [EXIT_WRONG] = "a wrong result, a crash, a time-out, or too much error",
    [EXIT_BAD_INPUT] = "a bad command line, config, result or tuning file",
    [EXIT_SLOW] = "a speed threshold missed, a regression, or a missing baseline row",
    [EXIT_UNMEASURED] =
        "could not measure: no such device, nothing ran, an unusable result, output not writable, no memory",
};

enum { HELP_INDENT = 36 };

static void print_entry(const char *term, const char *meaning) {
    bool fits = strlen(term) + 4 <= HELP_INDENT;
    printf("  %-*s%s%*s%s\n", HELP_INDENT - 2, term, fits ? "" : "\n", fits ? 0 : HELP_INDENT, "", meaning);
}

void print_overview(void) {
    puts("tilemark checks GEMM and TRSM kernels against OpenBLAS, and times them beside cuBLAS.\n\nCommands");
    for (size_t i = 0; i < command_count; i++)
        print_entry(format("tilemark %s %s", commands[i].name, commands[i].operands), commands[i].summary);
    print_entry("tilemark COMMAND --help", "the command's flags");
    print_entry("tilemark --version", "the release and the commit");
    puts("\nExamples\n"
         "  tilemark run -f gemm --size 1024:4096:*2 --transa N,T --variant auto\n"
         "  tilemark run --plugin mine.py --variant 'mine*' -f gemm --precision f16 --size 4096\n"
         "  tilemark run ci --plugin old=old.so --plugin new=new.so --against old --max-slowdown 1%\n"
         "  tilemark run ci --baseline old.json --json new.json\n\n"
         "Exit codes; where several apply, the order is 2, 1, 4, 3");
    for (int code = 0; code < EXIT_CODE_COUNT; code++)
        printf("  %d  %s\n", code, exit_meanings[code]);
}

void print_help(const command *of) {
    printf("tilemark %s [FLAGS] %s\n  %s\n", of->name, of->operands, of->summary);
    flag_list flags = all_flags();
    for (size_t section = 0; section < HELP_SECTION_COUNT; section++) {
        unsigned groups = help_sections[section].groups & of->groups;
        if (groups)
            printf("\n%s\n", help_sections[section].title);
        FOR_EACH_ITEM (const flag, next, flags)
            if (next->group & groups)
                print_entry(format("%s %s", as_flag(next->name), next->argument ? next->argument : ""),
                            next->help);
    }
    if (of->groups & FLAGS_CASE)
        printf("\nA CONFIG is a file, or one of these names: %s\n", join(shipped_configs(), " "));
    if (of->run == command_run)
        puts("The flags of a rocblas-bench or hipblaslt-bench line also work, and give that one case.");
    if (of->run == command_import)
        printf("\nA FILE, or \"-\" for standard input, is one of:\n  %s\n", join(import_formats(), "\n  "));
}
