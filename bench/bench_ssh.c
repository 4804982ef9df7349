/* What a run over ssh costs: calls, connections and bytes, against a real sshd on loopback. */
#include "support/sshd.h"

#include <stdio.h>
#include <sys/stat.h>

static const char LARGE_PROGRAM[] = "#include <stdio.h>\n"
                                    "int main(void)\n"
                                    "{\n"
                                    "    for (int i = 0; i < 435000; i++)\n"
                                    "        printf(\"%.16e\\n\", (i + 1) * 0.1 / 3 + 0.7);\n"
                                    "}\n";

static double size_of(struct sandbox *sandbox, const char *name)
{
    struct stat status;
    return stat(sandbox_path(sandbox, name), &status) == 0 ? (double)status.st_size : 0;
}

/* Returns the number of cells that ran, or 0 unless the run was green. */
static size_t run(struct sandbox *sandbox, const char *options, const char *device)
{
    if (sandbox_run(sandbox, "rm -f sent received; fprepro run -q -o results.json %s %s", options,
                    device) != 0) {
        fprintf(stderr, "%s\n%s", sandbox->command, sandbox->output);
        return 0;
    }
    json_t *cells = json_object_get(sandbox_read_json(sandbox, "results.json"), "tests");
    size_t ran = 0;
    for (size_t i = 0; i < json_array_size(cells); i++)
        ran += json_object_get(json_array_get(cells, i), "sha256") != NULL;
    return ran;
}

static bool measure(struct sandbox *sandbox, struct sshd *board)
{
    const char *counted = "--remote-host board --remote-client ./client";
    sandbox_write(sandbox, "large.c", LARGE_PROGRAM);
    sandbox_write_script(sandbox, "client",
                         text_format(&sandbox->arena,
                                     "tee -a sent | %s \"$@\" 2>>received | tee -a received",
                                     board->client));

    size_t cells = run(sandbox, "", counted);
    if (!cells)
        return false;
    double first_upload = size_of(sandbox, "sent");
    printf("The bundled suite, %zu cells run\n", cells);
    printf("  bytes back per cell       %8.0f   (goal: under 512)\n",
           size_of(sandbox, "received") / (double)cells);
    if (!run(sandbox, "", counted))
        return false;
    printf("  KiB sent, first run       %8.0f\n", first_upload / 1024);
    printf("  KiB sent, second run      %8.0f\n", size_of(sandbox, "sent") / 1024);

    size_t calls = sshd_count_in_log(board, "Starting session");
    size_t connections = sshd_count_in_log(board, "Accepted publickey");
    if (!run(sandbox, "", board->options))
        return false;
    double remote_seconds = sandbox->seconds;
    printf("  remote calls              %8zu   (goal: at most 20)\n",
           sshd_count_in_log(board, "Starting session") - calls);
    printf("  connections               %8zu\n",
           sshd_count_in_log(board, "Accepted publickey") - connections);
    if (!run(sandbox, "-j1", ""))
        return false;
    printf("  warm time over local -j1  %8.1f\n", remote_seconds / sandbox->seconds);

    cells = run(sandbox, "large.c --rel 1e-14", counted);
    if (cells)
        printf("A program that prints 10 MB, %zu cells run\n"
               "  KiB back                  %8.1f   (goal: under 64)\n",
               cells, size_of(sandbox, "received") / 1024);
    return cells;
}

int main(void)
{
    struct sandbox *sandbox = sandbox_open();
    struct sshd board;
    bool measured = !sshd_start(&board) || measure(sandbox, &board);
    sshd_stop(&board);
    sandbox_close(sandbox);
    return measured ? 0 : 1;
}
