#include "bytes.h"

#include <stdint.h>
#include <string.h>

#ifdef FPCMP_X86_64
#include <emmintrin.h>

enum {
    BLOCK = 64,
    MOST_BLOCKS = 63 /* a lane gains up to 4 a block, and holds 255 */
};

static __m128i newlines_at(const char *bytes)
{
    return _mm_cmpeq_epi8(_mm_loadu_si128((const __m128i *)bytes), _mm_set1_epi8('\n'));
}

static size_t count_in_blocks(const char *bytes, size_t blocks)
{
    __m128i lanes = _mm_setzero_si128();
    for (; blocks > 0; blocks--, bytes += BLOCK) {
        __m128i low = _mm_add_epi8(newlines_at(bytes), newlines_at(bytes + 16));
        __m128i high = _mm_add_epi8(newlines_at(bytes + 32), newlines_at(bytes + 48));
        lanes = _mm_sub_epi8(lanes, _mm_add_epi8(low, high));
    }
    __m128i sums = _mm_sad_epu8(lanes, _mm_setzero_si128());
    return (size_t)_mm_extract_epi16(sums, 0) + (size_t)_mm_extract_epi16(sums, 4);
}
#else
enum {
    BLOCK = 8,
    MOST_BLOCKS = 31 /* the sum of all eight lanes must fit in one */
};

static size_t count_in_blocks(const char *bytes, size_t blocks)
{
    const uint64_t ones = UINT64_C(0x0101010101010101), low_bits = ones * 0x7f;
    uint64_t lanes = 0;
    for (; blocks > 0; blocks--, bytes += BLOCK) {
        uint64_t word;
        memcpy(&word, bytes, sizeof word);
        word ^= ones * '\n';
        lanes += (~(((word & low_bits) + low_bits) | word) >> 7) & ones;
    }
    return (size_t)((lanes * ones) >> 56);
}
#endif

size_t fpcmp_count_newlines(const char *bytes, size_t size)
{
    size_t count = 0;
    while (size >= BLOCK) {
        size_t blocks = size / BLOCK < MOST_BLOCKS ? size / BLOCK : MOST_BLOCKS;
        count += count_in_blocks(bytes, blocks);
        bytes += blocks * BLOCK;
        size -= blocks * BLOCK;
    }
    for (size_t i = 0; i < size; i++)
        count += bytes[i] == '\n';
    return count;
}

size_t fpcmp_common_prefix(const char *left, const char *right, size_t size)
{
    enum {
        WORD = 8,
        NEAR = 64 /* most differences are nearer than this, or absent */
    };
    size_t same = 0;
    while (same + WORD <= size && memcmp(left + same, right + same, WORD) == 0) {
        same += WORD;
        if (same == NEAR && memcmp(left, right, size) == 0)
            return size;
    }
    while (same < size && left[same] == right[same])
        same++;
    return same;
}
