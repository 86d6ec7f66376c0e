// Models of the instructions in cuda/hopper.cuh, which documents them. They show that a kernel's indexing
// and hand-overs are right; only a GPU shows that its PTX is.
#pragma once

#include "ptx.cuh"

namespace tilemark {

inline int warp_in_block() { return static_cast<int>(threadIdx.x) / 32; }
inline bool is_elected() { return emulator::lane() == 0; }

class Mbarrier {
public:
    void initialise(int arrivals) {
        emulator::require_hopper();
        state = arrivals << 1;
        awaited = arrivals;
        bytes = 0;
    }
    void arrive() { arrive_expecting(0); }
    void arrive_in_block(int rank) { static_cast<Mbarrier *>(emulator::in_block(this, rank))->arrive(); }
    void arrive_expecting(int more_bytes) {
        awaited--;
        count_bytes(-more_bytes);
    }
    void count_bytes(int copied) {
        bytes -= copied;
        if (awaited == 0 && bytes == 0) {
            awaited = static_cast<int>(state >> 1);
            state ^= 1;
        }
    }
    void wait(unsigned parity) {
        while (state % 2 == parity)
            emulator::wait_for_change(state);
    }

private:
    unsigned state; // The arrivals that end a phase, and in the lowest bit this phase's parity.
    int awaited : 11, bytes : 21;
};
static_assert(sizeof(Mbarrier) == 8, "it must take as much shared memory as the real one");

inline void copy_bulk_async(void *to, const void *from, int bytes, Mbarrier &barrier) {
    emulator::require_alignment(to, 16);
    emulator::require_alignment(from, 16);
    std::memcpy(to, from, bytes);
    barrier.count_bytes(bytes);
}

inline unsigned count_arrival(unsigned *counter) { return (*counter)++; }

inline void copy_word_async(void *to, const void *from) { std::memcpy(to, from, 4); }
inline void arrive_after_copies(Mbarrier &barrier) { barrier.arrive(); }

inline int cluster_rank() { return emulator::cluster_rank(); }
inline void announce_to_cluster() { emulator::arrive_at_cluster_barrier(); }
inline void wait_for_cluster() { emulator::wait_at_cluster_barrier(); }

template <class T>
void store_in_block(int rank, T *to, Vector<4, T> values, Mbarrier &barrier) {
    store_vector(static_cast<T *>(emulator::in_block(to, rank)), values);
    static_cast<Mbarrier *>(emulator::in_block(&barrier, rank))->count_bytes(sizeof values);
}

constexpr int WARPGROUP = 128;

inline void sync_warpgroup() { emulator::warpgroup_barrier(); }

template <int REGISTERS>
void shrink_registers_to() {}
template <int REGISTERS>
void grow_registers_to() {}

struct SharedOperand {
    const char *start;
    ptrdiff_t chunk_bytes;

    SharedOperand(const void *first, int chunk)
        : start(static_cast<const char *>(first)), chunk_bytes(chunk) {}
    SharedOperand operator+(int bytes) const { return {start + bytes, static_cast<int>(chunk_bytes)}; }

    // Value k of a line.
    template <class T>
    T at(ptrdiff_t line, int k) const {
        constexpr int PER_CHUNK = 16 / sizeof(T);
        return reinterpret_cast<const T *>(start + k / PER_CHUNK * chunk_bytes + 16 * line)[k % PER_CHUNK];
    }
};

inline void fence_async_proxy() {}
template <class Sum, int N>
void pin_registers(Sum (&/*d*/)[N]) {}
inline void wgmma_fence() {}
inline void wgmma_commit() {
    emulator::require_hopper();
    emulator::close_deferred_group();
}

template <int PENDING>
void wgmma_wait() {
    emulator::finish_deferred_groups(PENDING);
    __syncwarp();
}

// One thread's share of a product: its two rows of A against its lines of B, whose values come from b(line,
// k).
template <int DEPTH, class Sum, class ValueOfB>
void add_products(Sum *d, int lines, const float (&rows)[2][DEPTH], ValueOfB b, bool accumulate,
                  void (*keep)(Sum &, double) = emulator::keep) {
    for (int i = 0; i < lines / 4; i++) {
        Sum *results = d + ptrdiff_t{4} * (i / 2) + i % 2;
        double upper = accumulate ? results[0] : 0, lower = accumulate ? results[2] : 0;
        for (int k = 0; k < DEPTH; k++) {
            const double value = b(8 * (i / 2) + 2 * (emulator::lane() % 4) + i % 2, k);
            upper += rows[0][k] * value;
            lower += rows[1][k] * value;
        }
        keep(results[0], upper);
        keep(results[2], lower);
    }
}

// The same, later, with A in shared memory too.
template <int DEPTH, class ValueOfA, class ValueOfB>
void defer_products(float *d, int lines, ValueOfA a, ValueOfB b, bool accumulate) {
    emulator::defer([=] {
        const int row = static_cast<int>(threadIdx.x % WARPGROUP / 32) * 16 + emulator::lane() / 4;
        float rows[2][DEPTH];
        for (int i = 0; i < 2 * DEPTH; i++)
            rows[i / DEPTH][i % DEPTH] = a(row + i / DEPTH * 8, i % DEPTH);
        add_products(d, lines, rows, b, accumulate);
    });
}

// The same, later, with A in the warp's registers now.
template <class ValueOfB>
void defer_tf32_products(float *d, int lines, const float (&a)[4], ValueOfB b, bool accumulate) {
    const emulator::Offer *lanes = emulator::exchange(a) + ptrdiff_t{4} * (emulator::lane() / 4);
    float rows[2][8];
    for (int i = 0; i < 16; i++)
        rows[i / 8][i % 8] =
            emulator::cut_to_tf32(emulator::bits_as<Vector<4>>(lanes[i % 4])[i % 8 / 4 * 2 + i / 8]);
    emulator::defer([=] { add_products(d, lines, rows, b, accumulate); });
}

inline void wgmma_f16(float (&d)[64], SharedOperand a, SharedOperand b, bool accumulate) {
    const auto values_of = [](SharedOperand operand) {
        return [operand](int line, int k) { return emulator::widen_half(operand.at<uint16_t>(line, k)); };
    };
    defer_products<16>(d, 128, values_of(a), values_of(b), accumulate);
}

template <int LINES>
void wgmma_tf32(float *d, const float (&a)[4], SharedOperand b, bool accumulate) {
    defer_tf32_products(
        d, LINES, a, [b](int line, int k) { return emulator::cut_to_tf32(b.at<float>(line, k)); },
        accumulate);
}

} // namespace tilemark
