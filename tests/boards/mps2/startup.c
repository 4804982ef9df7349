/* A Cortex-M4 board's own start-up code. */
#include <stdint.h>

extern uint32_t stack_top[], data_source[], data_start[], data_end[], bss_start[], bss_end[];

int main(void);
void Reset_Handler(void);
void HardFault_Handler(void); /* the harness has one, which tells the host */

void Reset_Handler(void)
{
    /* Turns the FPU on. */
    *(volatile uint32_t *)0xe000ed88 |= 0xfU << 20; /* NOLINT(performance-no-int-to-ptr) */
    __sync_synchronize();

    for (uint32_t *from = data_source, *to = data_start; to < data_end;)
        *to++ = *from++;
    for (uint32_t *to = bss_start; to < bss_end;)
        *to++ = 0;
    main();
}

__attribute__((section(".vectors"), used)) static const struct {
    uint32_t *stack;
    void (*handlers[3])(void);
} vectors = {stack_top, {Reset_Handler, HardFault_Handler, HardFault_Handler}};
