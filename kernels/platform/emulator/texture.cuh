// The names of cuda/texture.cuh, for the host compiler.
#pragma once

#include "platform.cuh"

#include "platform/texture_limits.cuh"

namespace tilemark {

struct LinearTexture {
    const float *base;
    size_t floats;
};
using TextureObject = const LinearTexture *;

inline const char *create_texture(const float *base, size_t floats, TextureObject *created) {
    if (!base || reinterpret_cast<uintptr_t>(base) % TEXTURE_ALIGNMENT != 0)
        return "invalid texture: its base is not aligned";
    if (floats == 0 || floats > TEXTURE_MAX_FLOATS)
        return "invalid texture: it is empty or too long";
    *created = new LinearTexture{base, floats};
    return nullptr;
}

inline const char *destroy_texture(TextureObject texture) {
    delete texture;
    return nullptr;
}

// A GPU answers zero outside the texture, which could hide the mistake.
inline float fetch(TextureObject texture, int index) {
    if (index < 0 || static_cast<size_t>(index) >= texture->floats)
        emulator::fault("fetch outside a texture");
    return texture->base[index];
}

} // namespace tilemark
