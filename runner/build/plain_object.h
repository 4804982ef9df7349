/*
 * Isolates the usual kernel, one object of plain C, with no tool. Starting ld and objcopy for each
 * cell would add a fifth to the time of a small compile.
 */
#ifndef BUILD_PLAIN_OBJECT_H
#define BUILD_PLAIN_OBJECT_H

#include "base/text.h"

/*
 * Renames fpk_kernel to SYMBOL_kernel, and every other symbol that the object gives to others to
 * SYMBOL.NAME. Returns false, and leaves the bytes unusable, for what it does not understand: all
 * but 64-bit ELF in this machine's byte order that defines fpk_kernel and has no group or
 * constructor.
 */
bool plain_object_rename(struct text *object, const char *symbol);

#endif
