// The first passes of `split`: scale, split and pack each line's values, and find their range.
#include "gemm/split/part_reader.cuh"
#include "gemm/split/scaling.cuh"
#include "hopper.cuh"

namespace tilemark::split {
namespace {

constexpr int THREADS = 256, CHUNKS = DEPTH / 8;
static_assert(THREADS == PACKING_LINES * CHUNKS);

// A thread's chunk c of a step is k = 4c to 4c + 3, and the four values 32 further on. Any order of k will
// do, since both operands take the same one. Each read is of 16 numbers.
template <class T>
constexpr int STEPS_PER_READ = 2 / PARTS<T>;
template <class T>
using Reader = ReaderOf<T, 1, 0, 2 * STEPS_PER_READ<T>, DEPTH / 2>;
template <class T>
using Sampler = ReaderOf<T, 1, 0, 1, 0>;

static_assert(CLUSTER_STRETCHES == CHUNKS); // A thread exchanges with one block.

struct Shared {
    Range joins[3][PACKING_LINES][CHUNKS + 1];
    // In a cluster: each stretch's range, as the first two of four words.
    Vector<4, uint32_t> gathered[CLUSTER_STRETCHES][PACKING_LINES];
    Mbarrier all_gathered;
};

// With KEEP_SIGNS only zero has a high piece of zero, so that an infinity times it is what it should be.
template <bool KEEP_SIGNS>
__device__ __forceinline__ void write_chunk(const Vector<4> *quads, float scale, Chunk &to_high,
                                            Chunk &to_low) {
    Chunk high, low;
#pragma unroll
    for (int i = 0; i < 8; i += 2) {
        const float first = quads[i / 4][i % 4], second = quads[i / 4][i % 4 + 1];
        const Vector<2> scaled{{first * scale, second * scale}};
        uint32_t pair = round_to_halves(scaled);
        if constexpr (KEEP_SIGNS)
            pair |= uint32_t{first != 0 && (pair & 0x7fff) == 0} |
                    uint32_t{second != 0 && (pair & 0x7fff0000) == 0} << 16;
        const Vector<2> kept = widen_halves(pair);
        high.pairs[i / 2] = pair;
        low.pairs[i / 2] =
            round_to_halves({{(scaled[0] - kept[0]) * LOW_SCALE, (scaled[1] - kept[1]) * LOW_SCALE}});
    }
    to_high = high;
    to_low = low;
}

// A block takes one stretch of a few lines of A or B, and a thread one chunk in each step of one line.
template <class T>
struct Piece {
    bool of_a;
    PackedOperand operand;
    View<const T> source; // By (line, k).
    int lines, stretch, first_step, steps, line, chunk;

    __device__ Piece(const Gemm<T> &gemm, const Planes &planes, bool in_cluster) {
        const int of_all_a = planes.a.lines / PACKING_LINES * planes.stretches;
        int index = static_cast<int>(blockIdx.x);
        of_a = index < of_all_a;
        operand = of_a ? planes.a : planes.b;
        source = of_a ? gemm.a : gemm.b.transposed();
        lines = of_a ? gemm.m : gemm.n;
        index -= of_a ? 0 : of_all_a;

        // Neighbouring blocks, like neighbouring threads, read neighbouring addresses.
        const bool along_k = source.column_stride == 1;
        const int groups = operand.lines / PACKING_LINES, thread = static_cast<int>(threadIdx.x);
        const bool by_line = along_k || in_cluster;
        stretch = by_line ? index % planes.stretches : index / groups;
        line = (by_line ? index / planes.stretches : index % groups) * PACKING_LINES +
               (along_k ? thread / CHUNKS : thread % PACKING_LINES);
        chunk = along_k ? thread % CHUNKS : thread / PACKING_LINES;
        first_step = stretch * planes.stretch_steps;
        steps = least(planes.stretch_steps, planes.steps - first_step);
    }

    __device__ Range &range(int of_stretch) const {
        return operand.ranges[int64_t{of_stretch} * operand.lines + line];
    }

    __device__ Reader<T> reader(const Planes &planes) const {
        const int first_k = first_step * DEPTH;
        const auto depth = static_cast<int>(least<int64_t>(planes.k - first_k, int64_t{steps} * DEPTH));
        return {source.from(0, first_k), lines, depth, line, 4 * chunk, true};
    }

    // By the whole block. Each of a kernel's joins has its own shared memory.
    __device__ Range joined_over_line(Range own, int join) const {
        Range *of_line = shared_memory<Shared>().joins[join][line % PACKING_LINES];
        of_line[chunk] = own;
        __syncthreads();
#pragma unroll
        for (int other = 0; other < CHUNKS; other++)
            own = joined(own, of_line[other]);
        return own;
    }

    // By a cluster that has all the stretches. Returns the range of the one that is numbered as the chunk.
    __device__ Range exchanged(Range own, int stretches) const {
        auto &[joins, gathered, all_gathered] = shared_memory<Shared>();
        if (threadIdx.x == 0)
            all_gathered.arrive_expecting(stretches * static_cast<int>(sizeof gathered[0]));
        wait_for_cluster();
        if (chunk >= stretches)
            return EMPTY_RANGE;
        store_in_block(chunk, gathered[stretch][line % PACKING_LINES].values,
                       {{own.largest, own.smallest_less_one, 0, 0}}, all_gathered);
        all_gathered.wait(0);
        const auto other = gathered[chunk][line % PACKING_LINES];
        return {other[0], other[1]};
    }

