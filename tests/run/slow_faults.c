/* Faults that need many cold builds, a long wait or a file system of their own. */
#include "run/planted.h"

static void plant_one_good_and_one_bad(struct sandbox *sandbox)
{
    plant_kernel(sandbox, (struct plant){.name = "good"});
    plant_kernel(sandbox, (struct plant){.name = "bad", .body = IN_OFAST("y[0] = 0;")});
    plant_program(sandbox, (struct plant){.name = "whole"});
}

static void expect_right_verdicts(struct sandbox *sandbox, json_t *results)
{
    expect_verdict(sandbox, results, "bad/ofast", "FAIL", "out-of-tolerance");
    assert_int_equal(expect_count_code(results, "PASS"), 5);
}

static void three_runs_at_once_are_right_after_kill_9_at_any_moment(void **state)
{
    struct sandbox *sandbox = *state;
    const char *run = "fprepro run --variant ofast --work-dir work";
    plant_one_good_and_one_bad(sandbox);
    for (int moment = 1; moment <= 24; moment++)
        sandbox_run(sandbox, "%s & sleep %d.%02d; kill -9 $!; wait", run, moment * 4 / 100,
                    moment * 4 % 100);

    for (int round = 0; round < 2; round++) {
        expect_run(sandbox, 0, "rm -f ?.json; for n in 1 2 3; do %s -o $n.json & done; wait", run);
        struct words files = WORDS("1.json", "2.json", "3.json");
        ARRAY_EACH (file, files)
            expect_right_verdicts(sandbox, sandbox_read_json(sandbox, *file));
        expect_run(sandbox, 0, "rm -rf work"); /* so that the second round races from cold */
    }
}

static void kill_9_leaves_no_kernel_running(void **state)
{
    struct sandbox *sandbox = *state;
    plant_kernel(sandbox,
                 (struct plant){.name = "stuck",
                                .prelude = "#include <stdio.h>\n#include <unistd.h>",
                                .body = text_format(&sandbox->arena,
                                                    "FILE *ids = fopen(\"%s/ids\", \"w\");\n"
                                                    "fprintf(ids, \"%%d\\n\", getpid());\n"
                                                    "fclose(ids); sleep(600);",
                                                    sandbox->folder)});
    expect_run(sandbox, 0,
               "fprepro run --variant strict &\n"
               "while [ ! -s ids ] && kill -0 $!; do sleep 0.05; done; kill -9 $!");
    planted_expect_gone(sandbox, "ids");
}

static void a_compiler_that_hangs_is_stopped(void **state)
{
    struct sandbox *sandbox = *state;
    sandbox_write_script(
        sandbox, "sleepy",
        text_format(&sandbox->arena,
                    "case \"$*\" in *-O1*/k.c*) echo $$ >%s/ids; exec sleep 600;; esac\n"
                    "exec gcc \"$@\"",
                    sandbox->folder));
    plant_kernel(sandbox, (struct plant){.name = "k"});
    json_t *results = planted_run(sandbox, 125, "--cc ./sleepy --variant O1 --timeout 5 --bisect");
    planted_expect_message(expect_verdict(sandbox, results, "k/O1", "TIMEOUT", "timeout"),
                           "in its build");
    expect_verdict(sandbox, results, "k/strict", "PASS", NULL);
    planted_expect_gone(sandbox, "ids");
}

/* The commands see a tmpfs at `disk`, in a mount namespace of their own. */
static int on_small_disk(struct sandbox *sandbox, const char *options, const char *commands)
{
    const char *script = text_format(&sandbox->arena, "mount -t tmpfs -o %s none disk && { %s; }",
                                     options, commands);
    return sandbox_run(sandbox, "mkdir -p disk && unshare -rm sh -c %s",
                       words_quote(&sandbox->arena, script));
}

