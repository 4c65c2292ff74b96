/* Makes text safe and readable on a terminal. */
#ifndef ECSCTL_TERMINAL_H
#define ECSCTL_TERMINAL_H

#include "ecs/base/buffer.h"

/* Appends text with each control character (C0, DEL, C1) and broken byte as a \uXXXX escape, so
 * that a name cannot drive the terminal. JSON with no white space keeps its meaning. */
void terminal_escape(ecs_buffer *out, const char *text, size_t size);

/* Appends sound JSON that has no white space, with one member or item a line. */
void terminal_indent(ecs_buffer *out, const char *json, size_t size);

#endif
