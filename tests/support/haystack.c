#include "support/haystack.h"

/* The others are exact, but fast-math still changes their code, so no diff can find the needle. */
static void append_function(struct text *text, int file, int function, bool is_sensitive)
{
    text_append(text, "static double step_%d_%d(double x)\n{\n    return ", file, function);
    if (is_sensitive)
        text_append(text, "x + ((x * 0.001 + large) - large);\n}\n");
    else
        text_append(text, "(x * 2 + %d.0 * zero) / 2 + 0.0;\n}\n", file + function + 3);
}

struct haystack haystack_write(struct sandbox *sandbox, int files, int functions_per_file)
{
    struct arena *arena = &sandbox->arena;
    int guilty_file = files * 2 / 3, guilty_function = functions_per_file / 3;
    const char *folder = text_format(arena, "haystack-%d-%d", files, functions_per_file);
    for (int file = 0; file < files; file++) {
        struct text text = {.arena = arena};
        text_append(&text, "#include <stdio.h>\nstatic volatile double given = 1e9, zero = 0;\n"
                           "static double large;\n");
        for (int function = 0; function < functions_per_file; function++)
            append_function(&text, file, function,
                            file == guilty_file && function == guilty_function);
        text_append(&text, "double part_%d(double x);\ndouble part_%d(double x)\n{\n", file + 1,
                    file);
        text_append(&text, "    large = given;\n");
        for (int function = 0; function < functions_per_file; function++)
            text_append(&text, "    x = step_%d_%d(x);\n", file, function);
        if (file + 1 < files)
            text_append(&text, "    x = part_%d(x);\n", file + 1);
        text_append(&text, "    return x;\n}\n");
        if (file == 0)
            text_append(&text, "int main(void) { printf(\"%%.17g\\n\", part_0(zero + 0.5)); }\n");
        sandbox_write(sandbox, text_format(arena, "%s/part-%d.c", folder, file), text.bytes);
    }
    sandbox_write(sandbox, text_format(arena, "%s/fprepro.yaml", folder),
                  "suite: haystack\ntests:\n  - {name: all, program: '*.c', reference: none}\n");
    return (struct haystack){folder, text_format(arena, "part-%d.c", guilty_file),
                             text_format(arena, "step_%d_%d", guilty_file, guilty_function)};
}
