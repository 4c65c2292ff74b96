/* Reads a shape, and works out its names, random orders and answers. */
#include "bench/workloads/library/model.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONG_NAME_DIGITS = 200,
};

static void read_edges(model *shape, const char *path)
{
    struct {
        uint32_t size, kinds, exclusive, acyclic, edge_count;
    } header;
    FILE *file = fopen(path, "rb");
    if (!file || fread(&header, sizeof header, 1, file) != 1)
        fail("cannot read %s", path);
    shape->size = header.size;
    shape->kinds = header.kinds;
    shape->exclusive = header.exclusive;
    shape->acyclic = header.acyclic;
    shape->edge_count = header.edge_count;
    shape->edges = allocate(shape->edge_count, sizeof(numbered_edge));
    if (fread(shape->edges, sizeof(numbered_edge), shape->edge_count, file) != shape->edge_count)
        fail("%s lacks some of its edges", path);
    fclose(file);
}

static void shuffle(model *shape, random_stream *random)
{
    shape->shuffled = shuffled_numbers(random, shape->size);
    for (size_t i = 0; i < shape->size; i++)
        shape->shuffled[i] += ROOT;

    size_t *order = shuffled_numbers(random, shape->edge_count);
    shape->shuffled_edges = allocate(shape->edge_count, sizeof(numbered_edge));
    for (size_t i = 0; i < shape->edge_count; i++)
        shape->shuffled_edges[i] = shape->edges[order[i]];
    free(order);
}

static void give_names(model *shape, bool to_all)
{
    shape->names = allocate(shape->size + 1, sizeof *shape->names);
    for (size_t entity = ROOT; entity <= shape->size; entity++) {
        bool is_long = shape->has_long_strings && entity % MARKED_EVERY == 0;
        int digits = is_long ? LONG_NAME_DIGITS : 0;
        if ((to_all || is_long) &&
            asprintf(&shape->names[entity], "entity %0*zu", digits, entity) < 0)
            fail("out of memory");
    }
}

static int by_source(const void *left, const void *right)
{
    uint32_t first = ((const numbered_edge *)left)->source;
    uint32_t second = ((const numbered_edge *)right)->source;
    return (first > second) - (first < second);
}

/* Every edge but the root's points at a lower number, so one pass by source settles all. */
static void work_out_answers(model *shape)
{
    numbered_edge *sorted = allocate(shape->edge_count, sizeof(numbered_edge));
    memcpy(sorted, shape->edges, shape->edge_count * sizeof(numbered_edge));
    qsort(sorted, shape->edge_count, sizeof(numbered_edge), by_source);
    shape->depths = allocate(shape->size + 1, sizeof *shape->depths);
    bool *is_rooted = allocate(shape->size + 1, sizeof *is_rooted);
    is_rooted[ROOT] = true;
    shape->rooted = 1;

    for (size_t i = 0; i < shape->edge_count; i++) {
        numbered_edge ends = sorted[i];
        shape->sources += i == 0 || sorted[i - 1].source != ends.source;
        shape->sum_of_sources += ends.source;
        shape->sum_of_targets += ends.target;
        if (shape->depths[ends.source] <= shape->depths[ends.target])
            shape->depths[ends.source] = shape->depths[ends.target] + 1;
        if (is_rooted[ends.target] && !is_rooted[ends.source]) {
            is_rooted[ends.source] = true;
            shape->rooted++;
        }
    }
    free(is_rooted);
    free(sorted);
}

model model_read(const char *shape_name, const char *path, random_stream *random)
{
    model shape = {
        .has_long_strings = strcmp(shape_name, "long_strings") == 0,
        .has_definitions = strcmp(shape_name, "definitions") == 0,
        .has_archetypes = strcmp(shape_name, "archetypes") == 0,
    };
    read_edges(&shape, path);
    shuffle(&shape, random);
    give_names(&shape, strcmp(shape_name, "names") == 0);
    work_out_answers(&shape);
    return shape;
}
