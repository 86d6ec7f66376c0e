// Runs the command in its arguments where there is a GPU, and elsewhere reports a skipped test.
// With --arch=N before the command, the first GPU must be of that generation.
#include "device/backend.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_SKIPPED = 77 };

static bool first_gpu_is_not(int architecture) {
    device_facts facts = {0};
    void *stream = NULL;
    // A GPU that cannot be opened is left for the command to fail on.
    if (cuda_backend.open(0, &facts, &stream))
        return false;
    cuda_backend.close();
    return facts.device.architecture != architecture;
}

int main(int argc, char **argv) {
    const char *why_none;
    if (cuda_backend.count(&why_none) == 0) {
        printf("needs a GPU: %s\n", why_none);
        return EXIT_SKIPPED;
    }
    const char flag[] = "--arch=";
    const char *architecture =
        argc > 1 && strncmp(argv[1], flag, strlen(flag)) == 0 ? argv[1] + strlen(flag) : NULL;
    if (architecture && first_gpu_is_not((int)strtol(architecture, NULL, 10))) {
        printf("needs an sm_%s GPU\n", architecture);
        return EXIT_SKIPPED;
    }
    char **command = argv + (architecture ? 2 : 1);
    if (*command)
        execvp(*command, command);
    perror("with_gpu");
    return 1;
}
