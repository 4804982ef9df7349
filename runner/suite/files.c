#include "suite/files.h"

#include "base/file.h"
#include "base/path.h"
#include "base/table.h"

#include <glob.h>
#include <string.h>

const char files_known_kinds[] = "C (.c), C++ (.cpp, .cc, .cxx), Fortran (.f90, .f), CUDA (.cu), "
                                 "assembly (.s, .S) or prebuilt (.o, .a, .so)";

enum file_role files_role(const char *path)
{
    const char *extension = path_extension(path);
    if (language_of(path) != LANGUAGE_COUNT)
        return FILE_SOURCE;
    if (words_contain(WORDS(".h", ".H", ".hh", ".hpp", ".hxx", ".h++", ".cuh", ".inc", ".inl",
                            ".ipp", ".tcc", ".fi"),
                      extension))
        return FILE_HEADER;
    const char *version = strstr(path_name(path), ".so.");
    if (words_contain(WORDS(".o", ".a", ".so"), extension) ||
        (version && !version[4 + strspn(version + 4, "0123456789.")]))
        return FILE_PREBUILT;
    return FILE_UNKNOWN;
}

bool files_add_to_test(struct arena *arena, struct test *test, const char *path)
{
    enum file_role role = files_role(path);
    if (role == FILE_SOURCE || role == FILE_PREBUILT)
        words_add(arena, role == FILE_SOURCE ? &test->sources : &test->ldflags, path);
    return role != FILE_UNKNOWN;
}

const char *files_inside(struct arena *arena, const char *path)
{
    if (path[0] == '/')
        return NULL;
    struct words parts = {0};
    for (const char *at = path; *at; at += strspn(at, "/")) {
        const char *part = text_copy_bytes(arena, at, strcspn(at, "/"));
        at += strlen(part);
        if (text_equal(part, "..")) {
            if (!parts.count)
                return NULL;
            parts.count--;
        } else if (!text_equal(part, ".")) {
            words_add(arena, &parts, part);
        }
    }
    return parts.count ? words_join(arena, parts, "/") : NULL;
}

const char *files_output_name(struct arena *arena, const char *written)
{
    const char *name = files_inside(arena, written);
    bool looks_like_stream = words_contain(WORDS("stdout", "stderr"), name);
    return looks_like_stream && !text_equal(name, written) ? text_format(arena, "./%s", name)
                                                           : name;
}

const char *files_resolve(struct loader *loader, const char *name)
{
    /* Most names need no tidying, which costs a system call for each folder on the way. */
    const char *path = path_join(loader->scratch, loader->folder, name);
    bool tidy = !strstr(path, "/.") && !strstr(path, "//") && !text_ends_with(path, "/");
    if (!tidy && file_exists(path_folder(loader->scratch, path)))
        path = path_absolute(loader->scratch, path);
    return text_copy(loader->arena, path);
}

static const char *escape_glob(struct arena *arena, const char *path)
{
    struct text escaped = {.arena = arena};
    for (; *path; path++)
        text_append(&escaped, "%s%c", strchr("*?[]\\", *path) ? "\\" : "", *path);
    return text_string(&escaped);
}

static struct words match_glob(struct arena *arena, const char *pattern)
{
    struct words paths = {0};
    glob_t matches = {0};
    if (glob(pattern, 0, NULL, &matches) == 0)
        for (size_t i = 0; i < matches.gl_pathc; i++)
            words_add(arena, &paths, text_copy(arena, matches.gl_pathv[i]));
    globfree(&matches);
    return paths;
}

static void fail_missing(struct loader *loader, const struct node *node)
{
    struct arena *scratch = loader->scratch;
    const char *path = path_join(scratch, loader->folder, node->text);
    const char *nearest =
        words_nearest(file_list(scratch, path_folder(scratch, path)), path_name(path));
    const char *advice = "paths start at the suite file's folder";
    if (strchr(node->text, '\\'))
        advice = "write / between folders, not \\";
    else if (nearest && !text_equal(nearest, path_name(path)))
        advice = text_format(scratch, "did you mean `%s`?", nearest);
    else if (strpbrk(node->text, " ,"))
        advice = "write several files as a list, [a, b]";
    field_reject(loader, node, "%s: there is no %s; %s",
                 strpbrk(node->text, "*?[") ? "matches no file" : "does not exist", path, advice);
}

