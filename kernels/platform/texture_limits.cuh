// What a texture over linear memory must respect, on either platform. Included by texture.cuh.
#pragma once

namespace tilemark {

// These hold on every GPU that CUDA 12 supports; most take a longer texture.
constexpr size_t TEXTURE_ALIGNMENT = 512, TEXTURE_MAX_FLOATS = size_t{1} << 27;

} // namespace tilemark
