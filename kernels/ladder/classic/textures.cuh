// The texture objects of a variant, kept from call to call.
#pragma once

#include "core/problem.cuh"
#include "texture.cuh"

#include <vector>

namespace tilemark::classic {

// A texture must start on an aligned address, so the operand starts `first` floats into it.
struct Texture {
    TextureObject object;
    unsigned first;
};

// The floats from a matrix's first element to its last.
template <class T>
int64_t span(const View<T> &view, int64_t rows, int64_t columns) {
    return rows == 0 || columns == 0 ? 0
                                     : (rows - 1) * view.row_stride + (columns - 1) * view.column_stride + 1;
}

// An object must outlive the kernels that use it, and a call may not wait for its kernel, so objects are kept
// and used again. Each is only a handle to a range of addresses: it holds nothing of the data.
class Textures {
public:
    Textures() = default;
    Textures(const Textures &) = delete;
    Textures &operator=(const Textures &) = delete;
    ~Textures() { release(); }

    // Whether A and B each fit a texture, wherever they start.
    static bool fit(const Gemm<float> &gemm) {
        constexpr auto MAX_SPAN =
            static_cast<int64_t>(TEXTURE_MAX_FLOATS - TEXTURE_ALIGNMENT / sizeof(float));
        return span(gemm.a, gemm.m, gemm.k) <= MAX_SPAN && span(gemm.b, gemm.k, gemm.n) <= MAX_SPAN;
    }

    const char *cover(const Gemm<float> &gemm, Texture &a, Texture &b) {
        const char *failure = kept.size() >= MAX_KEPT ? release() : nullptr;
        if (!failure)
            failure = cover(gemm.a.data, span(gemm.a, gemm.m, gemm.k), a);
        return failure ? failure : cover(gemm.b.data, span(gemm.b, gemm.k, gemm.n), b);
    }

private:
    // Only a caller that goes through this many different operands ever waits for the device.
    static constexpr size_t MAX_KEPT = 1024;

    struct Kept {
        const float *data;
        int64_t floats;
        Texture texture;
    };
    std::vector<Kept> kept;

    const char *cover(const float *data, int64_t floats, Texture &texture) {
        if (floats == 0)
            return nullptr;
        for (const Kept &earlier : kept)
            if (earlier.data == data && earlier.floats == floats) {
                texture = earlier.texture;
                return nullptr;
            }
        const auto address = reinterpret_cast<uintptr_t>(data), lead_bytes = address % TEXTURE_ALIGNMENT;
        const auto *base = reinterpret_cast<const float *>(address - lead_bytes);
        texture.first = lead_bytes / sizeof(float);
        const char *failure = create_texture(base, texture.first + floats, &texture.object);
        if (!failure)
            kept.push_back({data, floats, texture});
        return failure;
    }

    const char *release() {
        const char *failure = nullptr;
        for (; !kept.empty() && !failure; kept.pop_back())
            failure = destroy_texture(kept.back().texture.object);
        return failure;
    }
};

} // namespace tilemark::classic