/* The names that an item stands for, relative where the item is. A file's own name beats a glob. */
static struct words expand(struct loader *loader, const struct node *item)
{
    struct arena *scratch = loader->scratch;
    struct words names = {0};
    const char *name;
    if (!field_text(loader, item, &name))
        return names;
    if (file_exists(path_join(scratch, loader->folder, name))) {
        words_add(scratch, &names, name);
    } else if (strpbrk(name, "*?[")) {
        names = match_glob(scratch, path_join(scratch, escape_glob(scratch, loader->folder), name));
        size_t prefix = name[0] == '/' ? 0 : strlen(path_join(scratch, loader->folder, ""));
        ARRAY_EACH (match, names)
            *match += prefix;
    }
    if (!names.count)
        fail_missing(loader, item);
    return names;
}

static bool check_not_folder(struct loader *loader, const struct node *node, const char *path)
{
    return !file_is_folder(path) ||
           field_reject(loader, node, "names the folder %s; name the files in it", path);
}

void files_read_one(struct loader *loader, const struct node *node, const char **path)
{
    if (!field_text(loader, node, path))
        return;
    *path = files_resolve(loader, *path);
    if (!file_exists(*path))
        fail_missing(loader, node);
    check_not_folder(loader, node, *path);
}

/* The paths that an item stands for, but for those already seen. */
static struct words expand_new(struct loader *loader, const struct node *item, struct table *seen)
{
    struct words names = expand(loader, item), paths = {0};
    ARRAY_EACH (name, names) {
        const char *path = files_resolve(loader, *name);
        if (!table_get(seen, path) && check_not_folder(loader, item, path))
            words_add(loader->scratch, &paths, path);
        table_put(loader->scratch, seen, path, path);
    }
    return paths;
}

void files_read_many(struct loader *loader, const struct node *node, struct words *paths)
{
    struct table seen = {0};
    struct node_span items = field_items(loader, node);
    if (node)
        *paths = (struct words){0};
    ARRAY_EACH (item, items)
        words_extend(loader->arena, paths, expand_new(loader, item, &seen));
}

static bool check_pair(struct loader *loader, const struct node *map, const char *first,
                       const char *second)
{
    return field_check_keys(loader, map, WORDS(first, second)) &&
           ((node_find(map, first) && node_find(map, second)) ||
            field_reject(loader, map, "needs both `%s` and `%s`", first, second));
}

static void add_sources(struct loader *loader, const struct node *item, struct table *seen,
                        struct test *test)
{
    struct words paths = expand_new(loader, item, seen);
    ARRAY_EACH (path, paths)
        if (!files_add_to_test(loader->arena, test, *path))
            field_reject(loader, item,
                         "names %s, which is no source; a test's files are %s. List what a "
                         "program reads under `data`",
                         path_name(*path), files_known_kinds);
}

static void add_file_flags(struct arena *arena, struct test *test, const char *source,
                           struct words cflags)
{
    ARRAY_EACH (own, test->file_flags)
        if (text_equal(own->source, source)) {
            words_extend(arena, &own->cflags, cflags);
            return;
        }
    *ARRAY_ADD(arena, test->file_flags) = (struct file_flags){source, words_copy(arena, cflags)};
}

/* {files: ..., cflags: ...}. A file that another item names too still gets the flags. */
static void add_flagged_sources(struct loader *loader, const struct node *map, struct table *seen,
                                struct test *test)
{
    struct words paths = {0}, cflags = {0};
    if (!check_pair(loader, map, "files", "cflags"))
        return;
    struct node_span items = field_items(loader, node_find(map, "files"));
    ARRAY_EACH (item, items)
        add_sources(loader, item, seen, test);
    files_read_many(loader, node_find(map, "files"), &paths);
    field_flags(loader, node_find(map, "cflags"), &cflags);

