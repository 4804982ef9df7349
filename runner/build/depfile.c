#include "build/depfile.h"

#include <string.h>

struct words depfile_parse(struct arena *arena, const char *rule)
{
    struct words paths = {0};
    struct text path = {.arena = arena};
    const char *colon = strchr(rule, ':');
    for (const char *at = colon ? colon + 1 : "";; at++) {
        bool continues = text_starts_with(at, "\\\n");
        if (!continues && *at && !strchr(" \t\n", *at)) {
            at += (at[0] == '\\' && at[1] && strchr(" \t#", at[1])) || text_starts_with(at, "$$");
            text_append_bytes(&path, at, 1);
            continue;
        }
        if (path.length)
            words_add(arena, &paths, path.bytes);
        path = (struct text){.arena = arena};
        if (!*at || *at == '\n')
            return paths;
        at += continues;
    }
}
