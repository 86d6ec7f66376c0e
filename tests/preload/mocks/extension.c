// Stands for a Python extension that links with cuBLAS: it calls the function that the loader would bind it
// to.
#include <dlfcn.h>
#include <stdint.h>

int cublasCreate_v2(void **handle);
int create_handle(void **handle);
int call_function(const char *name, const intptr_t *w);

int create_handle(void **handle) { return cublasCreate_v2(handle); }

// Every argument of cuBLAS's is a whole number or a pointer, and it ignores any past its last.
int call_function(const char *name, const intptr_t *w) {
    int (*function)(intptr_t, ...) = dlsym(RTLD_DEFAULT, name);
    return function(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11], w[12], w[13],
                    w[14], w[15], w[16], w[17], w[18], w[19], w[20], w[21], w[22]);
}
