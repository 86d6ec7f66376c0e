// Copies a block's part of a matrix between global and shared memory, as runs of adjacent values. A run lies
// as far past a 16-byte boundary in one memory as in the other, so all but its ends move in whole vectors,
// whatever the alignment.
#pragma once

#include "core/problem.cuh"
#include "gemm/stream/numbering.cuh"
#include "shared_place.cuh"

namespace tilemark::stream {

constexpr int VECTOR_BYTES = 16;

// A chunk is a block's part of C. No chunk divides k.
enum Axis { ROWS, COLUMNS, ENTRIES, DEPTH };

struct Chunk {
    int place[DEPTH];  // Among the chunks.
    int size[DEPTH];   // Less than the others' at C's edges.
    SharedPlace first; // Of the block's shared memory.
};

// A count that is constant, or in proportion to a chunk's size along one axis.
struct Extent {
    int factors[DEPTH + 1];

    __device__ __forceinline__ int in(const Chunk &chunk) const {
        return factors[ROWS] * chunk.size[ROWS] + factors[COLUMNS] * chunk.size[COLUMNS] +
               factors[ENTRIES] * chunk.size[ENTRIES] + factors[DEPTH];
    }
};

// All distances count bytes. A stride is one in global memory, and a pitch one in shared memory.
struct Runs {
    char *data;
    int64_t chunk_strides[DEPTH];
    int start, pitches[DEPTH + 1]; // By axis.

    Extent length, count;
    Radix per_entry;
    int64_t run_stride, entry_stride;
    int run_pitch;
    // Two to these powers of threads share a run's vectors, and the loose values at its ends.
    int vector_bits, loose_bits;
    bool aligned; // Every run starts on a 16-byte boundary.
    bool common;  // Every chunk has the same runs, so L1 must keep the blocks from queueing for them at L2.
    // Where a thread has one vector of each of its runs, and they are evenly spaced, these part them. Else
    // zero.
    int64_t steady_stride;
    int steady_pitch;

    __device__ __forceinline__ char *in_global(const Chunk &chunk) const {
        return data + steps(chunk.place[ROWS], chunk_strides[ROWS]) +
               steps(chunk.place[COLUMNS], chunk_strides[COLUMNS]) +
               steps(chunk.place[ENTRIES], chunk_strides[ENTRIES]);
    }
    __device__ __forceinline__ SharedPlace in_shared(const Chunk &chunk) const {
        return chunk.first + start +
               static_cast<uint32_t>(reinterpret_cast<uintptr_t>(in_global(chunk))) % VECTOR_BYTES;
    }
};

// One chunk's runs of one matrix, shared out among the block's threads.
template <class T>
class RunCopier {
public:
    __device__ __forceinline__ RunCopier(const Runs &all, const Chunk &chunk)
        : runs(all), first{all.in_global(chunk), all.in_shared(chunk)}, length(all.length.in(chunk)),
          count(all.count.in(chunk)) {}

    // The caller waits for the copies.
    __device__ __forceinline__ void load() const {
        for_each_vector([common = runs.common](Piece vector) {
            copy_to_shared_async(vector.shared, reinterpret_cast<const Words *>(vector.global), common);
        });
        // No asynchronous copy is as small as 16 bits, so a thread loads several before it waits.
        if constexpr (sizeof(T) == 2)
            for_each_loose<4>([](const Piece(&pieces)[4], const bool(&exist)[4]) {
                T values[4];
#pragma unroll
                for (int i = 0; i < 4; i++)
                    values[i] = load_if(exist[i], pieces[i].in_global());
#pragma unroll
                for (int i = 0; i < 4; i++)
                    store_shared(pieces[i].shared, values[i], exist[i]);
            });
        else
            for_each_loose<1>([](const Piece *piece, const bool *exists) {
                if (*exists)
                    copy_to_shared_async(piece->shared, piece->in_global());
            });
    }

    __device__ __forceinline__ void store() const {
        for_each_vector([](Piece vector) {
            store_vector(reinterpret_cast<uint32_t *>(vector.global), load_shared<Words>(vector.shared));
        });
        for_each_loose<1>([](const Piece *piece, const bool *exists) {
            if (*exists)
                *piece->in_global() = load_shared<T>(piece->shared);
        });
    }

private:
    // One place in both memories.
    struct Piece {
        char *global;
        SharedPlace shared;

        __device__ Piece after(unsigned bytes) const { return {global + bytes, shared + bytes}; }
        __device__ int to_boundary() const { return static_cast<int>(-shared % VECTOR_BYTES); }
        __device__ T *in_global() const { return reinterpret_cast<T *>(global); }
    };

    __device__ __forceinline__ Piece run_at(int number) const {
        const int line = runs.per_entry.take_from(number), entry = number;
        return {first.global + steps(line, runs.run_stride) + steps(entry, runs.entry_stride),
                first.shared + line * runs.run_pitch + entry * runs.pitches[ENTRIES]};
    }

    template <class Move>
    __device__ __forceinline__ void for_each_vector(Move move) const {
        const int thread = static_cast<int>(threadIdx.x), team_bytes = VECTOR_BYTES << runs.vector_bits;
        const int teams = static_cast<int>(blockDim.x) >> runs.vector_bits;
        const int own_first = thread >> runs.vector_bits, offset = thread * VECTOR_BYTES & (team_bytes - 1);
        if (runs.steady_pitch != 0) {
            Piece vector = run_at(own_first).after(offset);
#pragma unroll 1
            for (int number = offset <= length - VECTOR_BYTES ? own_first : count; number < count;
                 number += teams) {
                move(vector);
                vector = {vector.global + runs.steady_stride, vector.shared + runs.steady_pitch};
            }
            return;
        }
#pragma unroll 1
        for (int number = own_first; number < count; number += teams) {
            const Piece run = run_at(number);
#pragma unroll 1
            for (int at = run.to_boundary() + offset; at <= length - VECTOR_BYTES; at += team_bytes)
                move(run.after(at));
        }
    }

    // A thread has at most one value of a run, and is handed those of several runs together.
    template <int TOGETHER, class Move>
    __device__ __forceinline__ void for_each_loose(Move move) const {
        if (runs.aligned && length % VECTOR_BYTES == 0)
            return;
        const int thread = static_cast<int>(threadIdx.x),
                  teams = static_cast<int>(blockDim.x) >> runs.loose_bits;
        const int slot = (thread & ((1 << runs.loose_bits) - 1)) * int{sizeof(T)};
#pragma unroll 1
        for (int number = thread >> runs.loose_bits; number < count; number += TOGETHER * teams) {
            Piece pieces[TOGETHER];
            bool exist[TOGETHER];
#pragma unroll
            for (int i = 0; i < TOGETHER; i++) {
                const Piece run = run_at(number + i * teams);
                const int head = run.to_boundary(), in_vectors = greatest(length - head, 0) & -VECTOR_BYTES;
                const int at = slot < head ? slot : slot + in_vectors;
                pieces[i] = run.after(at);
                exist[i] = (number + i * teams < count) & (at < length);
            }
            move(pieces, exist);
        }
    }

    const Runs &runs;
    Piece first;
    int length, count;
};

} // namespace tilemark::stream