    // Writes one read's values, which start at that step of the stretch.
    __device__ __forceinline__ void write(const Planes &planes, const typename Reader<T>::Values &values,
                                          Scaling scaling, int step) const {
        Slab *slabs = operand.slabs + int64_t{line / SIDE<T>} * planes.steps + first_step + step;
        const int own = line % SIDE<T>;
#pragma unroll
        for (int i = 0; i < STEPS_PER_READ<T>; i++)
#pragma unroll
            for (int part = 0; part < PARTS<T> && step + i < steps; part++) {
                const int slot = IS_COMPLEX<T> ? slot_of_part(own, part) : of_a ? slot_of_row(own) : own;
                Chunk &high = slabs[i].high[chunk][slot], &low = slabs[i].low[chunk][slot];
                if (scaling.could_vanish())
                    write_chunk<true>(&values.at[part][2 * i], scaling.scale, high, low);
                else
                    write_chunk<false>(&values.at[part][2 * i], scaling.scale, high, low);
            }
    }
};

__device__ void begin_call(const Planes &planes) {
    follow_earlier_work();
    Counters &counters = *planes.counters;
    const auto thread = static_cast<int>(threadIdx.x);
    if (blockIdx.x == 0 && thread == 0)
        counters.tiles_fed = counters.tiles_doubted = 0;
    if (blockIdx.x == 0 && thread < planes.schedule.split_tiles)
        for (unsigned &count : counters.splits_summed[thread])
            count = 0;
}

// Notes a line's scale from its whole range, and packs it again if the guess does not suit. Usually it does.
template <class T>
__device__ __forceinline__ void settle(const Piece<T> &piece, const Planes &planes, float guess,
                                       Range range) {
    const bool kept = suits(guess, range);
    const float terms = PARTS<T> * PARTS<T> * static_cast<float>(planes.k); // Real ones, in a result.
    const Scaling scaling =
        kept && range.largest != 0 ? Scaling{guess, inverse_of(guess), 0} : scaling_for(range, terms);
    if (piece.stretch == 0 && piece.chunk == 0) {
        piece.operand.unscale[piece.line] = scaling.unscale;
        piece.operand.floor[piece.line] = scaling.floor;
    }
    if (kept)
        return;
    Reader<T> reader = piece.reader(planes);
#pragma unroll 1
    for (int step = 0; step < piece.steps; step += STEPS_PER_READ<T>) {
        typename Reader<T>::Values values;
        reader.read(values, STEPS_PER_READ<T> * DEPTH);
        piece.write(planes, values, scaling, step);
    }
}

// Packs by a scale that is guessed from the start of each line, and finds the ranges on the way.
template <class T, bool IN_CLUSTERS>
__global__ void __launch_bounds__(THREADS, 4) pack_by_guess(Gemm<T> gemm, Planes planes) {
    const Piece<T> piece(gemm, planes, IN_CLUSTERS);
    Reader<T> reader = piece.reader(planes);
    Sampler<T> sampler(piece.source, piece.lines, planes.k, piece.line, 4 * piece.chunk, false);
    if constexpr (IN_CLUSTERS) {
        if (warp_in_block() == 0 && is_elected())
            shared_memory<Shared>().all_gathered.initialise(1);
        announce_to_cluster();
    }
    begin_call(planes);
    typename Sampler<T>::Values sample;
    typename Reader<T>::Values values;
    sampler.read(sample, 0);
    reader.read(values, STEPS_PER_READ<T> * DEPTH);
    const float guess = guess_scale(piece.joined_over_line(joined_with_values(EMPTY_RANGE, sample), 0));
    if (piece.stretch == 0 && piece.chunk == 0)
        piece.operand.guess[piece.line] = guess;

    Range range = EMPTY_RANGE;
#pragma unroll 1
    for (int step = 0; step < piece.steps; step += STEPS_PER_READ<T>) {
        if (step > 0)
            reader.read(values, STEPS_PER_READ<T> * DEPTH);
        range = joined_with_values(range, values);
        if (suits(guess, range))
            piece.write(planes, values, {guess, 0, 0}, step);
    }
    range = piece.joined_over_line(range, 1);
    if (piece.chunk == 0)
        piece.range(piece.stretch) = range;
    if constexpr (IN_CLUSTERS)
        settle(piece, planes, guess, piece.joined_over_line(piece.exchanged(range, planes.stretches), 2));
}

// Without clusters, only a second launch can know the range of a whole line.
template <class T>
__global__ void __launch_bounds__(THREADS) pack_by_range(Gemm<T> gemm, Planes planes) {
    const Piece<T> piece(gemm, planes, false);
    follow_earlier_work();
    const float guess = piece.operand.guess[piece.line];
    Range range = EMPTY_RANGE;
#pragma unroll 4
    for (int stretch = piece.chunk; stretch < planes.stretches; stretch += CHUNKS)
        range = joined(range, piece.range(stretch));
    settle(piece, planes, guess, piece.joined_over_line(range, 0));
}

} // namespace

template <class T>
const char *pack(const tilemark_call &call, const Gemm<T> &gemm, const Planes &planes) {
    const int groups = planes.a.lines / PACKING_LINES + planes.b.lines / PACKING_LINES;
    LaunchShape shape{dim3(groups * planes.stretches), THREADS, sizeof(Shared), Start::EARLY};
    if (planes.packs_in_clusters) {
        shape.cluster = planes.stretches;
        return launch(call, pack_by_guess<T, true>, shape, gemm, planes);
    }
    const char *failure = launch(call, pack_by_guess<T, false>, shape, gemm, planes);
    return failure ? failure : launch(call, pack_by_range<T>, shape, gemm, planes);
}

template const char *pack(const tilemark_call &, const Gemm<float> &, const Planes &);
template const char *pack(const tilemark_call &, const Gemm<Complex<float>> &, const Planes &);

} // namespace tilemark::split
