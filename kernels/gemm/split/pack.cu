// The first two passes of `split`: find each line's range, then scale, split and pack its values.
#include "core/quad_reader.cuh"
#include "gemm/split/planes.cuh"

namespace tilemark::split {
namespace {

constexpr int THREADS = 256, CHUNKS = DEPTH / 8;
static_assert(THREADS == PACKING_LINES * CHUNKS);

// A thread's chunk c of a step is k = 4c to 4c + 3, and the four values 32 further on. Any order of k will
// do, since both operands take the same one. Each read covers two steps.
constexpr int STEPS_PER_READ = 2;
using Reader = QuadReader<1, 0, 2 * STEPS_PER_READ, DEPTH / 2>;

// A block takes one stretch of a few lines of A or B, and a thread one chunk in each step of one line.
struct Piece {
    bool of_a;
    PackedOperand operand;
    int stretch, first_step, steps, line, chunk;

    __device__ Piece(const Planes &planes, int index) {
        constexpr int PER_PANEL = TILE / PACKING_LINES;
        of_a = index < planes.a.panels * PER_PANEL * planes.stretches;
        operand = of_a ? planes.a : planes.b;
        index -= of_a ? 0 : planes.a.panels * PER_PANEL * planes.stretches;

        // Neighbouring blocks, like neighbouring threads, read neighbouring addresses.
        const bool along_k = operand.source.column_stride == 1;
        const int groups = operand.panels * PER_PANEL, thread = static_cast<int>(threadIdx.x);
        stretch = along_k ? index % planes.stretches : index / groups;
        line = (along_k ? index / planes.stretches : index % groups) * PACKING_LINES +
               (along_k ? thread / CHUNKS : thread % PACKING_LINES);
        chunk = along_k ? thread % CHUNKS : thread / PACKING_LINES;
        first_step = stretch * planes.stretch_steps;
        steps = least(planes.stretch_steps, planes.steps - first_step);
    }

    __device__ Range &range(int of_stretch) const {
        return operand.ranges[int64_t{of_stretch} * operand.panels * TILE + line];
    }

    __device__ Reader reader(const Planes &planes, bool read_once) const {
        const int first_k = first_step * DEPTH;
        const auto depth = static_cast<int>(least<int64_t>(planes.k - first_k, int64_t{steps} * DEPTH));
        return {operand.source.from(0, first_k), operand.lines, depth, line, 4 * chunk, read_once};
    }

