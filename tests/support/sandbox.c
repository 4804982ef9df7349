#include "support/sandbox.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    COMMAND_TIMEOUT = 1800,
    LARGEST_TEXT = 256 * 1024 * 1024
};

static void require(bool succeeded, const struct error *error)
{
    if (!succeeded) {
        fprintf(stderr, "sandbox: %s\n", error->message);
        exit(2);
    }
}

struct sandbox *sandbox_open(void)
{
    struct arena arena = {0};
    struct sandbox *sandbox = ARENA_NEW(&arena, struct sandbox);
    struct error error;
    sandbox->folder = file_make_unique_folder(&arena, P_tmpdir "/fprepro-test-", &error);
    require(sandbox->folder, &error);
    sandbox->arena = arena;
    return sandbox;
}

void sandbox_close(struct sandbox *sandbox)
{
    file_remove(sandbox->folder);
    ARRAY_EACH (document, sandbox->documents)
        json_decref(*document);
    struct arena arena = sandbox->arena;
    arena_free(&arena);
}

const char *sandbox_path(struct sandbox *sandbox, const char *name)
{
    return path_join(&sandbox->arena, sandbox->folder, name);
}

void sandbox_write(struct sandbox *sandbox, const char *name, const char *contents)
{
    const char *path = sandbox_path(sandbox, name);
    struct error error;
    require(file_make_folder(path_folder(&sandbox->arena, path), &error) &&
                file_write(path, contents, strlen(contents), &error),
            &error);
}

void sandbox_write_script(struct sandbox *sandbox, const char *name, const char *commands)
{
    sandbox_write(sandbox, name, text_format(&sandbox->arena, "#!/bin/sh\n%s\n", commands));
    chmod(sandbox_path(sandbox, name), 0755);
}

const char *sandbox_read(struct sandbox *sandbox, const char *name)
{
    struct text text = {.arena = &sandbox->arena};
    struct error error;
    require(file_read(sandbox_path(sandbox, name), LARGEST_TEXT, &text, &error), &error);
    return text_string(&text);
}

json_t *sandbox_read_json(struct sandbox *sandbox, const char *name)
{
    json_t *document = json_load_file(sandbox_path(sandbox, name), 0, NULL);
    ARRAY_PUSH(&sandbox->arena, sandbox->documents, document);
    return document;
}

int sandbox_run(struct sandbox *sandbox, const char *format, ...)
{
    struct arena *arena = &sandbox->arena;
    struct text command = {.arena = arena};
    va_list arguments;
    va_start(arguments, format);
    text_append_list(&command, format, arguments);
    va_end(arguments);

    const char *search = text_format(arena, "PATH=%s/bin:%s", BINARY_DIR, getenv("PATH"));
    const char *cache = "XDG_CACHE_HOME=" BINARY_DIR "/cache", *source = "SOURCE_DIR=" SOURCE_DIR;
    struct process process = {
        .command = WORDS("sh", "-c", text_string(&command)),
        .environment = WORDS(search, cache, source, "FP_TOLERANCE", "FP_ABSTOLERANCE"),
        .folder = sandbox->folder,
        .timeout = COMMAND_TIMEOUT,
        .keep_limit = LARGEST_TEXT,
    };
    struct process_result result;
    process_run(arena, NULL, &process, &result);

    sandbox->command = text_string(&command);
    sandbox->output = text_string(&result.output);
    sandbox->seconds = result.seconds;
    sandbox->status = result.ending == PROCESS_EXITED      ? result.status
                      : result.ending == PROCESS_SIGNALLED ? 128 + result.status
                                                           : -1;
    return sandbox->status;
}

bool sandbox_has_program(struct sandbox *sandbox, const char *name)
{
    return path_find_program(&sandbox->arena, name);
}
