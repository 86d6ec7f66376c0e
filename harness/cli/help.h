// What --help says. The man page is made from the same tables.
#pragma once

#include "commands.h"

typedef struct help_section {
    unsigned groups;
    const char *title;
} help_section;

enum { HELP_SECTION_COUNT = 8, EXIT_CODE_COUNT = EXIT_UNMEASURED + 1 };

extern const help_section help_sections[HELP_SECTION_COUNT];
extern const char *const exit_meanings[EXIT_CODE_COUNT];

void print_overview(void);
void print_help(const command *of);
