// The target of a build without CUDA.
#include "target.h"

const char *find_target(tilemark_op op, tilemark_device *device, const tilemark_variant **variant) {
    (void)op, (void)device, (void)variant;
    return "libtilemark was built without CUDA";
}