    // Joins the ranges that a line's threads have found.
    __device__ Range join_over_line(Range own) const;
};

constexpr Range EMPTY_RANGE{0, 0xffffffff};
using SharedRanges = Range[PACKING_LINES][CHUNKS + 1];

__device__ Range joined(Range a, Range b) {
    return {greatest(a.largest, b.largest), least(a.smallest_less_one, b.smallest_less_one)};
}

__device__ Range Piece::join_over_line(Range own) const {
    Range *of_line = shared_memory<SharedRanges>()[line % PACKING_LINES];
    of_line[chunk] = own;
    __syncthreads();
#pragma unroll
    for (int other = 0; other < CHUNKS; other++)
        own = joined(own, of_line[other]);
    return own;
}

__global__ void __launch_bounds__(THREADS) find_ranges(Planes planes) {
    const Piece piece(planes, static_cast<int>(blockIdx.x));
    Reader reader = piece.reader(planes, false);
    follow_earlier_work();
    if (blockIdx.x == 0 && threadIdx.x == 0)
        *planes.tiles_fed = 0;
    Range range = EMPTY_RANGE;
#pragma unroll 1
    for (int step = 0; step < piece.steps; step += STEPS_PER_READ) {
        Reader::Values values;
        reader.read(values, STEPS_PER_READ * DEPTH);
#pragma unroll
        for (int i = 0; i < 8 * STEPS_PER_READ; i++) {
            const uint32_t magnitude = __float_as_uint(values.at[0][i / 4][i % 4]) & 0x7fffffff;
            range = joined(range, {magnitude, magnitude - 1});
        }
    }
    range = piece.join_over_line(range);
    if (piece.chunk == 0)
        piece.range(piece.stretch) = range;
}

struct Scaling {
    float scale, unscale, floor;
};

__device__ float power_of_two(int exponent) { return __uint_as_float((exponent + 127) << 23); }

// A scaled value below 2^-13 is off by up to 2^-36, and by as much again through the low x low product that
// is left out. Against values below 2^15, k such terms stay within 2^-23 of any sum of at least 8 k.
__device__ Scaling scaling_for(Range range, int k) {
    constexpr uint32_t INFINITY_BITS = 0x7f800000;
    if (range.largest == 0)
        return {1, 1, -INFINITY}; // Its products are exactly zero, whatever the other line lost.
    if (range.largest >= INFINITY_BITS)
        return {0, NAN, 0};
    const int shift = least(14 - (static_cast<int>(range.largest >> 23) - 127), 126);
    const float smallest = __uint_as_float(range.smallest_less_one + 1) * power_of_two(shift);
    return {power_of_two(shift), power_of_two(-shift), smallest < 0x1p-13F ? 8 * static_cast<float>(k) : 0};
}

__device__ __forceinline__ void write_chunk(const Vector<4> *quads, float scale, Chunk &to_high,
                                            Chunk &to_low) {
    Chunk high, low;
#pragma unroll
    for (int i = 0; i < 8; i += 2) {
        const Vector<2> scaled{{quads[i / 4][i % 4] * scale, quads[i / 4][i % 4 + 1] * scale}};
        high.pairs[i / 2] = round_to_halves(scaled);
        const Vector<2> kept = widen_halves(high.pairs[i / 2]);
        low.pairs[i / 2] =
            round_to_halves({{(scaled[0] - kept[0]) * LOW_SCALE, (scaled[1] - kept[1]) * LOW_SCALE}});
    }
    to_high = high;
    to_low = low;
}

// Blocks run in the opposite order to find_ranges, whose last reads are still in L2.
__global__ void __launch_bounds__(THREADS) write_slabs(Planes planes) {
    const Piece piece(planes, static_cast<int>(gridDim.x - 1 - blockIdx.x));
    Reader reader = piece.reader(planes, true);
    follow_earlier_work();
    Reader::Values values;
    reader.read(values, STEPS_PER_READ * DEPTH);

    Range range = EMPTY_RANGE;
#pragma unroll 4
    for (int stretch = piece.chunk; stretch < planes.stretches; stretch += CHUNKS)
        range = joined(range, piece.range(stretch));
    const Scaling scaling = scaling_for(piece.join_over_line(range), planes.k);
    if (piece.stretch == 0 && piece.chunk == 0) {
        piece.operand.unscale[piece.line] = scaling.unscale;
        piece.operand.floor[piece.line] = scaling.floor;
    }

    const int slot = piece.of_a ? slot_of_row(piece.line % TILE) : piece.line % TILE;
    Slab *slabs = piece.operand.slabs + int64_t{piece.line / TILE} * planes.steps + piece.first_step;
#pragma unroll 1
    for (int first = 0; first < piece.steps; first += STEPS_PER_READ) {
        if (first > 0)
            reader.read(values, STEPS_PER_READ * DEPTH);
#pragma unroll
        for (int i = 0; i < STEPS_PER_READ; i++)
            if (first + i < piece.steps)
                write_chunk(&values.at[0][2 * i], scaling.scale, slabs[first + i].high[piece.chunk][slot],
                            slabs[first + i].low[piece.chunk][slot]);
    }
}

} // namespace

const char *pack(const tilemark_call &call, const Planes &planes) {
    const dim3 grid((planes.a.panels + planes.b.panels) * (TILE / PACKING_LINES) * planes.stretches);
    const LaunchShape shape{grid, THREADS, sizeof(SharedRanges), Start::EARLY};
    const char *failure = launch(call, find_ranges, shape, planes);
    return failure ? failure : launch(call, write_slabs, shape, planes);
}

} // namespace tilemark::split
