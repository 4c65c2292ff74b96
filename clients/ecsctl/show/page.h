/* Text for a person, put together before it is printed. All that is added is escaped, so the only
 * control characters in a page are its own line ends and colours. */
#ifndef ECSCTL_SHOW_PAGE_H
#define ECSCTL_SHOW_PAGE_H

#include "clients/ecsctl/output.h"

typedef enum {
    INK_PLAIN,
    INK_HEADING,
    INK_FAINT,
    INK_NAME,
    INK_GOOD,
    INK_NOTABLE,
    INK_BAD,
} ink;

typedef struct {
    ecs_buffer text;
    size_t width; /* of the window; both are SIZE_MAX where there is none */
    size_t height;
    bool has_colour;
} page;

/* A page that suits whatever the descriptor leads to. A zeroed one is for plain text. */
page page_for(int descriptor);

PRINTF_LIKE(3) void page_add(page *out, ink colour, const char *format, ...);
PRINTF_LIKE(3) void page_line(page *out, ink colour, const char *format, ...);
void page_end_line(page *out);

/* Text that is escaped already. If it is wider than `columns`, it is cut and ends in an ellipsis.
 * Gives the columns taken. */
size_t page_add_cut(page *out, ink colour, const char *text, size_t size, size_t columns);
void page_repeat(page *out, ink colour, const char *text, size_t times);

/* A value in brief: a string as itself, and an object as `x: 1, y: 2`. NULL adds nothing. */
void page_value(page *out, const cJSON *value);

/* `ship #1`, or `#1` if the name is NULL or empty. */
void page_entity(page *out, uint64_t entity, const char *name);

void page_bytes(page *out, double bytes);
void page_time(page *out, double unix_seconds);

/* Prints on stdout and clears the page. The second prints over the screen that it printed before,
 * or with `is_first` scrolls a clean one into view. */
ECS_NODISCARD ctl_status page_print(page *out);
ECS_NODISCARD ctl_status page_print_screen(page *out, bool is_first);

#endif