    bool compiles = false;
    ARRAY_EACH (path, paths)
        if (files_role(*path) == FILE_SOURCE) {
            add_file_flags(loader->arena, test, *path, cflags);
            compiles = true;
        }
    if (!compiles)
        field_reject(loader, node_find(map, "files"),
                     "names no source file to get the flags; add one");
}

void files_read_sources(struct loader *loader, const struct node *node, struct test *test)
{
    struct table seen = {0};
    struct node_span items = node_items(node);
    ARRAY_EACH (item, items)
        if (item->kind == NODE_MAP)
            add_flagged_sources(loader, item, &seen, test);
        else
            add_sources(loader, item, &seen, test);
    if (!test->sources.count)
        field_reject(loader, node, "names no source file to compile; add one");
}

static void place_data(struct loader *loader, const struct node *item, struct data_file file,
                       struct table *placed, struct test *test)
{
    const char *other = table_get(placed, file.name);
    if (!other)
        ARRAY_PUSH(loader->arena, test->data, file);
    else if (!text_equal(other, file.path))
        field_reject(loader, item, "and %s would both be copied to `%s`; rename one", other,
                     file.name);
    table_put(loader->scratch, placed, file.name, file.path);
}

static void add_data(struct loader *loader, const struct node *item, struct table *placed,
                     struct test *test)
{
    struct words names = expand(loader, item);
    ARRAY_EACH (name, names) {
        const char *inside = files_inside(loader->scratch, *name);
        struct data_file file = {.path = files_resolve(loader, *name)};
        file.name = inside ? text_copy(loader->arena, inside) : path_name(file.path);
        if (!*file.name || text_equal(file.path, loader->folder))
            field_reject(loader, item, "is a whole folder with no name; list what is in it");
        else
            place_data(loader, item, file, placed, test);
    }
}

/* {from: PATH, to: NAME} */
static void add_renamed_data(struct loader *loader, const struct node *map, struct table *placed,
                             struct test *test)
{
    const struct node *from = node_find(map, "from"), *to = node_find(map, "to");
    struct data_file file = {0};
    if (!check_pair(loader, map, "from", "to") || !field_text(loader, from, &file.path) ||
        !field_text(loader, to, &file.name))
        return;
    file = (struct data_file){files_resolve(loader, file.path),
                              files_inside(loader->arena, file.name)};
    if (!file_exists(file.path))
        fail_missing(loader, from);
    else if (!file.name)
        field_reject(
            loader, to,
            "is no place inside the program's own folder; give a relative path that stays in it");
    else
        place_data(loader, from, file, placed, test);
}

void files_read_data(struct loader *loader, const struct node *node, struct test *test)
{
    struct table placed = {0};
    struct node_span items = node_items(node);
    if (node)
        memset(&test->data, 0, sizeof test->data);
    ARRAY_EACH (item, items)
        if (item->kind == NODE_MAP)
            add_renamed_data(loader, item, &placed, test);
        else
            add_data(loader, item, &placed, test);
}

void files_read_reference_output(struct loader *loader, const struct node *node, struct test *test)
{
    struct arena *scratch = loader->scratch;
    if (!field_text(loader, node, &test->reference_output))
        return;
    const char *path = test->reference_output = files_resolve(loader, test->reference_output);
    if (!file_exists(path) &&
        !match_glob(scratch, text_format(scratch, "%s.*", escape_glob(scratch, path))).count)
        fail_missing(loader, node);
    check_not_folder(loader, node, path);

    const char *ending = strstr(path_name(path), ".reference_output");
    const char *input = text_format(loader->arena, "%.*s.reference_input",
                                    (int)((ending ? ending : path_extension(path)) - path), path);
    if (!test->stdin_path && file_exists(input))
        test->stdin_path = input;
}
