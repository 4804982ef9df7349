/* What the tests of boards share. */
#ifndef BOARDS_BOARDS_H
#define BOARDS_BOARDS_H

#include "harness/planted.h"

#define M4_FLAGS "-mthumb -mcpu=cortex-m4 -mfloat-abi=hard -mfpu=fpv4-sp-d16 --specs=picolibc.specs"

/* A target named `board`, with its own files from mps2/, that answers on ./port. */
#define SERIAL_TARGET(cflags)                                                                      \
    "targets:\n"                                                                                   \
    "  board:\n"                                                                                   \
    "    cc: arm-none-eabi-gcc\n"                                                                  \
    "    cflags: " M4_FLAGS " " cflags "\n"                                                        \
    "    board: {flash: 256K, ram: 32K, linker_script: mps2/link.ld,\n"                            \
    "            startup: mps2/startup.c, send_byte: mps2/uart.c}\n"                               \
    "    device: {serial: port, flash: './flash {exe}'}\n"

static inline void boards_need_arm(struct sandbox *sandbox)
{
    expect_program_or_skip(sandbox, "arm-none-eabi-gcc");
    expect_program_or_skip(sandbox, "qemu-system-arm");
    expect_run(sandbox, 0, "ln -s \"$SOURCE_DIR/tests/boards/mps2\" mps2");
}

/*
 * Blesses a kernel with every type and a NaN on the host, and runs it on the target. A second
 * kernel asks the processor itself what it is, and gives 1 only if `condition` holds there.
 */
static inline void boards_prove(struct sandbox *sandbox, const char *options, const char *condition)
{
    sandbox_write(sandbox, "fprepro.yaml",
                  "suite: s\n"
                  "defaults: {variants: [strict, ofast], tolerance: {norm: 1e-6}}\n"
                  "tests:\n"
                  "- {name: mixed, kernel: mixed.c}\n"
                  "- {name: where, kernel: where.c}\n");
    sandbox_write(sandbox, "mixed.c",
                  "#include <fpkernel.h>\n"
                  "void fpk_kernel(struct fpk *k) {\n"
                  "  const double *x = fpk_input_f64(k, 33, -0.7, 3.1);\n"
                  "  const float *f = fpk_input_f32(k, 33, 1e-3f, 9);\n"
                  "  double *y = fpk_output_f64(k, \"y\", 34);\n"
                  "  float *g = fpk_output_f32(k, \"g\", 33);\n"
                  "  int32_t *m = fpk_output_i32(k, \"m\", 33);\n"
                  "  for (int i = 0; i < 33; i++)\n"
                  "    y[i] = x[i] / 7 * f[i], g[i] = f[i] * f[i] + 1, m[i] = -i * 99991;\n"
                  "  volatile double zero = 0;\n"
                  "  y[33] = zero / zero;\n"
                  "}\n");
    const char *where = "#include <fpkernel.h>\n"
                        "void fpk_kernel(struct fpk *k) {\n"
                        "  volatile union { uint32_t word; char first; } order = {1};\n"
                        "  int little = order.first, wide = sizeof(void *) == 8;\n"
                        "  *fpk_output_i32(k, \"here\", 1) = %s;\n"
                        "}\n";
    sandbox_write(sandbox, "where.c", text_format(&sandbox->arena, where, "1"));
    expect_run(sandbox, 0, "rm -rf reference && fprepro bless --size tiny");
    sandbox_write(sandbox, "where.c", text_format(&sandbox->arena, where, condition));
    json_t *results =
        planted_run(sandbox, 0, text_format(&sandbox->arena, "--size tiny %s", options));
    assert_int_equal(expect_count_code(results, "PASS"), 4);
}

/* A condition for boards_prove(): an instruction that only one architecture can build and run. */
#define RUNS(instruction) "({ __asm__ volatile(\"" instruction "\"); 1; })"

/* The part number in a Cortex-M's CPUID register. */
#define CORTEX_PART(number) "(*(volatile uint32_t *)0xe000ed00 >> 4 & 0xfff) == " number

#endif
