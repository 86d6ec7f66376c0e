// Finds a chunk's runs, and lays them out in shared memory.
#pragma once

#include "gemm/stream/runs.cuh"

namespace tilemark::stream {

// One of a matrix's axes.
struct Side {
    Axis axis;
    int whole, in_chunk;
    int64_t stride; // In bytes.

    int64_t chunk_stride() const { return in_chunk < whole ? in_chunk * stride : 0; }
    Extent times(int factor) const {
        Extent extent{};
        extent.factors[axis] = axis == DEPTH ? factor * whole : factor;
        return extent;
    }
};

class RunLayout {
public:
    int shared_bytes = 0;

    RunLayout(int bytes_of_value, int block_threads)
        : value_bytes(bytes_of_value), thread_bits(bits_for(block_threads)) {}

    // Places the matrix after the last one.
    Runs add(const void *data, Side inner, Side outer, Side entries) {
        constexpr Side SINGLE{DEPTH, 1, 1, 0};
        if (inner.stride != value_bytes)
            std::swap(inner, outer);
        Runs runs{};
        runs.data = static_cast<char *>(const_cast<void *>(data));
        runs.start = shared_bytes;
        auto offsets = static_cast<int64_t>(reinterpret_cast<uintptr_t>(data));
        for (const Side &side : {inner, outer, entries})
            if (side.axis != DEPTH)
                offsets |= runs.chunk_strides[side.axis] = side.chunk_stride();
        runs.common = (inner.chunk_stride() | outer.chunk_stride() | entries.chunk_stride()) == 0;
        if (entries.stride == 0 || entries.in_chunk == 1)
            entries = SINGLE;

        // Lines or entries that follow one another join in one run, unless they would then share banks.
        int length = inner.in_chunk * value_bytes;
        const auto joins = [&](const Side &side) {
            return side.whole == 1 ||
                   (side.stride == length && (offsets % VECTOR_BYTES != 0 || !shares_banks(length)));
        };
        const auto join = [&](Side &side) {
            if (side.whole != 1)
                runs.length = side.times(length);
            length *= side.in_chunk;
            side = SINGLE;
        };
        runs.length = inner.times(value_bytes);
        const bool joins_lines = (outer.whole == 1 || inner.in_chunk == inner.whole) && joins(outer);
        runs.run_pitch = joins_lines ? length : pitch_for(length, length, outer.stride);
        runs.pitches[inner.axis] = value_bytes;
        runs.pitches[outer.axis] = runs.run_pitch;
        const int entry_bytes = runs.run_pitch * outer.in_chunk;
        if (joins_lines)
            join(outer);
        const bool joins_entries = joins_lines && joins(entries);
        const int entry_pitch = joins_entries ? entry_bytes : pitch_for(entry_bytes, length, entries.stride);
        runs.pitches[ENTRIES] = entries.whole == 1 ? 0 : entry_pitch;
        shared_bytes += round_up(entry_pitch * entries.in_chunk, VECTOR_BYTES) + VECTOR_BYTES;
        if (joins_entries)
            join(entries);

        runs.count = entries.whole == 1 ? outer.times(1) : entries.times(outer.in_chunk);
        runs.per_entry = Radix(outer.in_chunk);
        runs.run_stride = outer.stride;
        runs.entry_stride = entries.stride;
        runs.aligned = (offsets | outer.stride | entries.stride) % VECTOR_BYTES == 0;
        share_out(runs, length, outer.in_chunk * entries.in_chunk);
        return runs;
    }

    // Makes room for reads of a matrix whose chunk has so many lines, entries and values of k.
    void reach(const Runs &runs, Axis across, int lines, int entries, int depth) {
        const int last = (lines - 1) * runs.pitches[across] + (entries - 1) * runs.pitches[ENTRIES] +
                         (depth - 1) * runs.pitches[DEPTH];
        shared_bytes = greatest(shared_bytes, runs.start + last + VECTOR_BYTES);
    }

private:
    static bool shares_banks(int pitch) { return pitch % (2 * VECTOR_BYTES) == 0; }

    // It keeps the stride's alignment if the runs are long enough to hold a vector. It is below twice the
    // bytes.
    int pitch_for(int bytes, int run_bytes, int64_t stride) const {
        if (run_bytes < VECTOR_BYTES)
            return bytes | value_bytes;
        const int pitch = bytes + static_cast<int>((stride - bytes) & (VECTOR_BYTES - 1));
        return shares_banks(pitch) && pitch + VECTOR_BYTES < 2 * bytes ? pitch + VECTOR_BYTES : pitch;
    }

    // A thread should find few runs, and a team move a few cache lines at a time.
    void share_out(Runs &runs, int length, int count) const {
        constexpr int LEAST_TEAM_BITS = 4;
        const int run_bits = bits_for(length / VECTOR_BYTES), lines = runs.per_entry.count;
        const int teams = 1 << greatest(thread_bits - run_bits, 0);
        const bool is_steady =
            runs.aligned && run_bits <= thread_bits && (count == lines || teams % lines == 0);
        runs.vector_bits =
            is_steady ? run_bits : least(run_bits, greatest(thread_bits - bits_for(count), LEAST_TEAM_BITS));
        if (is_steady) {
            runs.steady_stride = count == lines ? teams * runs.run_stride : teams / lines * runs.entry_stride;
            runs.steady_pitch =
                count == lines ? teams * runs.run_pitch : teams / lines * runs.pitches[ENTRIES];
        }
        const int loose_bytes = least(length, (runs.aligned ? 1 : 2) * (VECTOR_BYTES - value_bytes));
        runs.loose_bits = bits_for(loose_bytes) - least(bits_for(loose_bytes), bits_for(value_bytes));
    }

    int value_bytes, thread_bits;
};

} // namespace tilemark::stream
