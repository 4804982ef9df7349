#include "support/sample_suite.h"

static const char kernel[] = "#include <fpkernel.h>\n"
                             "#ifdef HANG\n"
                             "#include <stdio.h>\n"
                             "#include <unistd.h>\n"
                             "#endif\n"
                             "void fpk_kernel(struct fpk *k)\n"
                             "{\n"
                             "    const double *x = fpk_input_f64(k, 1, 1.0, 2.0);\n"
                             "    double *y = fpk_output_f64(k, \"y\", 1);\n"
                             "    y[0] = x[0] / 3;\n"
                             "#if defined DRIFT && defined __OPTIMIZE__\n"
                             "    y[0] += 1e-8;\n"
                             "#endif\n"
                             "#ifdef HANG\n"
                             "    fclose(fopen(SIGN, \"w\"));\n"
                             "    pause();\n"
                             "#endif\n"
                             "}\n";

void sample_suite_write(struct sandbox *sandbox, const char *tests)
{
    struct arena *arena = &sandbox->arena;
    sandbox_write(sandbox, "sample.c",
                  text_format(arena, "#define SIGN \"%s/hanging\"\n%s", sandbox->folder, kernel));
    sandbox_write(sandbox, "fprepro.yaml",
                  text_format(arena,
                              "suite: demo\n"
                              "defaults: {reference: none, variants: [strict, O1]}\n"
                              "tests:\n%s",
                              tests));
}
