/* ./dev on a machine that lacks packages, and the example nightly script. */
#include "support/expect.h"
#include "support/sample_suite.h"

#include <unistd.h>

/* A PATH with just enough for ./dev to start, so no cmake, and an apt-get that only takes notes. */
static void make_bare_machine(struct sandbox *sandbox)
{
    sandbox_write_script(sandbox, "bin/apt-get", "echo \"$*\" >>\"${0%/*}/../asked\"; exit 100");
    expect_run(sandbox, 0,
               "cp -r \"$SOURCE_DIR/dev\" \"$SOURCE_DIR/scripts\" . && chmod -R a+rwX . && "
               "for tool in bash sh env dirname readlink nproc sort xargs echo cc pkg-config ninja;"
               "do ln -s $(which $tool) bin; done");
}

static const char *as_plain_user(void)
{
    return geteuid() ? "env" : "setpriv --reuid=65534 --regid=65534 --clear-groups env";
}

static void without_root_dev_says_what_to_install(void **state)
{
    struct sandbox *sandbox = *state;
    make_bare_machine(sandbox);
    expect_run(sandbox, 2, "%s PATH=$PWD/bin ./dev run", as_plain_user());
    expect_output(sandbox, "apt-get install --no-install-recommends cmake g++ gfortran\n");
    expect_run(sandbox, 1, "test -e asked");
}

static void dev_installs_only_what_is_missing_through_sudo(void **state)
{
    struct sandbox *sandbox = *state;
    sandbox_write_script(sandbox, "bin/sudo", "echo sudo >>\"${0%/*}/../asked\"; exec \"$@\"");
    make_bare_machine(sandbox);
    expect_run(sandbox, 2, "%s PATH=$PWD/bin ./dev setup build", as_plain_user());
    expect_run(sandbox, 0, "xargs <asked | grep '^sudo update .* sudo install .*=300 cmake$'");

    expect_run(sandbox, 0,
               "rm asked && ln -s $(which cmake) bin && PATH=$PWD/bin ./dev setup build");
    expect_run(sandbox, 1, "test -e asked");
    expect_run(sandbox, 2, "./dev setup bulid");
    expect_output(sandbox, "build");
}

static void without_apt_dev_names_what_is_missing(void **state)
{
    struct sandbox *sandbox = *state;
    make_bare_machine(sandbox);
    expect_run(sandbox, 2, "rm bin/apt-get && PATH=$PWD/bin ./dev run");
    expect_output(sandbox, "install what Debian calls: cmake g++ gfortran\n");
}

static void lint_names_files_that_call_each_other(void **state)
{
    struct sandbox *sandbox = *state;
    sandbox_write(sandbox, "up.c", "void down(void); void up(void) { down(); }\n");
    sandbox_write(sandbox, "down.c", "void up(void); void down(void) { CALL; }\n");
    const char *check = "\"$SOURCE_DIR\"/scripts/circles.sh up.o down.o";
    expect_run(sandbox, 0, "cc -c -DCALL= up.c down.c && %s", check);
    expect_run(sandbox, 1, "cc -c '-DCALL=up()' down.c && %s", check);
    expect_output(sandbox, "down.o");
}

static void the_nightly_script_notices_a_test_that_vanished(void **state)
{
    struct sandbox *sandbox = *state;
    const char *nightly = "\"$SOURCE_DIR\"/examples/nightly.sh 'the nights'";
    sample_suite_write(sandbox, "- {name: a, kernel: sample.c}\n- {name: b, kernel: sample.c}\n");
    expect_run(sandbox, 0, "%s && %s", nightly, nightly);
    expect_run(sandbox, 2, "%s --cc no-such-compiler", nightly);
    expect_run(sandbox, 1, "%s --test a", nightly);
    expect_output(sandbox, "host/b/O1");
    expect_run(sandbox, 0, "cd 'the nights' && test -s index.html -a $(ls *.json | wc -l) = 3");
    expect_run(sandbox, 1, "%s --test a", nightly); /* a second run does not hide it */
    expect_output(sandbox, "host/b/O1");
}

