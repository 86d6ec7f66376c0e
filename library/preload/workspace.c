// An ordinary call borrows from a pool in its stream's order, so threads and streams need no rules of their
// own. Under capture that would add memory nodes, and a graph with those cannot be cloned, nested or
// instantiated twice. So a captured stream gets a block that its graph owns, and that serves later captures
// once the graph is gone.
#include "workspace.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

enum { SMALLEST_BLOCK = 1 << 20 };

typedef struct pool {
    unsigned long long context;
    void *handle;
    struct pool *next;
} pool;

typedef struct capture {
    unsigned long long context, id;
    void *stream, *graph;
    pthread_t thread; // One handle, cudaStreamPerThread, stands for a stream of each thread.
} capture;

typedef struct block {
    void *memory;
    size_t bytes;
    capture owner;
    atomic_bool is_owned;
    struct block *next;
} block;

static pthread_mutex_t guard = PTHREAD_MUTEX_INITIALIZER;
static pool *pools;
static block *blocks;

// The pool is the layer's own, since it keeps its memory when the program waits for the GPU.
static void *pool_of(const driver *cuda, unsigned long long context) {
    for (const pool *known = pools; known; known = known->next)
        if (known->context == context)
            return known->handle;
    nv_pool_properties properties = {.allocation_type = NV_PINNED, .location_type = NV_ON_DEVICE};
    pool *made = calloc(1, sizeof *made);
    if (!made || cuda->current_device(&properties.device) || cuda->create_pool(&made->handle, &properties)) {
        free(made);
        return NULL;
    }
    cuda->set_pool_attribute(made->handle, NV_RELEASE_THRESHOLD, &(uint64_t){UINT64_MAX});
    made->context = context;
    made->next = pools;
    pools = made;
    return made->handle;
}

// The driver calls this when the graph and all its copies are gone, and their launches have finished.
static void disown(void *payload) { ((block *)payload)->is_owned = false; }

// Sizes are powers of two, so that a capture whose calls need more and more gathers few blocks.
static block *spare_block(const driver *cuda, unsigned long long context, size_t bytes) {
    block *best = NULL;
    for (block *known = blocks; known; known = known->next)
        if (!known->is_owned && known->owner.context == context && known->bytes >= bytes &&
            (!best || known->bytes < best->bytes))
            best = known;
    if (best || !(best = calloc(1, sizeof *best)))
        return best;
    for (best->bytes = SMALLEST_BLOCK; best->bytes < bytes;)
        best->bytes *= 2;
    if (cuda->allocate(&best->memory, best->bytes)) {
        free(best);
        return NULL;
    }
    best->owner.context = context;
    best->next = blocks;
    return blocks = best;
}

static void *memory_of(const driver *cuda, capture wanted, size_t bytes) {
    for (const block *known = blocks; known; known = known->next)
        if (known->is_owned && known->owner.id == wanted.id && known->owner.stream == wanted.stream &&
            pthread_equal(known->owner.thread, wanted.thread) && known->bytes >= bytes)
            return known->memory;
    block *spare = spare_block(cuda, wanted.context, bytes);
    void *reference = NULL;
    if (!spare || cuda->create_user_object(&reference, spare, disown, 1, NV_NO_DESTRUCTOR_SYNC))
        return NULL;
    spare->owner = wanted;
    spare->is_owned = true;
    if (!cuda->give_to_graph(wanted.graph, reference, 1, NV_MOVE_REFERENCE))
        return spare->memory;
    spare->owner.id = ~wanted.id;
    cuda->release_user_object(reference, 1);
    return NULL;
}

workspace borrow_workspace(const driver *cuda, void *stream, size_t bytes) {
    capture now = {.context = current_context(cuda), .stream = stream, .thread = pthread_self()};
    int status = NV_CAPTURE_NONE;
    workspace found = {0};
    if (cuda->capture_info(stream, &status, &now.id, &now.graph, NULL, NULL))
        return found;
    pthread_mutex_lock(&guard);
    void *source = status == NV_CAPTURE_NONE ? pool_of(cuda, now.context) : NULL;
    found.memory = status == NV_CAPTURE_ACTIVE ? memory_of(cuda, now, bytes) : NULL;
    pthread_mutex_unlock(&guard);
    void *pooled = NULL;
    if (source && !cuda->allocate_in_stream(&pooled, bytes, source, stream))
        found = (workspace){pooled, true};
    return found;
}

void return_workspace(const driver *cuda, void *stream, workspace borrowed) {
    if (borrowed.is_pooled)
        cuda->free_in_stream(borrowed.memory, stream);
}
