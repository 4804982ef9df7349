/* A Cortex-M4 board's own linker script, as a vendor would write it. */
MEMORY
{
    FLASH (rx) : ORIGIN = 0, LENGTH = 256K
    RAM (rw) : ORIGIN = 0x20000000, LENGTH = 32K
}
ENTRY(Reset_Handler)
stack_top = ORIGIN(RAM) + LENGTH(RAM);

SECTIONS
{
    .text : { KEEP(*(.vectors)) *(.text .text.* .rodata .rodata.*) } >FLASH
    .ARM.exidx : { *(.ARM.exidx*) } >FLASH
    .data : ALIGN(8) { data_start = .; *(.data .data.*) . = ALIGN(4); data_end = .; } >RAM AT>FLASH
    data_source = LOADADDR(.data);
    .bss (NOLOAD) : { bss_start = .; *(.bss .bss.* COMMON) . = ALIGN(4); bss_end = .; } >RAM
}
