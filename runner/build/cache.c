#include "build/cache.h"

#include "base/file.h"
#include "base/path.h"
#include "base/table.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

enum {
    LARGEST_ENTRY = 16 * 1024 * 1024,
    DISK_BLOCK = 4096
};

struct cache {
    struct workspace *workspace;
    const char *folder;
    const struct cache *elder; /* see cache_inherit() */
    struct table digests, kinds, sought_lists, memos;
    struct timespec opened;
};

struct cache *cache_open(struct workspace *workspace, struct error *error)
{
    struct cache *cache = ARENA_NEW(workspace->arena, struct cache);
    cache->workspace = workspace;
    cache->folder = workspace_own_path(workspace, "cache");
    clock_gettime(CLOCK_REALTIME, &cache->opened);
    return file_make_folder(cache->folder, error) ? cache : NULL;
}

void cache_inherit(struct cache *cache, const struct cache *elder)
{
    cache->elder = elder;
}

const struct digest *cache_file_digest(struct cache *cache, const char *path)
{
    struct digest *digest = table_get(&cache->digests, path);
    if (!digest && cache->elder)
        digest = table_get(&cache->elder->digests, path);
    if (!digest) {
        digest = ARENA_NEW(cache->workspace->arena, struct digest);
        *digest = hash_file_quickly(path);
        table_put(cache->workspace->arena, &cache->digests, path, digest);
    }
    return digest;
}

bool cache_is_folder(struct cache *cache, const char *path)
{
    const char *kind = table_get(&cache->kinds, path);
    if (!kind) {
        kind = file_is_folder(path) ? "folder" : "";
        table_put(cache->workspace->arena, &cache->kinds, path, kind);
    }
    return *kind;
}

struct memo *cache_enter_memo(struct cache *cache, const char *name)
{
    struct memo *memo = table_get(&cache->memos, name);
    if (!memo) {
        memo = ARENA_NEW(cache->workspace->arena, struct memo);
        const struct memo *known = cache->elder ? table_get(&cache->elder->memos, name) : NULL;
        memo->value = known ? known->value : NULL;
        table_put(cache->workspace->arena, &cache->memos, name, memo);
    }
    gate_enter(cache->workspace->scheduler, &memo->gate);
    return memo;
}

void *cache_leave_memo(struct cache *cache, struct memo *memo)
{
    gate_leave(cache->workspace->scheduler, &memo->gate);
    return memo->value;
}

/* Copies them, once each, without the cache's own files: such a file's name holds its digest, and
 * the key holds the name. */
static struct words keep_inputs(const struct cache *cache, struct arena *arena, struct words inputs)
{
    struct words kept = {0};
    struct arena scratch = {0};
    struct table seen = {0};
    ARRAY_EACH (input, inputs)
        if (!text_starts_with(*input, cache->folder) && !table_get(&seen, *input)) {
            table_put(&scratch, &seen, *input, *input);
            words_add(arena, &kept, text_copy(arena, *input));
        }
    arena_free(&scratch);
    return kept;
}

/* An input that changed during this run may have been hashed in one state and read in another. */
static bool inputs_are_settled(struct cache *cache, struct words inputs)
{
    ARRAY_EACH (input, inputs) {
        struct stat status;
        if (stat(*input, &status) != 0)
            return false;
        struct timespec changed = status.st_ctim, opened = cache->opened;
        if (changed.tv_sec > opened.tv_sec ||
            (changed.tv_sec == opened.tv_sec && changed.tv_nsec >= opened.tv_nsec))
            return false;
    }
    return true;
}

static void mark_used(const char *path)
{
    utimensat(AT_FDCWD, path, NULL, 0);
}

/* An entry is its checksum, then the inputs' digest, the name of the list of sought paths, the
 * seconds, the number of files, their names and the inputs. Each field ends in a NUL. */
enum {
    FIELD_INPUTS_DIGEST,
    FIELD_SOUGHT,
    FIELD_SECONDS,
    FIELD_FILE_COUNT,
    FIELD_FILES
};

