// The commands. Each returns its exit code, with a message unless its output has already said why.
#pragma once

#include "options.h"
#include "variants/registry.h"

typedef struct command {
    const char *name, *operands, *summary;
    size_t least_files, most_files;
    unsigned groups;
    exit_code (*run)(options *given, error *err);
} command;

extern const command commands[];
extern const size_t command_count;

exit_code command_run(options *given, error *err);
exit_code command_tune(options *given, error *err);
exit_code command_list(options *given, error *err);
exit_code command_gate(options *given, error *err);
exit_code command_compare(options *given, error *err);
exit_code command_trend(options *given, error *err);
exit_code command_report(options *given, error *err);
exit_code command_import(options *given, error *err);
exit_code command_record(options *given, error *err);
exit_code command_exec(options *given, error *err);
exit_code command_merge(options *given, error *err);
