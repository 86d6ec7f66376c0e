// Models of the functions in cuda/shared_place.cuh, which documents them.
#pragma once

#include "ptx.cuh"

namespace tilemark {

using SharedPlace = uint32_t;

inline SharedPlace first_shared_place() { return 0; }
inline SharedPlace settled(SharedPlace place) { return place; }

template <class T>
T load_shared(SharedPlace from, bool present = true) {
    return present ? load_vector<1>(reinterpret_cast<const T *>(emulator::shared_base() + from))[0] : T{};
}

inline uint32_t load_shared_half(SharedPlace from, bool present) {
    return load_shared<uint16_t>(from, present);
}

template <class T>
void store_shared(SharedPlace to, T value, bool present) {
    if (present)
        store_vector<1, T>(reinterpret_cast<T *>(emulator::shared_base() + to), {{value}});
}

// The destination holds NaN until the copy is waited for.
template <class T>
void copy_to_shared_async(SharedPlace to, const T *from, bool /*through_l1*/ = true) {
    const T value = load_vector<1>(from)[0];
    std::memset(emulator::shared_base() + to, 0xff, sizeof value);
    emulator::defer([to, value] { store_shared(to, value, true); });
}

} // namespace tilemark
