/* A table, aligned by display width and cut to the window. It starts zeroed. It is filled a row at
 * a time, and a column comes into being when its heading is first used. */
#ifndef ECSCTL_SHOW_SHEET_H
#define ECSCTL_SHOW_SHEET_H

#include "clients/ecsctl/show/page.h"
#include "ecs/base/array.h"

typedef struct {
    size_t row; /* 0 for a heading */
    size_t column;
    size_t start; /* in `texts`; it ends where the next cell starts */
    ink colour;
} sheet_cell;

typedef struct {
    const char *heading;
    bool has_text; /* and not only numbers, which go to the right and are never cut */
    size_t width;
    const sheet_cell *current; /* in the row that is being drawn */
} sheet_column;

typedef struct {
    page texts;
    ARRAY(sheet_cell) cells;
    ARRAY(sheet_column) columns;
    size_t rows;
    arena memory;
} sheet;

void sheet_add_row(sheet *table);

/* These begin a cell of the newest row, and give the page to write it on. A NULL heading is taken
 * as a lack of memory. */
page *sheet_text(sheet *table, const char *heading, ink colour);
page *sheet_number(sheet *table, const char *heading, ink colour);

/* Adds whichever kind of cell suits the value, which may be NULL. */
void sheet_value(sheet *table, const char *heading, const cJSON *value);

/* Draws it in two lines more than it has rows, or in none if it has none, and clears it. */
void sheet_draw(sheet *table, page *out);

#endif