static void a_night_that_fails_replaces_the_page(void **state)
{
    struct sandbox *sandbox = *state;
    const char *nightly = "\"$SOURCE_DIR\"/examples/nightly.sh h --variant strict";
    sample_suite_write(sandbox, "- {name: a, kernel: sample.c}\n");
    expect_run(sandbox, 2, "%s --test '<no-test>'", nightly);
    expect_run(sandbox, 0,
               "grep '<h1.*The last run failed' h/index.html && grep '&lt;no-test' h/index.html");
    expect_run(sandbox, 0, "%s && grep '\"failure\":null' h/index.html", nightly);
    expect_run(sandbox, 2, "%s --cc \"$(printf 'no\\377\\\\\"cc\"')\"", nightly);
    expect_run(sandbox, 0, "grep '\"failure\":{.*cc' h/index.html");
    expect_run(sandbox, 0, "touch h/latest.xml; %s --test none; test ! -e h/latest.xml", nightly);
    expect_run(sandbox, 2, "echo torn >h/night-0.json; %s", nightly);
    expect_run(sandbox, 0, "grep 'night-0.json: not JSON' h/index.html");
}

static void the_nightly_hunt_has_the_date_as_its_seed(void **state)
{
    struct sandbox *sandbox = *state;
    sample_suite_write(sandbox, "- {name: a, kernel: sample.c}\n");
    expect_run(sandbox, 0,
               "HUNT=\"--functions 2 --variant strict --cflags '-DA -DB'\" "
               "\"$SOURCE_DIR\"/examples/nightly.sh h --variant strict && "
               "grep \"seed.: $(ls h/hunts),\" h/hunts/20*/hunt.json");
    expect_output(sandbox, ": 2 functions");

    sandbox_write_script(sandbox, "bin/fprepro",
                         "echo \"asked to $1\"; test $1 = run || exit 0\n"
                         "sleep 0.3; kill $PPID; exec sleep 60");
    expect_run(sandbox, 2, "HUNT= PATH=$PWD/bin:$PATH \"$SOURCE_DIR\"/examples/nightly.sh h");
    expect_output(sandbox, "asked to report");
    expect_no_output(sandbox, "asked to hunt");
}

static void in_ci_a_skip_that_is_not_expected_fails(void **state)
{
    struct sandbox *sandbox = *state;
    const char *skips = "\"$SOURCE_DIR\"/scripts/skips.sh Testing/Temporary/LastTest.log";
    sandbox_write(sandbox, "CTestTestfile.cmake", "add_test(demo ./demo)\n");
    sandbox_write(sandbox, "demo.c",
                  "#include <stdarg.h>\n#include <stdlib.h>\n#include <setjmp.h>\n"
                  "#include <cmocka.h>\n"
                  "static void lazy(void **state)\n"
                  "{ print_message(\"%s is not installed\\n\", getenv(\"TOOL\")); skip(); }\n"
                  "int main(void) { const struct CMUnitTest tests[] = {cmocka_unit_test(lazy)};\n"
                  "  return cmocka_run_group_tests(tests, NULL, NULL); }\n");
    expect_run(sandbox, 0, "cc demo.c -lcmocka -o demo && TOOL=nvcc ctest && CI=true %s", skips);
    expect_output(sandbox, "demo lazy: nvcc is not installed\n");
    expect_run(sandbox, 0, "TOOL=gcc ctest && CI= %s", skips);
    expect_output(sandbox, "demo lazy: gcc is not installed\n");
    expect_run(sandbox, 1, "CI=true %s", skips);
    expect_output(sandbox, "not in tests/expected-skips.txt");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(without_root_dev_says_what_to_install),
        SANDBOX_TEST(dev_installs_only_what_is_missing_through_sudo),
        SANDBOX_TEST(without_apt_dev_names_what_is_missing),
        SANDBOX_TEST(lint_names_files_that_call_each_other),
        SANDBOX_TEST(the_nightly_script_notices_a_test_that_vanished),
        SANDBOX_TEST(a_night_that_fails_replaces_the_page),
        SANDBOX_TEST(the_nightly_hunt_has_the_date_as_its_seed),
        SANDBOX_TEST(in_ci_a_skip_that_is_not_expected_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