static const char *entry_path(struct cache *cache, struct arena *arena, const struct digest *key)
{
    return text_format(arena, "%s/%s.entry", cache->folder, key->hex);
}

static bool read_entry(struct arena *arena, const char *path, struct words *fields)
{
    struct text text = {.arena = arena};
    struct error ignored;
    const size_t start = sizeof(struct digest);
    if (!file_read(path, LARGEST_ENTRY, &text, &ignored) || text.length < start ||
        memcmp(text.bytes, hash_bytes(text.bytes + start, text.length - start).hex, start) != 0)
        return false;
    for (size_t at = start; at < text.length; at += strlen(text.bytes + at) + 1)
        words_add(arena, fields, text.bytes + at);
    return true;
}

static bool write_entry(struct arena *arena, const char *path, struct words fields,
                        struct error *error)
{
    struct text text = {.arena = arena};
    const size_t start = sizeof(struct digest);
    text_append_bytes(&text, &(struct digest){""}, start);
    ARRAY_EACH (field, fields)
        text_append_bytes(&text, *field, strlen(*field) + 1);
    memcpy(text.bytes, hash_bytes(text.bytes + start, text.length - start).hex, start);
    return file_write(path, text.bytes, text.length, error);
}

/* Of what is at a list's paths now; "" if the list is lost. Many builds share one list. */
static const struct digest *digest_sought(struct cache *cache, const char *list)
{
    struct digest *digest = table_get(&cache->sought_lists, list);
    if (digest)
        return digest;
    static const struct digest lost = {""};
    struct arena scratch = {0};
    struct words paths = {0};
    const char *file = path_join(&scratch, cache->folder, list);
    if (read_entry(&scratch, file, &paths)) {
        mark_used(file);
        struct hash hash = hash_begin();
        ARRAY_EACH (path, paths) {
            const char *state =
                cache_is_folder(cache, *path) ? "folder" : cache_file_digest(cache, *path)->hex;
            if (*state)
                hash_add_field(&hash, *path, state);
        }
        digest = ARENA_NEW(cache->workspace->arena, struct digest);
        *digest = hash_end(&hash);
        table_put(cache->workspace->arena, &cache->sought_lists, list, digest);
    }
    arena_free(&scratch);
    return digest ? digest : &lost;
}

static struct digest digest_inputs(struct cache *cache, const struct digest *key,
                                   struct words inputs, const char *sought_list)
{
    struct hash hash = hash_begin();
    hash_add_field(&hash, "key", key->hex);
    hash_add_field(&hash, "sought", digest_sought(cache, sought_list)->hex);
    ARRAY_EACH (input, inputs)
        hash_add_field(&hash, *input, cache_file_digest(cache, *input)->hex);
    return hash_end(&hash);
}

static bool fetch_files(struct cache *cache, struct arena *arena, struct words names,
                        struct product *product)
{
    ARRAY_EACH (name, names) {
        struct artifact file = {.path = path_join(arena, cache->folder, *name),
                                .seconds = product->seconds};
        file.digest = hash_file(file.path);
        if (!file.digest.hex[0] || !text_starts_with(*name, file.digest.hex))
            return false;
        mark_used(file.path);
        ARRAY_PUSH(arena, product->files, file);
    }
    return true;
}

bool cache_fetch(struct cache *cache, struct arena *arena, const struct digest *key,
                 struct product *product)
{
    struct arena scratch = {0};
    const char *path = entry_path(cache, &scratch, key);
    struct words fields = {0};
    struct product found = {0};

    bool hit = read_entry(&scratch, path, &fields) && fields.count > FIELD_FILES;
    size_t count = hit ? strtoul(fields.items[FIELD_FILE_COUNT], NULL, 10) : 0;
    hit = hit && count <= fields.count - FIELD_FILES;
    if (hit) {
        struct words names = {fields.items + FIELD_FILES, count, 0};
        struct words inputs = {names.items + count, fields.count - FIELD_FILES - count, 0};
        found.seconds = strtod(fields.items[FIELD_SECONDS], NULL);
        hit = text_equal(digest_inputs(cache, key, inputs, fields.items[FIELD_SOUGHT]).hex,
                         fields.items[FIELD_INPUTS_DIGEST]) &&
              fetch_files(cache, arena, names, &found);
        found.inputs = inputs;
    }
    if (hit) {
        mark_used(path);
        *product = found;
        product->inputs = (struct words){0};
        ARRAY_EACH (input, found.inputs)
            words_add(arena, &product->inputs, text_copy(arena, *input));
    }
    arena_free(&scratch);
    return hit;
}

