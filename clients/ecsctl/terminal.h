/* Makes text safe and readable on a terminal. */
#ifndef ECSCTL_TERMINAL_H
#define ECSCTL_TERMINAL_H

#include "ecs/base/buffer.h"

/* Appends text with each control character (C0, DEL, C1, bidi control, line separator) and
 * broken byte as a \uXXXX escape, so that a name cannot drive the terminal. JSON with no white
 * space keeps its meaning. */
void terminal_escape(ecs_buffer *out, const char *text, size_t size);

/* Of escaped text: the columns that it takes, and how many of its bytes fit in so many. */
size_t terminal_width(const char *text, size_t size);
size_t terminal_fit(const char *text, size_t size, size_t columns);

/* Appends sound JSON that has no white space, with one member or item a line. */
void terminal_indent(ecs_buffer *out, const char *json, size_t size);

#endif
