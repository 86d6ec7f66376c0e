// Lays out, collects and inspects buffers on the GPU, so that padding never has to exist on the host.
#include "stream_tools.h"

#include <algorithm>

namespace {

constexpr unsigned THREADS = 256, MOST_BLOCKS = 1 << 14;

// A region, counted in words.
template <class Word>
struct Words {
    region of;
    Word *base;
    size_t count, end_byte;
    Word poison;

    explicit Words(const region &where)
        : of(where), base(reinterpret_cast<Word *>(where.base)), count(where.bytes / sizeof(Word)),
          end_byte(region_end(&where)), poison(static_cast<Word>(where.poison)) {}

    // The word's place in the packed lines, or OUTSIDE for padding and guard bands.
    __device__ size_t packed_index(size_t at) const {
        const size_t byte = at * sizeof(Word);
        const size_t place = byte < of.first || byte >= end_byte ? OUTSIDE : packed_place(&of, byte);
        return place == OUTSIDE ? OUTSIDE : place / sizeof(Word);
    }

    __device__ Word laid_out(const void *packed, size_t index) const {
        return packed && index != OUTSIDE ? static_cast<const Word *>(packed)[index] : poison;
    }
};

struct LayOut {
    const void *packed;

    template <class Word>
    __device__ void operator()(const Words<Word> &to, size_t at, size_t index) const {
        to.base[at] = to.laid_out(packed, index);
    }
};

struct Gather {
    void *packed;

    template <class Word>
    __device__ void operator()(const Words<Word> &from, size_t at, size_t index) const {
        if (index != OUTSIDE)
            static_cast<Word *>(packed)[index] = from.base[at];
    }
};

struct FindChange {
    const void *packed;
    bool ignore_lines;
    unsigned long long *found;

    template <class Word>
    __device__ void operator()(const Words<Word> &in, size_t at, size_t index) const {
        if (index != OUTSIDE && ignore_lines)
            return;
        if (const unsigned changed = in.base[at] ^ in.laid_out(packed, index))
            atomicMin(found, at * sizeof(Word) + (__ffs(static_cast<int>(changed)) - 1) / 8);
    }
};

unsigned blocks_for(size_t count) {
    return static_cast<unsigned>(std::min<size_t>(count / THREADS + 1, MOST_BLOCKS));
}

__device__ size_t thread_number() { return size_t{blockIdx.x} * THREADS + threadIdx.x; }
__device__ size_t thread_count() { return size_t{gridDim.x} * THREADS; }

template <class Word, class Visit>
__global__ void visit_words(Words<Word> words, Visit visit) {
    for (size_t at = thread_number(); at < words.count; at += thread_count())
        visit(words, at, words.packed_index(at));
}

template <class Word, class Visit>
cudaError_t queue_words(cudaStream_t stream, const region &where, Visit visit) {
    const Words<Word> words(where);
    visit_words<<<blocks_for(words.count), THREADS, 0, stream>>>(words, visit);
    return cudaGetLastError();
}

template <class Visit>
cudaError_t queue_visit(cudaStream_t stream, const region &where, Visit visit) {
    const size_t sizes =
        where.bytes | where.first | where.line_bytes | where.pitch_bytes | where.stride_bytes;
    if (sizes % sizeof(uint32_t) == 0)
        return queue_words<uint32_t>(stream, where, visit);
    return sizes % sizeof(uint16_t) == 0 ? queue_words<uint16_t>(stream, where, visit)
                                         : queue_words<uint8_t>(stream, where, visit);
}

template <class Number>
__global__ void redraw_numbers(region in, Number *packed, redrawing how) {
    for (size_t index = how.first + thread_number(); index < how.first + how.count; index += thread_count()) {
        const size_t at = index * sizeof(Number);
        const size_t placed =
            has_no_padding(&in) ? in.first + at : line_start(&in, at / in.line_bytes) + at % in.line_bytes;
        *reinterpret_cast<Number *>(in.base + placed) = packed[index] =
            static_cast<Number>(redrawn(&how, index, packed[index]));
    }
}

template <class Number>
cudaError_t queue_numbers(cudaStream_t stream, const region &in, void *packed, const redrawing &how) {
    redraw_numbers<<<blocks_for(how.count), THREADS, 0, stream>>>(in, static_cast<Number *>(packed), how);
    return cudaGetLastError();
}

__global__ void read_zeros(const uint4 *zeros, size_t count, unsigned long long *unused) {
    unsigned bits = 0;
    for (size_t at = thread_number(); at < count; at += thread_count()) {
        const uint4 words = zeros[at];
        bits |= words.x | words.y | words.z | words.w;
    }
    if (bits)
        *unused = bits;
}

__device__ unsigned long long now_ns() {
    unsigned long long now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

__global__ void hold_stream(const volatile unsigned *released, unsigned ticket, unsigned long long most_ns) {
    const unsigned long long start = now_ns();
    while (*released != ticket && now_ns() - start < most_ns) {
    }
}

} // namespace

cudaError_t queue_lay_out(cudaStream_t stream, const region *to, const void *packed) {
    return queue_visit(stream, *to, LayOut{packed});
}

cudaError_t queue_gather(cudaStream_t stream, void *packed, const region *from) {
    return queue_visit(stream, *from, Gather{packed});
}

cudaError_t queue_find_change(cudaStream_t stream, const region *in, const void *packed, bool ignore_lines,
                              unsigned long long *found) {
    return queue_visit(stream, *in, FindChange{packed, ignore_lines, found});
}

cudaError_t queue_redraw(cudaStream_t stream, const region *in, void *packed, const redrawing *how) {
    if (how->number_bytes == sizeof(uint8_t))
        return queue_numbers<uint8_t>(stream, *in, packed, *how);
    if (how->number_bytes == sizeof(uint16_t))
        return queue_numbers<uint16_t>(stream, *in, packed, *how);
    return how->number_bytes == sizeof(uint32_t) ? queue_numbers<uint32_t>(stream, *in, packed, *how)
                                                 : queue_numbers<uint64_t>(stream, *in, packed, *how);
}

cudaError_t queue_read(cudaStream_t stream, const void *zeros, size_t bytes, unsigned long long *unused) {
    const size_t count = bytes / sizeof(uint4);
    read_zeros<<<blocks_for(count), THREADS, 0, stream>>>(static_cast<const uint4 *>(zeros), count, unused);
    return cudaGetLastError();
}

cudaError_t queue_hold(cudaStream_t stream, const volatile unsigned *released, unsigned ticket,
                       unsigned long long most_ns) {
    hold_stream<<<1, 1, 0, stream>>>(released, ticket, most_ns);
    return cudaGetLastError();
}
