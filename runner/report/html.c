/*
 * The self-contained page: page/page.html, with its style, its scripts and the results as JSON.
 * The scripts put every string into a text node, so nothing from a result file becomes markup.
 */
#include "base/file.h"
#include "base/path.h"
#include "base/workspace.h"
#include "report/compare.h"
#include "report/figures.h"
#include "report/formats.h"
#include "report/json.h"
#include "report/trends.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* What keeps the page small. */
enum {
    TIME_SAMPLES = 400000,  /* cells times nights */
    OUTPUT_BYTES = 4000000, /* for the cells that fail, and a quarter of it for the others */
    LONGEST_OUTPUT = 64000,
    SHORTEST_OUTPUT = 400,
    PART_LIMIT = 1000000
};

#define PAGE_JSON (JSON_COMPACT | JSON_REAL_PRECISION(4))

struct page {
    struct arena *arena;
    struct table string_indexes; /* to the json_t that holds the index */
    json_t *strings, *indexes;
    size_t time_step;
    size_t output_limits[2]; /* by whether the cell fails */
};

/* Flags, sources, digests and messages repeat, so a cell holds their index in "strings". */
static json_t *pooled(struct page *page, const char *string)
{
    if (!string || !*string)
        return json_null();
    json_t *index = table_get(&page->string_indexes, string);
    if (!index) {
        index = json_integer((json_int_t)json_array_size(page->strings));
        json_array_append_new(page->indexes, index);
        json_array_append_new(page->strings, report_json_text(string));
        table_put(page->arena, &page->string_indexes, string, index);
    }
    return json_incref(index);
}

/* To three digits here, since rounding twice could change the last. */
static json_t *error_to_json(struct arena *arena, enum fpcmp_measure measure, double error)
{
    if (measure == FPCMP_ULP && error < 1e6 && error == floor(error))
        return json_integer((json_int_t)error);
    return report_json_number(strtod(text_format(arena, "%.2e", error), NULL));
}

static json_t *errors_to_json(struct arena *arena, const struct metrics *metrics)
{
    if (!metrics->was_compared)
        return json_null();
    json_t *array = json_pack("[I, I, I]", (json_int_t)metrics->compared,
                              (json_int_t)metrics->differing, (json_int_t)metrics->failing);
    for (enum fpcmp_measure i = 0; i < FPCMP_MEASURES && !metrics->errors_unknown; i++)
        json_array_append_new(array, error_to_json(arena, i, metrics->max_error[i]));
    return array;
}

/* Most are the same but for the test and the variant, so the words are pooled one by one. */
static json_t *command_to_json(struct page *page, struct arena *arena, const char *command)
{
    json_t *array = json_array();
    char *rest = command ? text_copy(arena, command) : NULL;
    for (const char *word; (word = strsep(&rest, " "));)
        json_array_append_new(array, pooled(page, word));
    return array;
}

/* In the order of CELL_FIELDS in page/data.js. */
static json_t *cell_to_json(struct page *page, const struct track *track, const struct result *cell,
                            bool vanished)
{
    struct arena arena = {0};
    size_t limit = page->output_limits[code_is_failure(cell->code)];
    json_t *fields[] = {
        pooled(page, cell->test),
        pooled(page, cell->variant),
        pooled(page, vanished ? "VANISHED" : code_name(cell->code)),
        pooled(page, result_reason_name(cell)),
        pooled(page, text_shorten(&arena, cell->output, limit)),
        pooled(page, words_join(&arena, cell->warnings, "\n")),
        pooled(page, words_command(&arena, cell->flags)),
        pooled(page, words_join(&arena, cell->sources, "\n")),
        pooled(page, cell->sha256.hex),
        pooled(page, cell->same_code_as),
        json_integer(cell->ineffective),
        json_integer(figures_bits_moved(cell)),
        json_integer(history_grade(cell)),
        report_json_number(figures_exec_time(cell)),
        report_json_number(cell->metrics.compile_time),
        errors_to_json(&arena, &cell->metrics),
        command_to_json(page, &arena, cell->rerun),
        command_to_json(page, &arena, cell->explain),
        track->baseline ? trends_of_cell(track, track_cell_index(track, cell), page->time_step)
                        : json_null(),
    };
    json_t *array = json_array();
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        json_array_append_new(array, fields[i]);
    arena_free(&arena);
    return array;
}

