/* Comparing an update with the same writes made one by one. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tests/query/model/check.h"

enum {
    WORDINGS = 2,
    ANY_DEPTH = -1,
    MOST_WRITES = MOST_ENTITIES * 8,
};

typedef struct {
    owner_place place;
    int field;
    double value;
} field_write;

typedef struct {
    scene *stage;
    const question *asked;
    const node *terms; /* with what is to be set */
    bool has_failed;
    bool is_updated[MOST_ENTITIES];
    size_t updated;
    size_t write_count;
    field_write writes[MOST_WRITES];
} prediction;

/* Gives every name of one edge the same place. */
static owner_place canonical(const scene *stage, owner_place place)
{
    if (place.type->inverse_of)
        return (owner_place){stage->relations[SERVES], place.target, place.source};
    if (place.type->symmetric && place.source > place.target)
        return (owner_place){place.type, place.target, place.source};
    return place;
}

static void stage_write(prediction *guess, const node *field, double value, const binding *match)
{
    owner_place place = canonical(guess->stage, oracle_locate(field->children[0], match));
    value = place.type->fields[0].type == ECS_I32 ? trunc(value) : value;
    guess->has_failed |= isnan(value) != 0;
    for (const field_write *earlier = guess->writes; earlier < guess->writes + guess->write_count;
         earlier++) {
        if (earlier->place.type == place.type && earlier->place.source == place.source &&
            earlier->place.target == place.target && earlier->field == field->number) {
            guess->has_failed |= earlier->value != value;
            return;
        }
    }
    if (guess->write_count == MOST_WRITES)
        cr_assert_fail("there are too many writes");
    guess->writes[guess->write_count++] = (field_write){place, field->number, value};
}

static void store_write(const scene *stage, const field_write *write)
{
    ecs_world *world = stage->f->world;
    ecs_entity source = stage->handles[write->place.source];
    ecs_id id = write->place.type->id;
    if (id == stage->f->position) {
        float axes[2];
        memcpy(axes, ecs_get(world, source, id), sizeof axes);
        axes[write->field] = (float)write->value;
        ASSERT_OK(ecs_set(world, source, id, axes));
    } else if (write->place.target == NOBODY) {
        ASSERT_OK(ecs_set(world, source, id, &(int32_t){(int32_t)write->value}));
    } else {
        ASSERT_OK(ecs_relate(world, source, id, stage->handles[write->place.target],
                             &(int32_t){(int32_t)write->value}));
    }
}

static void predict_entity(prediction *guess, int entity)
{
    const question *asked = guess->asked;
    unsigned variables = (variables_in(asked->places, asked->value_count) |
                          variables_in(asked->values, asked->value_count)) &
                         NAMED_BITS;
    binding given = {guess->stage, THIS_BIT, {entity}};
    for (binding match = binding_first(&given, variables, variables); match.stage;
         binding_next(&match)) {
        if (guess->has_failed || !oracle_holds(guess->terms, &match, variables))
            continue;
        guess->updated += !guess->is_updated[entity];
        guess->is_updated[entity] = true;
        for (int i = 0; i < asked->value_count; i++)
            stage_write(guess, asked->places[i], oracle_value(asked->values[i], &match), &match);
    }
}

static void predict_level(prediction *guess, int depth)
{
    const scene *stage = guess->stage;
    guess->write_count = 0;
    for (int entity = 0; entity < stage->count; entity++) {
        if (depth == ANY_DEPTH || stage->depths[guess->asked->keys[0]->relation][entity] == depth)
            predict_entity(guess, entity);
    }
    for (size_t i = 0; i < guess->write_count && !guess->has_failed; i++)
        store_write(stage, &guess->writes[i]);
}

/* Gives the digest that the world should have afterwards. */
static uint64_t predict(prediction *guess, question *asked)
{
    node *required[1 + MOST_EXPRESSIONS] = {asked->terms};
    for (int i = 0; i < asked->value_count; i++)
        required[1 + i] = asked->places[i]->children[0];
    guess->terms = question_group(asked, required, 1 + asked->value_count);

    ecs_world *world = guess->stage->f->world;
    int count = guess->stage->count;
    uint64_t before = ecs_world_digest(world);
    ecs_transaction trial = ecs_begin(world);
    if (asked->key_count == 0)
        predict_level(guess, ANY_DEPTH);
    for (int depth = 0; asked->key_count > 0 && depth < count; depth++)
        predict_level(guess, asked->is_descending[0] ? count - 1 - depth : depth);
    uint64_t after = ecs_world_digest(world);
    ecs_rollback(world, trial);
    return guess->has_failed ? before : after;
}

void check_update(scene *stage, question *asked)
{
    ecs_world *world = stage->f->world;
    prediction *guess = calloc(1, sizeof *guess);
    cr_assert_not_null(guess);
    guess->stage = stage;
    guess->asked = asked;
    uint64_t before = ecs_world_digest(world);
    uint64_t after = predict(guess, asked);

    for (int i = 0; i < WORDINGS; i++) {
        wording worded;
        wording_create(&worded, stage, asked);
        ecs_transaction trial = ecs_begin(world);
        size_t updated;
        ecs_status status = ecs_query_update(worded.query, &worded.options, &updated);
        CHECK(&worded, status == (guess->has_failed ? ECS_ERR_BAD_VALUE : ECS_OK), "it gave %s",
              status ? ecs_last_error(world)->message : "success");
        CHECK(&worded, guess->has_failed || updated == guess->updated, "it updated %zu and not %zu",
              updated, guess->updated);
        CHECK(&worded, ecs_world_digest(world) == after, "%s", "it wrote the wrong values");
        ecs_rollback(world, trial);
        CHECK(&worded, ecs_world_digest(world) == before, "%s", "it was not rolled back");
        ecs_query_destroy(worded.query);
    }
    free(guess);
}
