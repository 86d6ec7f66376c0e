// Which generations a device can pose as. Only the choice of kernels changes: the device runs its own code.
#include "posing.h"

#include "architecture.h"

enum { TURING = 75, AMPERE = 80, HOPPER = 90 };

// The oldest GPU that can run whatever is chosen for a generation. No kernel needs what sm_86 or sm_89 added,
// and those after Hopper are given its portable code, with its early launches.
static int oldest_stand_in(int architecture) {
    return architecture >= HOPPER ? HOPPER : architecture >= AMPERE ? AMPERE : TURING;
}

static exit_code check_gpu(const tilemark_device *gpu, int architecture, error *err) {
    const size_t shared_bytes = architecture_shared_bytes(architecture);
    if (architecture == HOPPER && gpu->architecture != HOPPER)
        return fail(err, EXIT_UNMEASURED,
                    "--as-arch 90 needs an sm_90 GPU, and this is sm_%d: no other has its instructions. "
                    "--device host emulates them",
                    gpu->architecture);
    if (gpu->architecture < oldest_stand_in(architecture))
        return fail(err, EXIT_UNMEASURED,
                    "--as-arch %d needs the instructions of sm_%d, and this GPU is sm_%d. --device host "
                    "emulates them",
                    architecture, oldest_stand_in(architecture), gpu->architecture);
    if (architecture > gpu->architecture && shared_bytes > gpu->shared_bytes)
        return fail(err, EXIT_UNMEASURED,
                    "--as-arch %d needs %zu KiB of shared memory for a block, and this GPU has %zu. --device "
                    "host emulates it",
                    architecture, shared_bytes >> 10, gpu->shared_bytes >> 10);
    return EXIT_PASSED;
}

exit_code pose_as(tilemark_device *device, int architecture, error *err) {
    const size_t shared_bytes = architecture_shared_bytes(architecture);
    const bool is_gpu = device->kind == TILEMARK_CUDA;
    if (shared_bytes == 0)
        return fail(err, EXIT_BAD_INPUT, "--as-arch %d is not a known GPU generation; those are %s",
                    architecture, known_architectures());
    if (is_gpu)
        TRY(check_gpu(device, architecture, err));
    device->architecture = architecture;
    // A GPU with less shared memory than an older generation keeps its own limit.
    if (!is_gpu || shared_bytes < device->shared_bytes)
        device->shared_bytes = shared_bytes;
    return EXIT_PASSED;
}
