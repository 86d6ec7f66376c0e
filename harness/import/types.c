// Element types under the names that libraries and frameworks give them.
#include "types.h"

#include "config/keys.h"
#include "support/memory.h"

#include <string.h>

// AMD's, CUDA's, and those of PyTorch and CUTLASS that a config does not take. AMD's `fnuz` formats have the
// fields of the usual FP8 ones, with another exponent bias.
static const char *const spellings[][6] = {
    [TILEMARK_F32] = {"f32_r", "R_32F"},
    [TILEMARK_F64] = {"f64_r", "R_64F"},
    [TILEMARK_TF32] = {"xf32_r", "xf32"},
    [TILEMARK_F16] = {"f16_r", "R_16F"},
    [TILEMARK_BF16] = {"bf16_r", "R_16BF"},
    [TILEMARK_C32] = {"f32_c", "C_32F", "complex<float>", "complex64"},
    [TILEMARK_C64] = {"f64_c", "C_64F", "complex<double>", "complex128"},
    [TILEMARK_E4M3] = {"f8_r", "f8_fnuz_r", "R_8F_E4M3", "float8_e4m3fnuz", "fe4m3"},
    [TILEMARK_E5M2] = {"bf8_r", "bf8_fnuz_r", "R_8F_E5M2", "float8_e5m2fnuz", "fe5m2"},
    [TILEMARK_I8] = {"i8_r", "R_8I"},
    [TILEMARK_I32] = {"i32_r", "R_32I", "i32", "s32", "int32"},
};

int find_type(const char *name) {
    static const char *const prefixes[] = {"CUDA_", "torch.", "c10::"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (strncasecmp(name, prefixes[i], strlen(prefixes[i])) == 0)
            name += strlen(prefixes[i]);
    for (size_t type = 0; type < COUNT_OF(spellings); type++)
        for (size_t i = 0; spellings[type][i]; i++)
            if (same_word(name, spellings[type][i]))
                return (int)type;
    return find_key_word(KEY_PRECISION, name);
}
