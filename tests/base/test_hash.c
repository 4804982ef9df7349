#include "support/expect.h"

#include "base/file.h"
#include "base/hash.h"

static struct digest quick_digest(struct sandbox *sandbox, const char *bytes, size_t length)
{
    struct error error;
    assert_true(file_write(sandbox_path(sandbox, "file"), bytes, length, &error));
    return hash_file_quickly(sandbox_path(sandbox, "file"));
}

static void a_quick_digest_shows_one_bit_or_one_more_zero(void **state)
{
    struct sandbox *sandbox = *state;
    const size_t length = 200001; /* several reads, and a part of a cipher's block */
    char *zeros = arena_allocate(&sandbox->arena, length + 1);
    struct digest first = quick_digest(sandbox, zeros, length);

    struct digest other = quick_digest(sandbox, zeros, length + 1);
    assert_string_not_equal(first.hex, other.hex);
    for (size_t at = 0; at < length; at += 20000) {
        zeros[at] = 1;
        other = quick_digest(sandbox, zeros, length);
        assert_string_not_equal(first.hex, other.hex);
        zeros[at] = 0;
    }
    other = quick_digest(sandbox, zeros, length);
    assert_true(digest_equal(&first, &other));
}

static void only_what_cannot_be_read_has_no_digest(void **state)
{
    struct sandbox *sandbox = *state;
    assert_true(quick_digest(sandbox, "", 0).hex[0]);
    assert_false(hash_file_quickly(sandbox_path(sandbox, "missing")).hex[0]);
    assert_false(hash_file_quickly(sandbox->folder).hex[0]);
    assert_false(hash_file(sandbox->folder).hex[0]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(a_quick_digest_shows_one_bit_or_one_more_zero),
        SANDBOX_TEST(only_what_cannot_be_read_has_no_digest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
