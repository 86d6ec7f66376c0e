// Puts a variant's functions in front of libtilemark's.
#include "library_plugin.h"

#include "precision.h"
#include "registry.h"
#include "status.h"

#include <dlfcn.h>
#include <stdlib.h>

typedef tilemark_status plain_function(tilemark_context *, const tilemark_problem *);
typedef tilemark_status sized_function(tilemark_context *, const tilemark_problem *, size_t);

// The first release has only the plain form, which reads a problem as far as `c`.
typedef struct library_function {
    plain_function *plain;
    sized_function *sized;
} library_function;

typedef struct library {
    struct library *next;
    library_function workspace, run;
    tilemark_variant rows[TILEMARK_TRSM + 1];
    tilemark_plugin plugin;
} library;

static library *newest;

static tilemark_status call_library(library_function called, tilemark_context *context,
                                    const tilemark_problem *problem) {
    return called.sized ? called.sized(context, problem, sizeof *problem) : called.plain(context, problem);
}

// A problem that is sound here and bad there is newer than that release. Any other failure is for `run`.
static const char *accepts(const tilemark_call *call) {
    const library *self = call->variant->user;
    tilemark_context context = {0};
    return call_library(self->workspace, &context, call->problem) == TILEMARK_BAD_ARGUMENT ? context.message
                                                                                           : NULL;
}

static size_t workspace(const tilemark_call *call) {
    const library *self = call->variant->user;
    tilemark_context context = {0};
    call_library(self->workspace, &context, call->problem);
    return context.needed_bytes;
}

static const char *run(const tilemark_call *call, tilemark_choice *choice) {
    (void)choice;
    const library *self = call->variant->user;
    tilemark_context context = {
        .stream = call->stream, .workspace = call->workspace, .workspace_bytes = call->workspace_bytes};
    if (call_library(self->run, &context, call->problem) == TILEMARK_SUCCESS)
        return NULL;
    return context.message ? context.message : "libtilemark failed, and did not say why";
}

static library_function find_function(void *handle, const char *plain, const char *sized) {
    return (library_function){(plain_function *)dlsym(handle, plain), (sized_function *)dlsym(handle, sized)};
}

// dlsym also searches the libraries that the object links with.
static bool defines(void *handle, const char *name) {
    void *address = dlsym(handle, name), *own = NULL, *definer = NULL;
    Dl_info unused;
    return address && dlinfo(handle, RTLD_DI_LINKMAP, &own) == 0 &&
           dladdr1(address, &unused, &definer, RTLD_DL_LINKMAP) && definer == own;
}

const tilemark_plugin *library_as_plugin(void *handle) {
    if (!defines(handle, "tilemark_run") || !defines(handle, "tilemark_workspace"))
        return NULL;
    library *self = or_out_of_memory(malloc(sizeof *self));
    *self = (library){.next = newest,
                      .workspace = find_function(handle, "tilemark_workspace", "tilemark_workspace_sized"),
                      .run = find_function(handle, "tilemark_run", "tilemark_run_sized")};
    newest = self;
    for (tilemark_op op = TILEMARK_GEMM; op <= TILEMARK_TRSM; op++)
        self->rows[op] = (tilemark_variant){.name = "auto",
                                            .summary = "whatever this libtilemark chooses",
                                            .op = op,
                                            .precisions = (1U << precision_count) - 1,
                                            .device = TILEMARK_CUDA,
                                            .flags = self->run.sized ? EVERY_FEATURE : 0,
                                            .user = self,
                                            .accepts = accepts,
                                            .workspace = workspace,
                                            .run = run};
    // Version 1 limits the precisions to those of the first release.
    self->plugin = (tilemark_plugin){self->run.sized ? TILEMARK_PLUGIN_VERSION : 1, sizeof *self->rows,
                                     sizeof self->rows / sizeof *self->rows, self->rows};
    return &self->plugin;
}

bool is_library_variant(const tilemark_variant *row) { return row->run == run; }