bool cache_store_file(struct cache *cache, struct arena *arena, struct artifact *file)
{
    file->digest = hash_file(file->path);
    const char *stored =
        text_format(arena, "%s/%s-%s", cache->folder, file->digest.hex, path_name(file->path));
    if (!file->digest.hex[0] || rename(file->path, stored) != 0) {
        struct error error;
        error_set_errno(&error, "%s: cannot write", stored);
        return workspace_fail(cache->workspace, &error);
    }
    file->path = stored;
    return true;
}

static bool store_entry(struct cache *cache, struct arena *arena, const struct digest *key,
                        const struct product *product, struct error *error)
{
    struct words sought = keep_inputs(cache, arena, product->sought), found = {0}, fields = {0};
    ARRAY_EACH (path, sought)
        if (cache_file_digest(cache, *path)->hex[0])
            words_add(arena, &found, *path);
    if (!inputs_are_settled(cache, product->inputs) || !inputs_are_settled(cache, found))
        return true;

    struct hash hash = hash_begin();
    hash_add_words(&hash, "sought", sought);
    const char *list = text_format(arena, "%s.sought", hash_end(&hash).hex);
    if (!digest_sought(cache, list)->hex[0] &&
        !write_entry(arena, path_join(arena, cache->folder, list), sought, error))
        return false;
    if (!digest_sought(cache, list)->hex[0])
        return true;

    struct digest digest = digest_inputs(cache, key, product->inputs, list);
    words_extend(arena, &fields,
                 WORDS(digest.hex, list, text_format(arena, "%.6f", product->seconds),
                       text_format(arena, "%zu", product->files.count)));
    ARRAY_EACH (file, product->files)
        words_add(arena, &fields, path_name(file->path));
    words_extend(arena, &fields, product->inputs);
    return write_entry(arena, entry_path(cache, arena, key), fields, error);
}

bool cache_store(struct cache *cache, struct arena *arena, const struct digest *key,
                 struct product *product)
{
    product->inputs = keep_inputs(cache, arena, product->inputs);
    ARRAY_EACH (file, product->files) {
        file->seconds = product->seconds;
        if (!cache_store_file(cache, arena, file))
            return false;
    }

    struct arena scratch = {0};
    struct error error;
    bool stored = product->inputs_unknown || store_entry(cache, &scratch, key, product, &error);
    arena_free(&scratch);
    return stored || workspace_fail(cache->workspace, &error);
}

struct stored_file {
    const char *path;
    double used;
    uint64_t size;
};

static int newest_first(const void *left, const void *right)
{
    double left_used = ((const struct stored_file *)left)->used;
    double right_used = ((const struct stored_file *)right)->used;
    return (left_used < right_used) - (left_used > right_used);
}

void cache_trim(struct cache *cache, uint64_t limit)
{
    if (!workspace_take_sole_use(cache->workspace))
        return;
    struct arena arena = {0};
    ARRAY(struct stored_file) files = {0};
    struct words names = file_list(&arena, cache->folder);
    ARRAY_EACH (name, names) {
        struct stored_file file = {.path = path_join(&arena, cache->folder, *name)};
        struct stat status;
        if (stat(file.path, &status) != 0)
            continue;
        file.used = (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec * 1e-9;
        file.size = ((uint64_t)status.st_size + DISK_BLOCK - 1) / DISK_BLOCK * DISK_BLOCK;
        ARRAY_PUSH(&arena, files, file);
    }

    if (files.count)
        qsort(files.items, files.count, sizeof *files.items, newest_first);
    uint64_t total = 0;
    ARRAY_EACH (file, files)
        if ((total += file->size) > limit)
            file_remove(file->path);
    arena_free(&arena);
}