/* `compare` looks at every measure. The page keeps to the one that its map and chart show. */
static void keep_errors_that_show(struct run_changes *changes)
{
    size_t kept = 0;
    ARRAY_EACH (change, changes->by_kind[CHANGE_ERROR]) {
        const struct result *old = change->pair.old, *new = change->pair.new;
        bool is_one_measure =
            figures_error(old) == 0 || figures_measure(old) == figures_measure(new);
        if (is_one_measure && history_grade(new) > history_grade(old))
            changes->by_kind[CHANGE_ERROR].items[kept++] = *change;
    }
    changes->by_kind[CHANGE_ERROR].count = kept;
}

/* A cell that only an earlier run of tonight had, or mended, can regress too. */
static void add_regressions(struct arena *arena, struct run_changes *changes,
                            const struct run_changes *tonight)
{
    for (enum change_kind kind = 0; change_is_regression(kind); kind++) {
        struct table listed = {0};
        ARRAY_EACH (change, changes->by_kind[kind])
            table_put(arena, &listed, change->name, change->name);
        ARRAY_EACH (change, tonight->by_kind[kind]) {
            struct change added = *change;
            added.detail = text_format(arena, "%s, since an earlier run tonight", change->detail);
            if (!table_get(&listed, change->name))
                ARRAY_PUSH(arena, changes->by_kind[kind], added);
        }
    }
}

static struct run_changes find_changes(struct arena *arena, const struct track *track)
{
    struct run_changes changes = {0}, tonight = {0};
    struct compare_scope scope = {track->target, track->target, track->suite};
    const struct results_file *latest = &track->latest->run->file;
    if (track->baseline)
        compare_results(arena, &track->baseline->run->file, latest, &scope, &changes);
    if (track->between)
        compare_results(arena, &track->between->run->file, latest, &scope, &tonight);
    keep_errors_that_show(&changes);
    add_regressions(arena, &changes, &tonight);
    return changes;
}

static json_t *changes_to_json(struct page *page, const struct run_changes *changes)
{
    json_t *groups = json_array();
    for (enum change_kind kind = 0; kind < CHANGE_KIND_COUNT; kind++) {
        if (!changes->by_kind[kind].count)
            continue;
        json_t *items = json_array();
        ARRAY_EACH (change, changes->by_kind[kind]) {
            const struct result *cell = change->pair.new ? change->pair.new : change->pair.old;
            /* The page spells an error itself, from the cell's series. */
            json_array_append_new(
                items, json_pack("[o, o, o]", pooled(page, cell->test), pooled(page, cell->variant),
                                 pooled(page, kind == CHANGE_ERROR ? NULL : change->detail)));
        }
        json_array_append_new(groups, json_pack("{s:s, s:b, s:b, s:o}", "title", change_title(kind),
                                                "regression", change_is_regression(kind), "fix",
                                                kind == CHANGE_FIXED, "items", items));
    }
    return groups;
}

static void append_track(struct page *page, struct text *data, const struct track *track)
{
    const struct results *latest = &track->latest->run->file.results;
    struct run_changes changes = find_changes(page->arena, track);
    json_int_t baseline = track->baseline ? track->baseline - track->nights.items : -1;

    text_append(data, "{");
    report_json_append(
        data,
        json_pack("{s:o, s:o, s:o, s:b, s:[I, I], s:I, s:o, s:o, s:o, s:o}", "suite",
                  report_json_text(track->suite), "target", report_json_text(track->target),
                  "notes", report_json_words(latest->notes), "interrupted", latest->interrupted,
                  "shard", (json_int_t)latest->shard, (json_int_t)latest->shards, "baseline",
                  baseline, "nights", trends_of_nights(track), "variants",
                  trends_of_variants(track), "warnings", report_json_words(changes.warnings),
                  "changes", changes_to_json(page, &changes)),
        PAGE_JSON | JSON_EMBED);

    const char *separator = ",\"cells\":[\n";
    ARRAY_EACH (cell, latest->cells) {
        if (track_holds(track, cell)) {
            text_append(data, "%s", separator);
            report_json_append(data, cell_to_json(page, track, cell, false), PAGE_JSON);
            separator = ",\n";
        }
    }
    ARRAY_EACH (change, changes.by_kind[CHANGE_VANISHED]) {
        struct result absent = {.name = change->name,
                                .test = change->pair.old->test,
                                .variant = change->pair.old->variant,
                                .output = "An earlier run held this cell, and the last does not."};
        text_append(data, ",\n");
        report_json_append(data, cell_to_json(page, track, &absent, true), PAGE_JSON);
    }
    text_append(data, "]}");
}

