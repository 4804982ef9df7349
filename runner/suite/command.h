/* The commands that a target names: compilers, emulators and flashing tools. */
#ifndef SUITE_COMMAND_H
#define SUITE_COMMAND_H

#include "suite/field.h"

/* A string or a list. A first word that is a relative path starts at the suite file's folder. */
bool command_read(struct loader *loader, const struct node *node, struct words *command);

/* One that must hold {exe}. A string with shell syntax becomes `sh -c SCRIPT sh {exe}`. */
bool command_read_template(struct loader *loader, const struct node *node, struct words *command);

#endif
