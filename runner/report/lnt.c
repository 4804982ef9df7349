/* LNT's report, version 2. Its import refuses any metric outside the default schema. */
#include "base/file.h"
#include "base/table.h"
#include "report/figures.h"
#include "report/formats.h"
#include "report/json.h"
#include "report/layout.h"

#include <math.h>
#include <time.h>

enum lnt_status {
    LNT_PASS,
    LNT_FAIL,
    LNT_XFAIL
};

#define LNT_TIME "%Y-%m-%dT%H:%M:%S"

static json_t *test_to_json(struct arena *arena, const struct result *cell, bool with_target)
{
    enum lnt_status status = code_is_failure(cell->code) ? LNT_FAIL
                             : cell->code == CODE_XFAIL  ? LNT_XFAIL
                                                         : LNT_PASS;
    /* Without the target, LNT can set one machine's tests beside another's. */
    const char *suite =
        with_target ? text_format(arena, "%s/%s", cell->suite, cell->target) : cell->suite;
    json_t *test = json_object();
    json_object_set_new(
        test, "name",
        report_json_text(text_format(arena, "%s/%s/%s", suite, cell->test, cell->variant)));
    json_object_set_new(test, "compile_status",
                        json_integer(cell->reason == REASON_BUILD_FAILED ? status : LNT_PASS));
    json_object_set_new(test, "execution_status", json_integer(status));
    if (cell->metrics.compile_time > 0)
        json_object_set_new(test, "compile_time",
                            json_pack("[o]", report_json_number(cell->metrics.compile_time)));
    if (cell->metrics.exec_times.count)
        json_object_set_new(test, "execution_time", report_json_exec_times(cell));
    if (cell->metrics.code_size)
        json_object_set_new(test, "code_size", json_integer((json_int_t)cell->metrics.code_size));
    /* LNT ignores a change in time while this stays the same. */
    if (cell->code_sha256.hex[0])
        json_object_set_new(test, "hash", json_string(cell->code_sha256.hex));
    return test;
}

static json_t *time_to_json(time_t when)
{
    char stamp[64];
    struct tm parts;
    bool fits = gmtime_r(&when, &parts) && strftime(stamp, sizeof stamp, LNT_TIME, &parts);
    return fits ? json_string(stamp) : NULL;
}

/* LNT refuses a machine whose fields change, so all that can change goes with the run. */
static json_t *head_to_json(struct arena *arena, const struct results *all,
                            const struct report_request *request)
{
    struct words targets = results_target_names(arena, all);
    json_t *run = json_object();
    if (targets.count == 1)
        json_object_update_new(run,
                               report_json_target(results_target(arena, all, targets.items[0])));
    json_object_set_new(run, "llvm_project_revision", report_json_text(request->revision));

    double moment = figures_moment(all->started);
    time_t start = isfinite(moment) ? (time_t)moment : time(NULL);
    json_object_set_new(run, "start_time", time_to_json(start));
    json_object_set_new(run, "end_time",
                        time_to_json(start + (time_t)fmin(all->elapsed, INT32_MAX)));
    const char *machine = request->machine ? request->machine : words_join(arena, targets, "+");
    return json_pack("{s:s, s:{s:o}, s:o}", "format_version", "2", "machine", "name",
                     report_json_text(machine), "run", run);
}

static bool read_all(struct arena *arena, struct words inputs, struct results *all,
                     struct error *error)
{
    struct table file_of_cell = {0};
    ARRAY_EACH (path, inputs) {
        struct results part;
        if (!results_read(arena, *path, &part, error))
            return false;
        all->started = all->started ? all->started : part.started;
        all->elapsed = fmax(all->elapsed, part.elapsed);
        ARRAY_EACH (facts, part.targets)
            ARRAY_PUSH(arena, all->targets, *facts);
        ARRAY_EACH (cell, part.cells) {
            const char *other = table_get(&file_of_cell, cell->name);
            if (other)
                return error_set(error,
                                 "%s is in both %s and %s, but an LNT report holds one run; write "
                                 "one for each night",
                                 layout_name(arena, cell->name), other, *path);
            table_put(arena, &file_of_cell, cell->name, *path);
            ARRAY_PUSH(arena, all->cells, *cell);
        }
    }
    return all->cells.count || error_set(error, "%s: holds no cell", inputs.items[0]);
}

static void append_report(struct text *text, const struct results *all,
                          const struct report_request *request)
{
    bool with_target = results_target_names(text->arena, all).count > 1;
    const char *separator = "";
    text_append(text, "{");
    report_json_append(text, head_to_json(text->arena, all, request), JSON_EMBED);
    text_append(text, ",\n \"tests\": [");
    ARRAY_EACH (cell, all->cells) {
        if (!figures_was_tried(cell))
            continue;
        text_append(text, "%s\n  ", separator);
        report_json_append(text, test_to_json(text->arena, cell, with_target), 0);
        separator = ",";
    }
    text_append(text, "\n ]}\n");
}

bool report_write_lnt(const struct report_request *request, const char *path, struct error *error)
{
    if (!request->revision)
        return error_set(error, "--lnt needs --revision REV, by which LNT orders its runs");
    struct arena arena = {0};
    struct results all = {0};
    struct text text = {.arena = &arena};
    bool written = read_all(&arena, request->inputs, &all, error);
    if (written) {
        append_report(&text, &all, request);
        written = file_write(path, text.bytes, text.length, error);
    }
    arena_free(&arena);
    return written;
}
