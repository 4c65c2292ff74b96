/* Runs a random query on the world, and by brute force on the model. */
#include <inttypes.h>
#include <stdio.h>

#include "tests/ecs/model/check.h"
#include "tests/ecs/model/operation.h"
#include "tests/support/inspect.h"

enum {
    MOST_TERMS = 4,
    LONGEST_TERM = 40,
};

typedef struct {
    char prefix; /* '!', '?' or a space */
    uint32_t slot;
    ecs_entity target; /* 0 for any */
} term;

typedef struct {
    ecs_query *query;
    model rows;
} query_reader;

static term choose_term(rng *random, const model *m)
{
    term chosen = {.prefix = "   !?"[rng_below(random, 5)]};
    if (m->fact_count > 0 && rng_one_in(random, 2)) {
        const fact *example = &m->facts[rng_below(random, m->fact_count)];
        chosen.slot = example->slot;
        chosen.target = rng_one_in(random, 2) ? example->target : 0;
    } else {
        choose_slot(random, m, 0, MODEL_SLOTS, &chosen.slot);
        if (!is_component_slot(chosen.slot) && rng_one_in(random, 3))
            chosen.target = choose_entity(random, m);
    }
    return chosen;
}

/* Spells the term in one of its several ways. */
static void print_term(FILE *out, rng *random, const model *m, term printed)
{
    const char *name = model_names[m->names[index_of(printed.target)]];
    fprintf(out, "%c%s", printed.prefix, slot_names[printed.slot]);
    if (name)
        fprintf(out, rng_one_in(random, 2) ? "(%s)" : "(\"%s\")", name);
    else if (printed.target)
        fprintf(out, "(#%" PRIu64 ")", printed.target);
    else if (!is_component_slot(printed.slot) && rng_one_in(random, 2))
        fputs("(*)", out);
}

static bool holds(const model *m, ecs_entity entity, term t)
{
    const fact *first;
    if (t.target)
        return model_find(m, (fact){.entity = entity, .target = t.target, .slot = t.slot});
    return model_range(m, entity, t.slot, &first) > 0;
}

static void add_if_matching(const model *m, ecs_entity entity, const term *terms, size_t count,
                            model *rows)
{
    for (const term *t = terms; t < terms + count; t++) {
        if (t->prefix != '?' && holds(m, entity, *t) == (t->prefix == '!'))
            return;
    }
    model_add_entity(rows, entity, 0);
    for (const term *t = terms; t < terms + count; t++) {
        const fact *facts;
        for (size_t left = model_range(m, entity, t->slot, &facts); left > 0; left--, facts++) {
            if (t->prefix != '!' && (!t->target || t->target == facts->target))
                model_put(rows, *facts);
        }
    }
}

static bool read_matches(void *context, const ecs_entity *entities, size_t count)
{
    query_reader *reader = context;
    for (size_t i = 0; i < count; i++) {
        model_add_entity(&reader->rows, entities[i], 0);
        row_reader row = {.into = &reader->rows, .entity = entities[i]};
        ecs_row_visitor visitor = row_reader_visitor(&row);
        ecs_query_row(reader->query, entities[i], &visitor);
    }
    return true;
}

void check_query(ecs_world *world, const model *m, rng *random)
{
    term terms[MOST_TERMS];
    size_t count = 1 + rng_below(random, MOST_TERMS);
    char text[MOST_TERMS * LONGEST_TERM];
    FILE *out = fmemopen(text, sizeof text, "w");
    for (size_t i = 0; i < count; i++) {
        terms[i] = choose_term(random, m);
        fputs(i > 0 ? "," : "", out);
        print_term(out, random, m, terms[i]);
    }
    fclose(out);

    model expected = {0};
    for (size_t index = 0; index < MODEL_INDEXES; index++) {
        if (m->living[index])
            add_if_matching(m, m->living[index], terms, count, &expected);
    }
    query_reader reader = {0};
    ASSERT_OK(ecs_query_create(world, text, &reader.query));
    ASSERT_OK(ecs_query_each(reader.query, NULL, read_matches, &reader));
    ecs_query_destroy(reader.query);
    cr_assert_eq(reader.rows.entity_count, expected.entity_count, "%s", text);
    assert_same_entities(&reader.rows, &expected);
    assert_same_facts(&reader.rows, &expected);
}