static size_t share_of_output(size_t bytes, size_t cells)
{
    size_t share = bytes / (cells + 1);
    return share < SHORTEST_OUTPUT  ? SHORTEST_OUTPUT
           : share > LONGEST_OUTPUT ? LONGEST_OUTPUT
                                    : share;
}

static void set_limits(struct page *page, const struct history *history)
{
    size_t samples = 0, cells[2] = {0};
    ARRAY_EACH (track, history->tracks) {
        const struct night *last = (*track)->latest;
        for (enum code code = 0; code < CODE_COUNT; code++) {
            cells[code_is_failure(code)] += last->codes[code];
            samples += last->codes[code] * (*track)->nights.count;
        }
    }
    page->time_step = samples / TIME_SAMPLES + 1;
    page->output_limits[false] = share_of_output(OUTPUT_BYTES / 4, cells[false]);
    page->output_limits[true] = share_of_output(OUTPUT_BYTES, cells[true]);
}

static json_t *failure_to_json(const struct run_file *run)
{
    return run ? json_pack("{s:o, s:o, s:o}", "started", trends_start_of(run), "file",
                           report_json_text(run->file.path), "notes",
                           report_json_words(run->file.results.notes))
               : json_null();
}

static const char *make_data(struct arena *arena, const struct history *history)
{
    struct page page = {.arena = arena, .strings = json_array(), .indexes = json_array()};
    set_limits(&page, history);
    json_t *codes = json_array();
    for (enum code code = 0; code < CODE_COUNT; code++)
        json_array_append_new(codes, json_string(code_name(code)));

    struct text data = {.arena = arena};
    text_append(&data, "{\"tracks\":[");
    ARRAY_EACH (track, history->tracks) {
        text_append(&data, "%s", track == history->tracks.items ? "" : ",\n");
        append_track(&page, &data, *track);
    }
    text_append(&data, "],\n");
    report_json_append(&data,
                       json_pack("{s:o, s:s, s:I, s:o, s:o}", "failure",
                                 failure_to_json(history->failure), "version", FPREPRO_VERSION,
                                 "timeStep", (json_int_t)page.time_step, "codes", codes, "strings",
                                 page.strings),
                       PAGE_JSON | JSON_EMBED);
    text_append(&data, "}");
    json_decref(page.indexes);
    return data.bytes;
}

/* In JSON these occur only inside strings, where an escape means the same and ends no element. */
static void append_inert(struct text *html, const char *json)
{
    while (*json) {
        size_t length = strcspn(json, "<>&");
        text_append_bytes(html, json, length);
        json += length;
        if (*json)
            text_append(html, "\\u%04x", *json++);
    }
}

/* In the template a line "{{NAME}}" stands for the file of that name, or for the data. */
static bool fill_template(struct text *html, const char *data, struct error *error)
{
    struct arena *arena = html->arena;
    const char *folder = workspace_data_path(arena, "page");
    struct text template = {.arena = arena};
    if (!file_read(path_join(arena, folder, "page.html"), PART_LIMIT, &template, error))
        return false;

    const char *cursor = text_string(&template);
    for (const char *line; (line = text_next_line(arena, &cursor));) {
        if (text_equal(line, "{{data}}")) {
            append_inert(html, data);
        } else if (text_starts_with(line, "{{") && text_ends_with(line, "}}")) {
            const char *name = text_copy_bytes(arena, line + 2, strlen(line) - 4);
            if (!file_read(path_join(arena, folder, name), PART_LIMIT, html, error))
                return false;
        } else {
            text_append(html, "%s\n", line);
        }
    }
    return true;
}

bool report_write_html(const struct report_request *request, const char *path, struct error *error)
{
    struct arena arena = {0};
    struct history history;
    bool read =
        history_read(&history, request->inputs, error) &&
        (history.tracks.count || error_set(error, "%s: holds no cell", request->inputs.items[0]));
    const char *data = read ? make_data(&arena, &history) : NULL;
    history_close(&history);

    struct text html = {.arena = &arena};
    bool written = data && fill_template(&html, data, error) &&
                   file_write(path, html.bytes, html.length, error);
    arena_free(&arena);
    return written;
}
