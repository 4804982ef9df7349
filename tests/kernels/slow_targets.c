/* The bundled suite on every emulated target that is installed, against the host's references. */
#include "bundled.h"

#define TARGET(name, compiler, emulator, bug)                                                      \
    {                                                                                              \
        name, "--size tiny --target " name, {compiler, emulator}, {bug}, 70, 0, false              \
    }

static const struct bundled_run runs[] = {
    TARGET("aarch64-qemu", "aarch64-linux-gnu-gcc", "qemu-aarch64", NULL),
    TARGET("armhf-qemu", "arm-linux-gnueabihf-gcc", "qemu-arm", NULL),
    TARGET("riscv64-qemu", "riscv64-linux-gnu-gcc", "qemu-riscv64", NULL),
    TARGET("s390x-qemu", "s390x-linux-gnu-gcc", "qemu-s390x", NULL),
    TARGET("ppc64le-qemu", "powerpc64le-linux-gnu-gcc", "qemu-ppc64le", "conversions/strict"),
    TARGET("i686-qemu", "i686-linux-gnu-gcc", "qemu-i386", NULL),
    TARGET("cortex-m0-qemu", "arm-none-eabi-gcc", "qemu-system-arm", NULL),
    TARGET("cortex-m4-qemu", "arm-none-eabi-gcc", "qemu-system-arm", "add-patterns/strict"),
    TARGET("cortex-m7-qemu", "arm-none-eabi-gcc", "qemu-system-arm", NULL),
    TARGET("rv32-qemu", "riscv64-unknown-elf-gcc", "qemu-system-riscv32", NULL),
};

int main(void)
{
    struct CMUnitTest tests[COUNT_OF(runs)];

    for (size_t i = 0; i < COUNT_OF(runs); i++)
        tests[i] = bundled_test(&runs[i]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
