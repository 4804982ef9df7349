/* The judge's streaming parts against plain oracles, however the input is cut up. */
#include "base/hash.h"
#include "harness/program/judge_files.h"
#include "support/expect.h"

#include <ctype.h>
#include <openssl/evp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct pieces {
    const char *rest;
    unsigned seed;
};

static size_t draw(unsigned *seed, size_t below)
{
    return (size_t)rand_r(seed) % below;
}

static ptrdiff_t read_piece(void *context, void *buffer, size_t size)
{
    struct pieces *pieces = context;
    size_t most = 1 + draw(&pieces->seed, draw(&pieces->seed, 9) ? 7 : 99999);
    size_t length = strnlen(pieces->rest, most < size ? most : size);
    memcpy(buffer, pieces->rest, length);
    pieces->rest += length;
    return (ptrdiff_t)length;
}

static bool hash_in_small_reads(fpcmp_read_function *read, void *source,
                                char digest[JUDGE_DIGEST_SIZE])
{
    struct hash hash = hash_begin();
    char block[13];
    for (ptrdiff_t got; (got = read(source, block, sizeof block)) > 0;)
        hash_add_bytes(&hash, block, (size_t)got);
    struct digest result = hash_end(&hash);
    memcpy(digest, result.hex, JUDGE_DIGEST_SIZE);
    return true;
}

static const char *make_text(struct arena *arena, unsigned *seed, size_t parts)
{
    static const char *const choices[] = {"-", "nan", "-nan", "-NaN", "n",
                                          "a", "\r",  "\n",   " ",    "1"};
    struct text text = {.arena = arena};
    while (parts--)
        text_append(&text, "%s", choices[draw(seed, COUNT_OF(choices))]);
    return text_string(&text);
}

static void the_digest_drops_only_signs_of_nans_and_returns(void **state)
{
    (void)state;
    struct judge judge = {.machine.hash = hash_in_small_reads};
    for (unsigned round = 0, seed = 1; round < 500; round++) {
        struct arena arena = {0};
        const char *text = make_text(&arena, &seed, round % 50 ? round % 12 : 50000);
        struct text expected = {.arena = &arena};
        for (const char *at = text; *at; at++)
            if (strncmp(at, "\r\n", 2) != 0 &&
                (strncasecmp(at, "-nan", 4) != 0 || isalpha((unsigned char)at[4])))
                text_append_bytes(&expected, at, 1);

        struct pieces pieces = {text, round};
        struct fpcmp_input input = {.name = "", .read = read_piece, .context = &pieces};
        char digest[JUDGE_DIGEST_SIZE];
        bool blank = false;
        assert_true(judge_digest_text(&judge, &input, digest, &blank));
        assert_string_equal(digest, hash_bytes(text_string(&expected), expected.length).hex);
        assert_int_equal(blank, !text[strspn(text, " \r\n")]);
        arena_free(&arena);
    }
}

static void md5_agrees_with_libcrypto(void **state)
{
    (void)state;
    for (unsigned parts = 0, seed = 2; parts < 300; parts++) {
        struct arena arena = {0};
        struct pieces pieces = {make_text(&arena, &seed, parts), parts};
        const char *whole = text_format(&arena, "%s\xff", pieces.rest);
        unsigned char bytes[16];
        char expected[33], hex[33];
        assert_true(EVP_Digest(whole, strlen(whole), bytes, NULL, EVP_md5(), NULL));
        for (size_t i = 0; i < sizeof bytes; i++)
            snprintf(expected + 2 * i, 3, "%02x", bytes[i]);
        assert_true(judge_md5(read_piece, &pieces, "\xff", hex));
        assert_string_equal(hex, expected);
        arena_free(&arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_digest_drops_only_signs_of_nans_and_returns),
        cmocka_unit_test(md5_agrees_with_libcrypto),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
