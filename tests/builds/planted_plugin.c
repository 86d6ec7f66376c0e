// The variant `auto` of the libtilemark.so in this plug-in's folder, followed by a delay.
//
// A launch costs more than 2% of a short call, so every build has the delay's kernel, and only its length
// differs. The file "delays" in that folder has a line for each case that has one: its key, a tab, and
// microseconds.
#include "delay.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CASES = 256, KEY_BYTES = 96 };

typedef tilemark_status library_function(tilemark_context *, const tilemark_problem *, size_t);

static library_function *library_workspace, *library_run;
static struct {
    char key[KEY_BYTES];
    double delay_us;
} delays[MOST_CASES];
static size_t delay_count;

// count_alarms.py makes the same keys.
static double delay_us(const tilemark_problem *p) {
    char key[KEY_BYTES];
    if (p->op == TILEMARK_GEMM)
        snprintf(key, sizeof key, "gemm %ld %ld %ld %c %c", p->m, p->n, p->k, "NTC"[p->transa],
                 "NTC"[p->transb]);
    else
        snprintf(key, sizeof key, "trsm %ld %ld %c %c %c", p->m, p->n, "NTC"[p->transa], "LR"[p->side],
                 "LU"[p->uplo]);
    for (size_t i = 0; i < delay_count; i++)
        if (strcmp(delays[i].key, key) == 0)
            return delays[i].delay_us;
    return 0;
}

static size_t workspace(const tilemark_call *call) {
    tilemark_context context = {0};
    library_workspace(&context, call->problem, sizeof *call->problem);
    return context.needed_bytes;
}

static const char *run(const tilemark_call *call, tilemark_choice *choice) {
    (void)choice;
    tilemark_context context = {
        .stream = call->stream, .workspace = call->workspace, .workspace_bytes = call->workspace_bytes};
    if (library_run(&context, call->problem, sizeof *call->problem) != TILEMARK_SUCCESS)
        return context.message;
    return queue_delay(call->stream, delay_us(call->problem));
}

// It lasts until the next call.
static const char *beside_plugin(const char *name) {
    static char path[PATH_MAX];
    Dl_info own;
    if (!dladdr(path, &own))
        return name;
    snprintf(path, sizeof path, "%.*s%s", (int)(basename(own.dli_fname) - own.dli_fname), own.dli_fname,
             name);
    return path;
}

static void read_delays(void) {
    FILE *file = fopen(beside_plugin("delays"), "r");
    if (!file)
        return;
    while (delay_count < MOST_CASES && fgets(delays[delay_count].key, KEY_BYTES, file)) {
        char *tab = strchr(delays[delay_count].key, '\t');
        if (tab) {
            *tab = '\0';
            delays[delay_count++].delay_us = strtod(tab + 1, NULL);
        }
    }
    fclose(file);
}

const tilemark_plugin *tilemark_plugin_entry(void) {
    static tilemark_variant rows[TILEMARK_TRSM + 1];
    static const tilemark_plugin plugin = {TILEMARK_PLUGIN_VERSION, sizeof *rows, sizeof rows / sizeof *rows,
                                           rows};
    void *library = dlopen(beside_plugin("libtilemark.so"), RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        fprintf(stderr, "%s\n", dlerror());
        return NULL;
    }
    library_workspace = (library_function *)dlsym(library, "tilemark_workspace_sized");
    library_run = (library_function *)dlsym(library, "tilemark_run_sized");
    read_delays();
    for (tilemark_op op = TILEMARK_GEMM; op <= TILEMARK_TRSM; op++)
        rows[op] = (tilemark_variant){.name = "auto",
                                      .op = op,
                                      .precisions = 1 << TILEMARK_F32,
                                      .device = delayed_device(),
                                      .workspace = workspace,
                                      .run = run};
    return library_workspace && library_run ? &plugin : NULL;
}
