// What a launch asks of the device, on either platform. Included by platform.cuh.
#pragma once

namespace tilemark {

enum class Start {
    AFTER_EARLIER_WORK,
    // On sm_90 and later the kernel may be set up while the one before it still runs. It must call
    // follow_earlier_work() before it touches global memory.
    EARLY
};

struct LaunchShape {
    dim3 grid, block;
    size_t shared_bytes = 0;
    Start start = Start::AFTER_EARLIER_WORK;
    unsigned cluster = 1; // Neighbours along x that can reach each other's shared memory. Only on sm_90.
};

// The newest architecture whose instructions both the device and this build have. Each source file has its
// own copy, since the Hopper ones are built for a different list.
static inline int usable_architecture(const tilemark_device &device) {
    constexpr int built[] = {__CUDA_ARCH_LIST__};
    int usable = 0;
    for (const int architecture : built)
        if (architecture / 10 <= device.architecture)
            usable = architecture / 10;
    return usable;
}

// A kernel that starts early fills whichever multiprocessors come free first, two blocks to each if they
// fit, and leaves others idle. Where there are enough for all, asking for more memory keeps the blocks apart.
inline LaunchShape spread_out(LaunchShape shape, const tilemark_device &device) {
    const bool enough =
        uint64_t{shape.grid.x} * shape.grid.y * shape.grid.z <= static_cast<uint64_t>(device.multiprocessors);
    const size_t over_half = device.shared_bytes / 2 + 1024;
    if (enough && usable_architecture(device) >= 90 && shape.shared_bytes < over_half)
        shape.shared_bytes = over_half;
    return shape;
}

// Keeps a parameter out of template deduction, so that arguments convert to the kernel's own types.
template <class T>
struct Exactly {
    using Type = T;
};

} // namespace tilemark
