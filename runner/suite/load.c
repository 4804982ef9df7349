/* The top level of a suite file, and the order in which files and sections are read. */
#include "base/file.h"
#include "base/path.h"
#include "base/workspace.h"
#include "suite/files.h"
#include "suite/sections.h"
#include "suite/typing.h"

#include <limits.h>
#include <string.h>

enum {
    SUITE_FORMAT = 1
};

struct source {
    struct loader loader;
    const struct node *root;
};

struct node_span section_entries(struct loader *loader, const struct node *root, const char *key)
{
    struct node_span entries = field_entries(loader, node_find(root, key));
    if (entries.count > SECTION_ENTRY_LIMIT)
        field_fail(loader, entries.items[SECTION_ENTRY_LIMIT].key_line,
                   "more than the limit of %d %s; split the suite", SECTION_ENTRY_LIMIT, key);
    ARRAY_EACH (entry, entries) {
        const char *name = entry->key, *lookalike = typing_check_plain(name);
        if (lookalike || strpbrk(name, "/,") || !name[strspn(name, ".")])
            field_fail(loader, entry->key_line, "`%s` cannot be a name under `%s`; %s",
                       typing_excerpt(loader->scratch, name), key,
                       lookalike ? lookalike : "choose a word with no slash or comma");
    }
    return loader->failed ? (struct node_span){0} : entries;
}

static void read_header(struct loader *loader, const struct node *root)
{
    struct words keys = WORDS("suite", "format", "references", "defaults", "variants", "families",
                              "targets", "tests");
    if (root->kind != NODE_MAP)
        field_reject(loader, root, "must be a map, with the list of tests under `tests:`");

    long format = SUITE_FORMAT;
    const struct node *version = node_find(root, "format");
    if (field_integer(loader, version, 1, INT_MAX, &format) && format > SUITE_FORMAT)
        field_reject(loader, version, "is newer than format %d, which this fprepro reads; upgrade",
                     SUITE_FORMAT);

    struct node_span entries = field_entries(loader, root);
    ARRAY_EACH (entry, entries)
        if (!words_contain(keys, entry->key) && !text_starts_with(entry->key, "x-") &&
            entry->key[0] != '.')
            field_fail_unknown(loader, entry->key_line, "key", entry->key, keys);
    if (loader->built_in)
        return;

    struct suite *suite = loader->suite;
    const char *references = "reference";
    suite->path = loader->path;
    suite->name = *path_name(loader->folder) ? path_name(loader->folder) : "suite";
    field_text(loader, node_find(root, "suite"), &suite->name);
    field_text(loader, node_find(root, "references"), &references);
    suite->references = files_resolve(loader, references);
    if (node_find(root, "references") && file_exists(suite->references) &&
        !file_is_folder(suite->references))
        field_reject(loader, node_find(root, "references"), "is a file; name a folder");
}

static bool load(struct loader shared, const char *path)
{
    static void (*const sections[])(struct loader *, const struct node *) = {
        read_header, section_read_variants, section_read_families, section_read_targets,
        section_read_tests};

    const char *builtin = workspace_data_path(shared.scratch, "builtin");
    struct words names = file_list(shared.scratch, builtin), paths = {0};
    ARRAY_EACH (name, names)
        if (text_ends_with(*name, ".yaml") && **name != '.')
            words_add(shared.scratch, &paths, path_join(shared.scratch, builtin, *name));
    size_t built_in = paths.count;
    if (path)
        words_add(shared.scratch, &paths, path);

    struct source *sources = ARENA_NEW_ARRAY(shared.scratch, struct source, paths.count);
    for (size_t i = 0; i < paths.count; i++) {
        struct loader *loader = &sources[i].loader;
        sources[i].root = document_read(shared.scratch, paths.items[i], shared.error);
        if (!sources[i].root)
            return false;
        *loader = shared;
        loader->name = paths.items[i];
        loader->path = path_absolute(shared.arena, paths.items[i]);
        loader->folder = path_folder(shared.arena, loader->path);
        loader->built_in = i < built_in;
    }

    for (size_t section = 0; section < COUNT_OF(sections); section++) {
        for (size_t i = 0; i < paths.count; i++) {
            sections[section](&sources[i].loader, sources[i].root);
            if (sources[i].loader.failed)
                return false;
        }
        const struct variant *first = shared.suite->variants.items;
        if (sections[section] == section_read_variants &&
            !(first && first->name && text_equal(first->name, "strict") && built_in))
            return error_set(shared.error,
                             "%s: the built-in tables are missing; install fprepro again", builtin);
    }
    return true;
}

bool section_load_all(struct arena *arena, const char *path, struct suite *suite,
                      struct error *error)
{
    struct arena scratch = {0};
    *suite = (struct suite){0};
    bool loaded = load(
        (struct loader){.arena = arena, .scratch = &scratch, .suite = suite, .error = error}, path);
    arena_free(&scratch);
    return loaded;
}

bool suite_load(struct arena *arena, const char *path, struct suite *suite, struct error *error)
{
    return section_load_all(arena, path, suite, error);
}
