// CUDA's keywords and built-in functions, and the names of cuda/platform.cuh, for the host compiler.
#pragma once

#include "block.hpp"

#include <cmath>
#include <cstdint>
#include <cstring>

// Both copies of the kernels live in one program, so this one is renamed.
#define tilemark tilemark_emulated
#define gpu_kernels emulated_kernels
#define gpu_ladder emulated_ladder

// NOLINTBEGIN(bugprone-reserved-identifier): these are CUDA's names.
#define __global__
#define __device__
#define __host__
#define __grid_constant__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __CUDA_ARCH_LIST__ 750, 800, 900

namespace emulator {

template <class To, class From>
To bits_as(const From &from) {
    static_assert(sizeof(To) <= sizeof(From));
    To to;
    std::memcpy(&to, &from, sizeof to);
    return to;
}

template <class T>
const Offer *exchange(const T &value) {
    static_assert(sizeof(T) <= sizeof(Offer));
    return warp_exchange(&value, sizeof value);
}

} // namespace emulator

inline int __syncthreads_or(int vote, const char *file = __builtin_FILE(), int line = __builtin_LINE()) {
    const emulator::Site site{file, line};
    return emulator::block_barrier(vote != 0, &site) != 0;
}
inline void __syncthreads(const char *file = __builtin_FILE(), int line = __builtin_LINE()) {
    __syncthreads_or(0, file, line);
}
inline void __syncwarp() { emulator::exchange(0); }

template <class T>
T __shfl_sync(unsigned /*mask*/, T value, int from_lane) {
    return emulator::bits_as<T>(emulator::exchange(value)[from_lane % emulator::WARP]);
}
template <class T>
T __shfl_xor_sync(unsigned mask, T value, int flipped) {
    return __shfl_sync(mask, value, emulator::lane() ^ flipped);
}
inline unsigned __ballot_sync(unsigned mask, int vote) {
    const emulator::Offer *votes = emulator::exchange(vote);
    unsigned ballot = 0;
    for (int lane = 0; lane < emulator::WARP; lane++)
        ballot |= unsigned{emulator::bits_as<int>(votes[lane]) != 0} << lane;
    return ballot & mask;
}
inline int __any_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote) != 0; }

inline unsigned __float_as_uint(float value) { return emulator::bits_as<unsigned>(value); }
inline float __uint_as_float(unsigned bits) { return emulator::bits_as<float>(bits); }
inline int __popc(unsigned bits) { return __builtin_popcount(bits); }
inline int __ffs(int bits) { return __builtin_ffs(bits); }
inline unsigned __dp4a(unsigned a, unsigned b, unsigned sum) {
    for (int shift = 0; shift < 32; shift += 8)
        sum += (a >> shift & 0xff) * (b >> shift & 0xff);
    return sum;
}
inline unsigned __byte_perm(unsigned low, unsigned high, unsigned choices) {
    unsigned chosen = 0;
    for (int i = 0; i < 4; i++)
        chosen |= ((uint64_t{high} << 32 | low) >> 8 * (choices >> 4 * i & 7) & 0xff) << 8 * i;
    return chosen;
}
// NOLINTEND(bugprone-reserved-identifier)

// On a GPU these have an overload for each type.
using std::fabs;
using std::fma;

inline unsigned atomicAdd(unsigned *counter, unsigned step) { return (*counter += step) - step; }

#include "platform/launch_shape.cuh"
#include "platform/numbers.cuh"
#include "platform/vector.cuh"

namespace tilemark {

constexpr tilemark_device_kind PLATFORM_DEVICE = TILEMARK_HOST;
constexpr unsigned PLATFORM_FLAGS = TILEMARK_EMULATED;

template <class... Parameters>
const char *launch(const tilemark_call &call, void (*kernel)(Parameters...), LaunchShape shape,
                   typename Exactly<Parameters>::Type... arguments) {
    return emulator::run_grid(
        *call.device, shape.grid, shape.block, shape.shared_bytes, [&] { kernel(arguments...); },
        shape.cluster);
}

inline const char *fill_bytes(const tilemark_call & /*call*/, void *memory, int value, size_t bytes) {
    std::memset(memory, value, bytes);
    return nullptr;
}

template <class T>
T &shared_memory() {
    return *reinterpret_cast<T *>(emulator::shared_base());
}

template <int N, class T>
Vector<N, T> load_vector(const T *from) {
    emulator::require_alignment(from, sizeof(Vector<N, T>));
    return *reinterpret_cast<const Vector<N, T> *>(from);
}

template <int N, class T>
void store_vector(T *to, Vector<N, T> values) {
    emulator::require_alignment(to, sizeof values);
    *reinterpret_cast<Vector<N, T> *>(to) = values;
}

} // namespace tilemark
