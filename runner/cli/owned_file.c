#include "cli/owned_file.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/table.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LARGEST_FILE = 16 << 20
};

static const char *seal(struct arena *arena, const char *name, const char *body)
{
    struct hash hash = hash_begin();
    hash_add_field(&hash, name, body);
    return text_format(arena,
                       "# Written by fprepro, which replaces it unless it is edited: %.16s\n%s",
                       hash_end(&hash).hex, body);
}

static bool is_ours(const char *path, const char *name)
{
    struct arena arena = {0};
    struct text contents = {.arena = &arena};
    struct error ignored;
    struct stat status;
    bool ours = lstat(path, &status) == 0 && S_ISREG(status.st_mode) &&
                file_read(path, LARGEST_FILE, &contents, &ignored);
    const char *line_end = strchr(text_string(&contents), '\n');
    ours = ours && line_end && text_equal(seal(&arena, name, line_end + 1), contents.bytes);
    arena_free(&arena);
    return ours;
}

/* `prefix` is the path of `folder` from the top. Returns whether anything was removed. */
static bool remove_stale(struct arena *arena, const char *folder, const char *prefix,
                         const struct table *current)
{
    bool removed = false;
    struct words entries = file_list(arena, folder);
    ARRAY_EACH (entry, entries) {
        const char *path = path_join(arena, folder, *entry);
        const char *name = text_format(arena, "%s%s", prefix, *entry);
        struct stat status;
        if (**entry == '.' || lstat(path, &status) != 0)
            continue;
        if (!S_ISDIR(status.st_mode)) {
            removed |= text_ends_with(name, ".test") && !table_get(current, name) &&
                       is_ours(path, name) && unlink(path) == 0;
        } else if (remove_stale(arena, path, text_format(arena, "%s/", name), current)) {
            rmdir(path); /* unless something is left */
            removed = true;
        }
    }
    return removed;
}

bool owned_files_replace(struct arena *arena, const char *folder, const struct owned_file *files,
                         size_t count, struct error *error)
{
    struct table current = {0};
    for (const struct owned_file *file = files; file < files + count; file++) {
        const char *path = path_join(arena, folder, file->name);
        struct stat status;
        if (table_get(&current, file->name))
            return error_set(error, "%s: two tests need this file; rename one of them", path);
        if (lstat(path, &status) == 0 && !is_ours(path, file->name))
            return error_set(error,
                             "%s: this file was edited, or is not fprepro's; move it away, or "
                             "choose another folder",
                             path);
        table_put(arena, &current, file->name, file);
    }

    for (const struct owned_file *file = files; file < files + count; file++) {
        const char *path = path_join(arena, folder, file->name);
        const char *contents = seal(arena, file->name, file->body);
        if (!file_make_folder(path_folder(arena, path), error) ||
            !file_write(path, contents, strlen(contents), error))
            return false;
    }
    remove_stale(arena, folder, "", &current);
    return true;
}
