/* UART 0 of Arm's MPS2 boards. */
#include <stdint.h>

struct uart {
    uint32_t data, state, control, interrupts, divider;
};

enum {
    SENDING = 1,
    RECEIVED = 2,
    ENABLE_BOTH = 3
};

void fpk_send_byte(unsigned char byte);

void fpk_send_byte(unsigned char byte)
{
    volatile struct uart *uart = (struct uart *)0x40004000; /* NOLINT(performance-no-int-to-ptr) */
    if (!uart->control) {
        uart->divider = 25000000 / 115200;
        uart->control = ENABLE_BOTH;
#ifdef WAIT_FOR_HOST
        while (!(uart->state & RECEIVED))
            continue;
#endif
    }
    while (uart->state & SENDING)
        continue;
    uart->data = byte;
}