static void a_full_or_read_only_disk_exits_2(void **state)
{
    struct sandbox *sandbox = *state;
    if (on_small_disk(sandbox, "size=4k", "true") != 0)
        skip_because("namespaces are not allowed here");
    const char *run = "fprepro run --variant ofast --work-dir disk/work -o results.json";
    plant_one_good_and_one_bad(sandbox);
    on_small_disk(sandbox, "ro", run);
    expect_status(sandbox, 2);
    expect_output(sandbox, "disk/work");

    int size = 4;
    while (on_small_disk(sandbox, text_format(&sandbox->arena, "size=%dk", size), run) == 2) {
        expect_output(sandbox, "space");
        size += size / 2;
    }
    assert_true(size > 4);
    expect_right_verdicts(sandbox, sandbox_read_json(sandbox, "results.json"));
}

static void a_library_replaced_behind_the_compiler_is_noticed(void **state)
{
    struct sandbox *sandbox = *state;
    /* A compiler made as clang is: a small driver whose work is done in a shared library. */
    sandbox_write(sandbox, "driver.c",
                  "#include <string.h>\n"
                  "#include <unistd.h>\n"
                  "char *option(void);\n"
                  "int main(int count, char **words)\n"
                  "{\n"
                  "    char *command[999] = {\"gcc\"};\n"
                  "    memcpy(command + 1, words + 1, (count - 1) * sizeof *words);\n"
                  "    for (int i = 1; i < count; i++)\n"
                  "        if (strstr(words[i], \"/k.c\")) command[count] = option();\n"
                  "    return execvp(\"gcc\", command);\n"
                  "}\n");
    const char *make = "echo 'char *option(void) { return \"-DVALUE=%d\"; }' | "
                       "gcc -shared -fPIC -xc - -o libback.so";
    plant_kernel(sandbox, (struct plant){.name = "k", .body = "if (VALUE == 2) __builtin_trap();"});
    expect_run(sandbox, 0, make, 1);
    expect_run(sandbox, 0, "gcc driver.c -L. -lback -Wl,-rpath,\"$PWD\" -o stub-cc");
    planted_run(sandbox, 0, "--cc ./stub-cc --variant strict");
    expect_run(sandbox, 0, make, 2);
    expect_verdict(sandbox, planted_run(sandbox, 1, "--cc ./stub-cc --variant strict"), "k/strict",
                   "FAIL", "crash");
}

static void march_native_on_another_cpu_is_another_build(void **state)
{
    struct sandbox *sandbox = *state;
    expect_program_or_skip(sandbox, "qemu-x86_64");
    if (sandbox_run(sandbox, "grep -qw avx2 /proc/cpuinfo") != 0)
        skip_because("this CPU has no AVX2");
    /* gcc's driver is what asks the CPU, so it alone is emulated. */
    sandbox_write_script(sandbox, "roaming",
                         text_format(&sandbox->arena,
                                     "exec $(cat %s/machine) \"$(command -v gcc)\" \"$@\"",
                                     sandbox->folder));
    plant_kernel(sandbox, (struct plant){.name = "k",
                                         .body = "\n#ifndef __AVX2__\n__builtin_trap();\n#endif\n",
                                         .keys = "cflags: -march=native"});
    sandbox_write(sandbox, "machine", "env");
    planted_run(sandbox, 0, "--cc ./roaming --variant strict");
    sandbox_write(sandbox, "machine", "qemu-x86_64 -cpu Nehalem");
    expect_verdict(sandbox, planted_run(sandbox, 1, "--cc ./roaming --variant strict"), "k/strict",
                   "FAIL", "crash");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOX_TEST(three_runs_at_once_are_right_after_kill_9_at_any_moment),
        SANDBOX_TEST(kill_9_leaves_no_kernel_running),
        SANDBOX_TEST(a_compiler_that_hangs_is_stopped),
        SANDBOX_TEST(a_full_or_read_only_disk_exits_2),
        SANDBOX_TEST(a_library_replaced_behind_the_compiler_is_noticed),
        SANDBOX_TEST(march_native_on_another_cpu_is_another_build),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
