// How the product of `split` is shared out among its blocks.
#pragma once

#include "core/integers.cuh"

namespace tilemark::split {

// One tile over all of k, or over one split of it.
struct TileJob {
    int tile;
    int split, first_step, steps;
};

// Blocks take whole tiles for as long as there is one for each. The tiles of the last wave could leave most
// of them idle, so those may be split along k.
struct TileSchedule {
    static constexpr int MOST_SPLITS = 8, MOST_SPLIT_TILES = 128;

    int whole_tiles, split_tiles, splits;
    int steps;

    __host__ __device__ int jobs() const { return whole_tiles + split_tiles * splits; }

    __device__ TileJob job(int index) const {
        if (index < whole_tiles)
            return {index, 0, 0, steps};
        const int split = (index - whole_tiles) / split_tiles, first_step = steps * split / splits;
        return {index - split * split_tiles, split, first_step, steps * (split + 1) / splits - first_step};
    }

    // The time of a last wave in that many splits, in steps. One block reads all the partial sums of a tile.
    int last_wave_steps(int count) const { return count == 1 ? steps : ceil_div(steps, count) + count + 2; }
};

inline TileSchedule schedule_of(int tiles, int steps, int multiprocessors) {
    const int last = tiles % multiprocessors;
    TileSchedule schedule{tiles, 0, 1, steps};
    if (last > 0 && last <= TileSchedule::MOST_SPLIT_TILES)
        for (int count = 2; count <= TileSchedule::MOST_SPLITS && count * last <= multiprocessors; count++)
            if (schedule.last_wave_steps(count) < schedule.last_wave_steps(schedule.splits))
                schedule = {tiles - last, last, count, steps};
    return schedule;
}

} // namespace tilemark::split
