// How a block of `chain` passes solved tiles to the blocks below it.
//
// The mailbox starts as all ones, a NaN that no solution is allowed to keep, and readers poll the values
// themselves. With no separate flag there is no fence, and a hand-over costs one trip through L2.
#pragma once

#include "trsm/chain/link.cuh"

namespace tilemark::chain {

constexpr int UNSENT_BYTE = 0xff;
constexpr uint32_t UNSENT = 0xffffffff, PLAIN_NAN = 0x7fffffff;

// Tiles of every type travel as quads of 32-bit words.
template <class Link>
class Mailbox {
    using T = typename Link::T;
    using SolvedTile = typename Link::SolvedTile;
    static constexpr int ROW_QUADS = Link::WIDTH / Link::RUN, QUADS = Link::ROWS * ROW_QUADS;
    static_assert(QUADS % 32 == 0);

    // Only the last word of a real number, which has its exponent, says whether it has come. The other word
    // of a double can be anything, and arrives with it.
    static constexpr int REAL_WORDS = sizeof(T) / (IS_COMPLEX<T> ? 8 : 4);

public:
    // Takes the panel's own part of the workspace.
    __device__ Mailbox(float *mail, int64_t links_before) : tiles(mail + 4 * QUADS * links_before) {
        ahead = {{0, 0, 0, __uint_as_float(UNSENT)}};
    }

    // By one warp.
    __device__ __forceinline__ void send(int link, SolvedTile &x, int lane) const {
#pragma unroll
        for (int first = 0; first < QUADS; first += 32) {
            Vector<4> four = load_vector<4>(words_of(x, first + lane));
#pragma unroll
            for (int i = REAL_WORDS - 1; i < 4; i += REAL_WORDS)
                four[i] = __float_as_uint(four[i]) == UNSENT ? __uint_as_float(PLAIN_NAN) : four[i];
            store_relaxed(place(link, first + lane), four);
        }
    }

    // By all the block's threads, for each link in turn. Each reads its first quad of the next tile ahead, in
    // the hope that it is there.
    __device__ __forceinline__ void receive(int link, bool more, SolvedTile &x, int threads) {
        const int own = static_cast<int>(threadIdx.x);
#pragma unroll 1
        for (int quad = own; quad < QUADS; quad += threads) {
            while (!arrived(ahead))
                ahead = load_relaxed(place(link, quad));
            store_vector(words_of(x, quad), ahead);
            ahead[3] = __uint_as_float(UNSENT);
        }
        if (more && own < QUADS)
            ahead = load_relaxed(place(link + 1, own));
    }

private:
    __device__ float *place(int link, int quad) const { return tiles + 4 * (int64_t{link} * QUADS + quad); }

    static __device__ float *words_of(SolvedTile &x, unsigned quad) {
        return reinterpret_cast<float *>(&x.at[quad / ROW_QUADS][quad % ROW_QUADS * Link::RUN]);
    }

    static __device__ bool arrived(Vector<4> four) {
        uint32_t most = 0;
#pragma unroll
        for (int i = REAL_WORDS - 1; i < 4; i += REAL_WORDS)
            most = greatest(most, __float_as_uint(four[i]));
        return most != UNSENT;
    }

    float *tiles;
    Vector<4> ahead;
};

} // namespace tilemark::chain
