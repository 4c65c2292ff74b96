/* Measuring columns, fitting them to the window, and drawing. */
#include "clients/ecsctl/show/sheet.h"

#include "clients/ecsctl/terminal.h"

enum {
    GAP = 2,
    NARROWEST = 12, /* a column is left out rather than cut to less */
    WIDEST = 4096,
    MARK_WIDTH = GAP + 1, /* of the sign that columns were left out */
};

void sheet_add_row(sheet *table)
{
    table->rows++;
}

static void begin_cell(sheet *table, size_t row, size_t column, ink colour)
{
    sheet_cell cell = {row, column, table->texts.text.size, colour};
    table->texts.text.failed |= !ARRAY_PUSH(NULL, &table->cells, cell);
}

static sheet_column *find_column(sheet *table, const char *heading)
{
    for (size_t i = 0; i < table->columns.count; i++) {
        if (strcmp(table->columns.items[i].heading, heading) == 0)
            return &table->columns.items[i];
    }
    sheet_column added = {arena_copy_text(&table->memory, heading, strlen(heading))};
    if (!added.heading || !ARRAY_PUSH(NULL, &table->columns, added))
        return NULL;
    begin_cell(table, 0, table->columns.count - 1, INK_HEADING);
    page_add(&table->texts, INK_PLAIN, "%s", heading);
    return &table->columns.items[table->columns.count - 1];
}

static page *add_cell(sheet *table, const char *heading, ink colour, bool is_text)
{
    sheet_column *column = heading ? find_column(table, heading) : NULL;
    if (column) {
        column->has_text |= is_text;
        begin_cell(table, table->rows, (size_t)(column - table->columns.items), colour);
    }
    table->texts.text.failed |= !column;
    return &table->texts;
}

page *sheet_text(sheet *table, const char *heading, ink colour)
{
    return add_cell(table, heading, colour, true);
}

page *sheet_number(sheet *table, const char *heading, ink colour)
{
    return add_cell(table, heading, colour, false);
}

void sheet_value(sheet *table, const char *heading, const cJSON *value)
{
    bool is_missing = !value || cJSON_IsNull(value);
    page_value(add_cell(table, heading, is_missing ? INK_FAINT : INK_PLAIN,
                        !is_missing && !cJSON_IsNumber(value)),
               value);
}

static const char *cell_text(const sheet *table, const sheet_cell *cell, size_t *size)
{
    bool is_last = cell + 1 == table->cells.items + table->cells.count;
    *size = (is_last ? table->texts.text.size : cell[1].start) - cell->start;
    return *size ? table->texts.text.data + cell->start : "";
}

static void measure(sheet *table)
{
    for (size_t i = 0; i < table->cells.count; i++) {
        size_t size;
        const char *text = cell_text(table, &table->cells.items[i], &size);
        sheet_column *column = &table->columns.items[table->cells.items[i].column];
        column->width = size_max(column->width, terminal_width(text, size));
    }
}

static size_t capped_width(const sheet_column *column, size_t cap)
{
    return column->has_text ? size_min(column->width, cap) : column->width;
}

static size_t total_width(const sheet *table, size_t count, size_t cap)
{
    size_t total = count < table->columns.count ? MARK_WIDTH : 0;
    for (size_t i = 0; i < count; i++)
        total += capped_width(&table->columns.items[i], cap) + (i ? GAP : 0);
    return total;
}

/* Keeps as many columns as can be, and then cuts the widest. Gives the number kept. */
static size_t fit(sheet *table, size_t window)
{
    size_t count = table->columns.count;
    if (total_width(table, count, SIZE_MAX) <= window)
        return count;
    while (count > 1 && total_width(table, count, NARROWEST) > window)
        count--;
    size_t cap = size_min(window, WIDEST);
    while (cap > 1 && total_width(table, count, cap) > window)
        cap--;
    for (size_t i = 0; i < count; i++)
        table->columns.items[i].width = capped_width(&table->columns.items[i], cap);
    return count;
}

static void draw_cell(const sheet *table, const sheet_column *column, page *out)
{
    size_t size = 0;
    const char *text = column->current ? cell_text(table, column->current, &size) : "";
    size_t before = column->has_text ? 0 : column->width - terminal_width(text, size);
    page_repeat(out, INK_PLAIN, " ", before);
    ink colour = column->current ? column->current->colour : INK_PLAIN;
    size_t taken = before + page_add_cut(out, colour, text, size, column->width);
    page_repeat(out, INK_PLAIN, " ", column->width - taken + GAP);
}

static void draw_row(sheet *table, size_t shown, page *out)
{
    for (size_t i = 0; i < shown; i++) {
        draw_cell(table, &table->columns.items[i], out);
        table->columns.items[i].current = NULL;
    }
}

static void draw_headings(sheet *table, size_t shown, page *out)
{
    for (size_t i = 0; i < table->cells.count; i++) {
        if (table->cells.items[i].row == 0)
            table->columns.items[table->cells.items[i].column].current = &table->cells.items[i];
    }
    draw_row(table, shown, out);
    page_line(out, INK_PLAIN, "%s", shown < table->columns.count ? "…" : "");
    for (size_t i = 0; i < shown; i++) {
        page_repeat(out, INK_FAINT, "─", table->columns.items[i].width);
        page_repeat(out, INK_PLAIN, " ", GAP);
    }
    page_end_line(out);
}

static void draw(sheet *table, page *out)
{
    measure(table);
    size_t shown = fit(table, out->width);
    draw_headings(table, shown, out);
    const sheet_cell *cell = table->cells.items;
    const sheet_cell *end = cell + table->cells.count;
    for (size_t row = 1; row <= table->rows; row++) {
        for (; cell < end && cell->row <= row; cell++) {
            if (cell->row == row)
                table->columns.items[cell->column].current = cell;
        }
        draw_row(table, shown, out);
        page_end_line(out);
    }
}

void sheet_draw(sheet *table, page *out)
{
    if (table->texts.text.failed)
        out->text.failed = true;
    else if (table->cells.count > 0)
        draw(table, out);
    ecs_buffer_clear(&table->texts.text);
    ARRAY_CLEAR(NULL, &table->cells);
    ARRAY_CLEAR(NULL, &table->columns);
    arena_clear(&table->memory);
    *table = (sheet){0};
}
