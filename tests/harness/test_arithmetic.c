/* The harness's SHA-256 against libcrypto, and its integer generator against this processor. */
#include "base/hash.h"
#include "harness/generator.h"
#include "harness/sha256.h"
#include "support/expect.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    COUNT = 64,
    RANGES = 20000
};

/* As docs/kernels.md gives it. */
static uint64_t random_bits(uint64_t input, uint64_t index)
{
    uint64_t z = ((input << 48) + index + 1) * 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
}

static void sha256_agrees_with_libcrypto(void **state)
{
    (void)state;
    unsigned char message[300];
    for (size_t i = 0; i < sizeof message; i++)
        message[i] = (unsigned char)random_bits(0, i);

    for (size_t length = 0; length <= sizeof message; length++) {
        struct fpk_sha256 hash;
        fpk_sha256_begin(&hash);
        size_t i = 0;
        for (const unsigned char *word = message; i + 4 <= length / 2; i += 4, word += 4)
            fpk_sha256_add_word(&hash,
                                word[0] | word[1] << 8 | word[2] << 16 | (uint32_t)word[3] << 24);
        for (; i < length; i++)
            fpk_sha256_add_byte(&hash, message[i]);

        unsigned char digest[32];
        char hex[65];
        fpk_sha256_end(&hash, digest);
        for (i = 0; i < sizeof digest; i++)
            snprintf(hex + 2 * i, 3, "%02x", digest[i]);
        struct digest expected = hash_bytes(message, length);
        assert_string_equal(hex, expected.hex);
    }
}

/* Any pattern; or one near `other`, which cancels; or a zero or a subnormal. */
static uint64_t choose_bound(uint64_t seed, uint64_t other, int width)
{
    uint64_t bits = random_bits(1, seed) >> (64 - width), sign = UINT64_C(1) << (width - 1);
    uint64_t choice = random_bits(2, seed), low_part = bits >> (choice >> 8) % width;
    switch (choice % 4) {
    case 0:
        return other ^ low_part ^ (bits & 1 ? sign : 0);
    case 1:
        return (bits & sign) | (choice & 4 ? low_part : 0);
    default:
        return bits;
    }
}

static void doubles_follow_the_formula(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < RANGES; seed++) {
        uint64_t bounds[2] = {choose_bound(2 * seed, 0, 64)};
        bounds[1] = choose_bound(2 * seed + 1, bounds[0], 64);
        double range[2], values[COUNT], expected[COUNT];
        memcpy(range, bounds, sizeof range);
        if (!isfinite(range[1] - range[0]))
            continue;
        for (size_t i = 0; i < COUNT; i++)
            expected[i] = range[0] + (range[1] - range[0]) *
                                         ((double)(random_bits(seed % 99, i) >> 11) * 0x1p-53);
        fpk_generate(values, COUNT, sizeof *values, seed % 99, bounds[0], bounds[1]);
        assert_memory_equal(values, expected, sizeof values);
    }
}

static void floats_follow_the_formula(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < RANGES; seed++) {
        uint32_t bounds[2] = {(uint32_t)choose_bound(2 * seed, 0, 32)};
        bounds[1] = (uint32_t)choose_bound(2 * seed + 1, bounds[0], 32);
        float range[2], values[COUNT], expected[COUNT];
        memcpy(range, bounds, sizeof range);
        if (!isfinite(range[1] - range[0]))
            continue;
        for (size_t i = 0; i < COUNT; i++)
            expected[i] = range[0] + (range[1] - range[0]) *
                                         ((float)(random_bits(seed % 99, i) >> 40) * 0x1p-24F);
        fpk_generate(values, COUNT, sizeof *values, seed % 99, bounds[0], bounds[1]);
        assert_memory_equal(values, expected, sizeof values);
    }
}

static void the_widest_range_does_not_overflow(void **state)
{
    (void)state;
    double values[COUNT];
    fpk_generate(values, COUNT, sizeof *values, 0, 0xffefffffffffffff, 0x7fefffffffffffff);
    for (size_t i = 0; i < COUNT; i++) {
        double u = (double)(random_bits(0, i) >> 11) * 0x1p-53;
        assert_true(values[i] == 2 * (-DBL_MAX / 2 + DBL_MAX * u));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sha256_agrees_with_libcrypto),
        cmocka_unit_test(doubles_follow_the_formula),
        cmocka_unit_test(floats_follow_the_formula),
        cmocka_unit_test(the_widest_range_does_not_overflow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
