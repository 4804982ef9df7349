#include "suite/load_outputs.h"

#include "base/file.h"
#include "base/table.h"
#include "suite/files.h"

#include <string.h>

static const char *read_name(struct loader *loader, const struct node *node)
{
    const char *written;
    if (!field_text(loader, node, &written))
        return NULL;
    const char *name = files_output_name(loader->arena, written);
    if (!name)
        field_reject(loader, node,
                     "is no file inside the program's own folder; give a relative path that "
                     "stays in it");
    return name;
}

static void read_type(struct loader *loader, const struct node *node, struct output *output)
{
    const struct node *as = node_find(node, "as"), *precision = node_find(node, "precision");
    struct words formats =
        WORDS("text", "csv", "bytes", "npy", "wav", "f16", "bf16", "f32", "f64", "i16", "i32");
    struct words precisions = WORDS("f16", "bf16", "f32", "f64");
    int format = field_choice(loader, as, formats, -1);
    if (format >= 0)
        fpcmp_format_named(formats.items[format], &output->format, &output->type);

    int type = field_choice(loader, precision, precisions, -1);
    enum fpcmp_format unused;
    if (type < 0)
        return;
    if (output->format == FPCMP_UNTYPED || output->format == FPCMP_TEXT ||
        output->format == FPCMP_CSV)
        fpcmp_format_named(precisions.items[type], &unused, &output->type);
    else
        field_reject(loader, precision,
                     "applies only to text and CSV, and this output is `as: %s`; remove it",
                     as->text);
}

static void read_filter(struct loader *loader, const struct node *node, struct words *filter)
{
    if (!node)
        return;
    ARRAY_EACH (word, node->children)
        if (word->kind == NODE_MAP && node_find(word, "file"))
            field_fail(loader, word->line, "YAML reads a bare {file} as a map; write \"{file}\"");
    field_words(loader, node, filter);
    if (!filter->count || !*filter->items[0])
        field_reject(loader, node, "names no command; write, say, [h5dump, \"{file}\"]");
}

static struct output read_output(struct loader *loader, const struct node *node)
{
    struct output output = {0};
    if (node->kind != NODE_MAP) {
        output.name = read_name(loader, node);
    } else if (field_check_keys(loader, node, WORDS("file", "as", "filter", "precision"))) {
        if (!node_find(node, "file"))
            field_fail(loader, node->line,
                       "the output has no `file`; write {file: NAME, as: TYPE}, where NAME may be "
                       "stdout or stderr");
        output.name = read_name(loader, node_find(node, "file"));
        read_type(loader, node, &output);
        read_filter(loader, node_find(node, "filter"), &output.filter);
    }
    return output;
}

static void read_outputs(struct loader *loader, const struct node *node, struct test *test)
{
    struct table seen = {0};
    struct node_span items = node_items(node);
    memset(&test->outputs, 0, sizeof test->outputs);
    if (!items.count)
        field_reject(loader, node, "leaves nothing to compare; name stdout, stderr or a file");
    ARRAY_EACH (item, items) {
        struct output output = read_output(loader, item);
        if (loader->failed)
            return;
        const struct node *earlier = table_get(&seen, output.name);
        if (!earlier)
            ARRAY_PUSH(loader->arena, test->outputs, output);
        else if (earlier->kind == NODE_MAP || item->kind == NODE_MAP)
            field_fail(loader, item->line,
                       "the output `%s` was already given on line %d; keep one entry", output.name,
                       earlier->line);
        table_put(loader->scratch, &seen, output.name, item);
    }
}

/* A filter runs in the program's folder, so a script beside the suite is copied there. */
static void bring_filter(struct loader *loader, const char *command, struct test *test)
{
    const char *name = strchr(command, '/') ? files_inside(loader->arena, command) : NULL;
    if (!name || !file_exists(files_resolve(loader, name)))
        return;
    const struct test before = *test; /* its list may be that of `defaults` */
    memset(&test->data, 0, sizeof test->data);
    ARRAY_EACH (data, before.data)
        if (!text_equal(data->name, name))
            ARRAY_PUSH(loader->arena, test->data, *data);
    *ARRAY_ADD(loader->arena, test->data) = (struct data_file){files_resolve(loader, name), name};
}

void load_outputs(struct loader *loader, const struct node *node, struct test *test)
{
    if (node)
        read_outputs(loader, node, test);
    ARRAY_EACH (output, test->outputs)
        if (output->filter.count)
            bring_filter(loader, output->filter.items[0], test);
}
