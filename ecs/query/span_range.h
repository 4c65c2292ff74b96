/* Where the entities of a span are. It holds for as long as no row moves. */
#ifndef ECS_QUERY_SPAN_RANGE_H
#define ECS_QUERY_SPAN_RANGE_H

#include "ecs/storage/table.h"

typedef struct {
    table *rows;
    uint32_t first;
    uint32_t count;
} row_range;

typedef ARRAY(row_range) row_ranges;

/* Whether `next` starts where `range` ends. */
static inline bool range_leads_to(row_range range, row_range next)
{
    return range.rows == next.rows && range.first + range.count == next.first;
}

#endif
