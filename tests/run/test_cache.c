/* The cache never serves a stale or damaged build, and never a verdict. */
#include "run/planted.h"

/* Of the only test's strict cell. */
static const char *digest_with(struct sandbox *sandbox, const char *environment,
                               const char *arguments)
{
    expect_run(sandbox, 0, "%s fprepro run --variant strict -o results.json %s", environment,
               arguments);
    json_t *results = sandbox_read_json(sandbox, "results.json");
    return expect_field(expect_verdict(sandbox, results, "strict", "PASS", NULL), "sha256");
}

static void a_header_that_keeps_its_size_and_time_is_noticed(void **state)
{
    struct sandbox *sandbox = *state;
    sandbox_write(sandbox, "value.h", "#define VALUE 1\n");
    plant_kernel(
        sandbox,
        (struct plant){.name = "k", .prelude = "#include \"value.h\"", .body = "y[0] = VALUE;"});
    const char *before = digest_with(sandbox, "", "");
    expect_run(sandbox, 0,
               "cp -p value.h old.h && echo '#define VALUE 2' >value.h && touch -r old.h value.h");
    assert_string_not_equal(digest_with(sandbox, "", ""), before);
}

static void cpath_and_a_header_that_hides_another_are_noticed(void **state)
{
    struct sandbox *sandbox = *state;
    sandbox_write(sandbox, "one/value.h", "#define VALUE 1\n");
    sandbox_write(sandbox, "two/value.h", "#define VALUE 2\n");
    plant_kernel(
        sandbox,
        (struct plant){.name = "k", .prelude = "#include <value.h>", .body = "y[0] = VALUE;"});
    const char *one = digest_with(sandbox, "CPATH=one", "");
    assert_string_not_equal(digest_with(sandbox, "CPATH=front:two", ""), one);
    sandbox_write(sandbox, "front/value.h", "#define VALUE 1\n");
    assert_string_equal(digest_with(sandbox, "CPATH=front:two", ""), one);
}

static void a_changed_library_is_noticed(void **state)
{
    struct sandbox *sandbox = *state;
    const char *make = "echo 'double value(void) { return %d; }' | gcc -xc -c - -o value.o && "
                       "ar rcD libvalue.a value.o && touch -d 2001-01-01 libvalue.a";
    plant_kernel(sandbox, (struct plant){.name = "k",
                                         .prelude = "double value(void);",
                                         .body = "y[0] = value();",
                                         .keys = "ldflags: -L. -lvalue"});
    expect_run(sandbox, 0, make, 1);
    const char *before = digest_with(sandbox, "", "");
    expect_run(sandbox, 0, make, 2);
    assert_string_not_equal(digest_with(sandbox, "", ""), before);
}

static void cc1_replaced_behind_the_same_driver_is_noticed(void **state)
{
    struct sandbox *sandbox = *state;
    const char *cc1 = "exec \"$(gcc -print-prog-name=cc1)\" -DVALUE=%d \"$@\"";
    sandbox_write_script(
        sandbox, "nightly",
        text_format(&sandbox->arena, "exec gcc -B%s/libexec/ \"$@\"", sandbox->folder));
    plant_kernel(sandbox, (struct plant){.name = "k", .body = "y[0] = VALUE;"});
    sandbox_write_script(sandbox, "libexec/cc1", text_format(&sandbox->arena, cc1, 1));
    const char *before = digest_with(sandbox, "", "--cc ./nightly");
    sandbox_write_script(sandbox, "libexec/cc1", text_format(&sandbox->arena, cc1, 2));
    assert_string_not_equal(digest_with(sandbox, "", "--cc ./nightly"), before);
}

static void a_warm_run_compiles_nothing_and_still_runs_its_tests(void **state)
{
    struct sandbox *sandbox = *state;
    sandbox_write_script(sandbox, "counting",
                         text_format(&sandbox->arena,
                                     "case \" $* \" in *' -E '* | *' -### '*) ;;\n"
                                     "  *' -o '*) echo \"$*\" >>%s/builds;;\n"
                                     "esac\n"
                                     "exec gcc \"$@\"",
                                     sandbox->folder));
    plant_kernel(sandbox, (struct plant){.name = "edited"});
    plant_kernel(sandbox, (struct plant){.name = "other",
                                         .body = text_format(
                                             &sandbox->arena,
                                             "extern int access(const char *, int);\n"
                                             "if (!access(\"%s/poison\", 0)) __builtin_trap();",
                                             sandbox->folder)});
    planted_run(sandbox, 0, "--cc ./counting --variant O1");

    expect_run(sandbox, 0, "rm builds && touch poison");
    json_t *results = planted_run(sandbox, 1, "--cc ./counting --variant O1");
    expect_verdict(sandbox, results, "other/strict", "FAIL", "crash");
    expect_run(sandbox, 1, "cat builds");

    expect_run(sandbox, 0, "rm poison && sed -i 's/+ x/- x/' edited.c");
    planted_run(sandbox, 0, "--cc ./counting --variant O1");
    expect_run(sandbox, 0,
               "cat builds; test $(grep -c /edited.c builds) = 2 && ! grep /other.c builds && "
               "test $(grep -vc ' -c ' builds) = 1");
}

static void damage_to_any_cached_file_is_only_a_miss(void **state)
{
    struct sandbox *sandbox = *state;
    plant_kernel(sandbox, (struct plant){.name = "k"});
    const char *sound = digest_with(sandbox, "", "--work-dir work");
    struct words damages =
        WORDS("find work -type f -size +0 ! -name '*.entry' -exec sh -c 'chmod u+w \"$0\"; printf "
              "XXXXXXXX | "
              "dd of=\"$0\" bs=1 seek=$(($(wc -c <\"$0\") / 2)) conv=notrunc' {} ';'",
              "chmod -R u+w work && find work -type f -size +0 -exec truncate -s 100 {} +");
    ARRAY_EACH (damage, damages) {
        expect_run(sandbox, 0, "%s", *damage);
        assert_string_equal(digest_with(sandbox, "", "--work-dir work"), sound);
    }

    digest_with(sandbox, "", "--work-dir work --cache-limit 40K");
    expect_run(sandbox, 0, "test $(find work -type f -exec cat {} + | wc -c) -le 40960");
    expect_run(sandbox, 0,
               "echo mine >work/notes && fprepro clean --work-dir work && "
               "test \"$(find work -type f -size +0)\" = work/notes");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(a_header_that_keeps_its_size_and_time_is_noticed),
        SANDBOX_TEST(cpath_and_a_header_that_hides_another_are_noticed),
        SANDBOX_TEST(a_changed_library_is_noticed),
        SANDBOX_TEST(cc1_replaced_behind_the_same_driver_is_noticed),
        SANDBOX_TEST(a_warm_run_compiles_nothing_and_still_runs_its_tests),
        SANDBOX_TEST(damage_to_any_cached_file_is_only_a_miss),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
