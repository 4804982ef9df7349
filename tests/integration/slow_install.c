/* fprepro outside its checkout: fetched from git, and unpacked from its Debian package. */
#include "support/expect.h"

#define CONSUMER "\"$SOURCE_DIR\"/tests/integration/consumer"

/* The working tree as it is now, as the git repository `source`. */
static void copy_source(struct sandbox *sandbox)
{
    expect_run(sandbox, 0,
               "mkdir source && tar -C \"$SOURCE_DIR\" --exclude=./build --exclude=./.git -c . | "
               "tar -C source -x && cd source && git init -q -b main && git add -A && "
               "git -c user.name=test -c user.email=test@localhost commit -qm source");
}

static void fetch_and_test(struct sandbox *sandbox, const char *options)
{
    copy_source(sandbox);
    expect_run(sandbox, 0,
               "cmake -S " CONSUMER " -B build -DFPREPRO_GIT_URL=file://$PWD/source %s && "
               "rm -rf source && cmake --build build -j2 && ctest --test-dir build",
               options);
    expect_output(sandbox, "0 tests failed out of 3");
    expect_no_output(sandbox, "Skipped");
}

static void fetched_from_git_it_runs_the_bundled_suite(void **state)
{
    struct sandbox *sandbox = *state;
    fetch_and_test(sandbox, "-DCMAKE_C_FLAGS=-ffast-math");
    expect_run(sandbox, 1, "grep fast-math build/_deps/fprepro-build/host/CMakeCache.txt");
    expect_run(sandbox, 0, "build/_deps/fprepro-build/host/bin/fprepro run -s");
    expect_output(sandbox, "Passed");
}

static void fetched_by_a_cross_build_it_is_built_for_the_host(void **state)
{
    struct sandbox *sandbox = *state;
    expect_program_or_skip(sandbox, "s390x-linux-gnu-gcc");
    expect_program_or_skip(sandbox, "qemu-s390x");
    fetch_and_test(sandbox, "-G Ninja --toolchain " CONSUMER "/s390x.cmake");
}

static void the_debian_package_works_without_its_source(void **state)
{
    struct sandbox *sandbox = *state;
    expect_program_or_skip(sandbox, "dpkg-shlibdeps");
    copy_source(sandbox);
    expect_run(sandbox, 0, "source/dev package && git -C source status --porcelain");
    expect_no_output(sandbox, "??");
    expect_run(sandbox, 1, "grep -i cmocka source/build/package/CMakeCache.txt");
    expect_run(sandbox, 0,
               "mv source/build/package/*.deb . && rm -rf source && dpkg -x *.deb root && "
               "dpkg-deb --field *.deb Depends && dpkg-deb --contents *.deb");
    struct words parts =
        WORDS("libyaml-0-2", "libjansson4", "libssl3", "c-compiler", "/usr/bin/fpcmp",
              "/usr/include/fpkernel.h", "/man1/fprepro.1.gz", "/man1/fpcmp.1.gz",
              "/man5/fprepro.yaml.5.gz", "/bash-completion/completions/fprepro", "/fpcmp.pc");
    ARRAY_EACH (part, parts)
        expect_output(sandbox, *part);
    expect_run(sandbox, 0, "root/usr/bin/fprepro run -s");
    expect_output(sandbox, "Passed");
}

static void globalisel_is_really_switched(void **state)
{
    struct sandbox *sandbox = *state;
    expect_program_or_skip(sandbox, "clang");
    expect_program_or_skip(sandbox, "aarch64-linux-gnu-gcc");
    expect_program_or_skip(sandbox, "qemu-aarch64");
    expect_run(sandbox, 0,
               "fprepro run \"$SOURCE_DIR\"/examples/project --target aarch64-qemu --cc clang "
               "--variant globalisel,no-globalisel --test filter -o r.json");

    static const struct {
        const char *cell;
        int lacks_pass;
    } cases[] = {{"filter/strict", 0}, {"filter/globalisel", 0}, {"filter/no-globalisel", 1}};
    json_t *results = sandbox_read_json(sandbox, "r.json");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        json_t *cell = expect_verdict(sandbox, results, cases[i].cell, "PASS", NULL);
        json_t *flags = json_object_get(cell, "flags");
        struct words words = {0};
        for (size_t j = 0; j < json_array_size(flags); j++)
            words_add(&sandbox->arena, &words, json_string_value(json_array_get(flags, j)));
        expect_run(sandbox, 0, "clang %s -mllvm -debug-pass=Structure -c -x c /dev/null 2>passes",
                   words_command(&sandbox->arena, words));
        expect_run(sandbox, cases[i].lacks_pass, "grep IRTranslator passes");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(fetched_from_git_it_runs_the_bundled_suite),
        SANDBOX_TEST(fetched_by_a_cross_build_it_is_built_for_the_host),
        SANDBOX_TEST(the_debian_package_works_without_its_source),
        SANDBOX_TEST(globalisel_is_really_switched),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
