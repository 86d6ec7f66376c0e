// The target of a build without CUDA.
#include "target.h"

const char *find_target(const target **found) {
    *found = NULL;
    return "libtilemark was built without CUDA";
}
