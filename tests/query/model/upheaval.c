#include "tests/query/model/upheaval.h"

#include <stdio.h>
#include <string.h>

#include "ecs/base/arena.h"

static const char *const components[] = {"Position", "Health", "Frozen", "Label"};
static const char *const relations[] = {"ChildOf", "ChildOf", "Likes",  "Near",    "Married",
                                        "Needs",   "Owns",    "Serves", "OwnedBy", "Commands"};

static ecs_world *world_of(const upheaval *self)
{
    return self->stage->f->world;
}

void upheaval_begin(upheaval *self, scene *stage)
{
    if (stage->is_open)
        ASSERT_OK(ecs_commit(stage->f->world, stage->transaction));
    stage->is_open = false;
    *self = (upheaval){stage, stage->count + SPARE_NAMES};
    for (int i = 0; i < stage->count; i++)
        snprintf(self->names[i], sizeof *self->names, "%s",
                 ecs_name(stage->f->world, stage->handles[i]));
    for (int i = 0; i < SPARE_NAMES; i++)
        snprintf(self->names[stage->count + i], sizeof *self->names, "extra%d", i);
}

ecs_scalar upheaval_look_up(void *self, const char *path)
{
    (void)path;
    const char *text = ecs_property_get(world_of(self), "floor");
    return text ? (ecs_scalar){ECS_SCALAR_NUMBER, .number = text[0] - '0'}
                : (ecs_scalar){ECS_SCALAR_MISSING};
}

static int below(upheaval *self, int bound)
{
    return scene_below(self->stage, bound);
}

/* A random write may well be refused, for a cycle or for naming something that is gone. */
static void tolerate(ecs_status status)
{
    if (status == ECS_ERR_NO_MEMORY || status == ECS_ERR_BUSY)
        cr_assert_fail("%s", ecs_status_text(status));
}

static ecs_entity someone(upheaval *self)
{
    return ecs_lookup(world_of(self), self->names[below(self, self->name_count)]);
}

static const ecs_definition *some_definition(upheaval *self, ecs_kind kind)
{
    return ecs_definition_find(world_of(self), kind == ECS_COMPONENT
                                                   ? components[below(self, COUNT_OF(components))]
                                                   : relations[below(self, COUNT_OF(relations))]);
}

typedef struct {
    _Alignas(8) char bytes[256];
} some_value;

static const void *invent_value(upheaval *self, const ecs_definition *type, void *value)
{
    static const char *const texts[] = {NULL, "a", "long enough not to fit within its row"};
    memset(value, 0, type->size);
    for (size_t i = 0; i < type->field_count; i++) {
        void *cell = (char *)value + type->fields[i].offset;
        if (type->fields[i].type == ECS_F32)
            *(float *)cell = (float)below(self, 8) / 2;
        else if (type->fields[i].type == ECS_STRING)
            *(const char **)cell = texts[below(self, COUNT_OF(texts))];
        else
            *(char *)cell = (char)below(self, 4);
    }
    return value;
}

static void write_component(upheaval *self)
{
    const ecs_definition *type = some_definition(self, ECS_COMPONENT);
    some_value value;
    if (type && below(self, 4) == 0)
        tolerate(ecs_remove(world_of(self), someone(self), type->id));
    else if (type)
        tolerate(
            ecs_set(world_of(self), someone(self), type->id, invent_value(self, type, &value)));
}

static void write_edge(upheaval *self)
{
    const ecs_definition *type = some_definition(self, ECS_RELATION);
    if (!type)
        return;
    ecs_world *world = world_of(self);
    ecs_entity source = someone(self);
    ecs_entity target = below(self, 2) ? ecs_target(world, source, type->id) : 0;
    some_value value;
    if (target && below(self, 3) > 0)
        tolerate(ecs_unrelate(world, source, type->id, target));
    if (!target || below(self, 2))
        tolerate(ecs_relate(world, source, type->id, target ? target : someone(self),
                            invent_value(self, type, &value)));
}

static void write_life(upheaval *self)
{
    const char *name = self->names[below(self, self->name_count)];
    ecs_entity entity = ecs_lookup(world_of(self), name);
    if (entity && below(self, 3) == 0)
        tolerate(ecs_delete(world_of(self), entity, NULL));
    const ecs_definition *type = some_definition(self, ECS_COMPONENT);
    ecs_value first = {type ? type->id : 0};
    if (!entity || below(self, 2))
        tolerate(ecs_spawn(world_of(self), &(ecs_spawn_options){name, &first, type != NULL}, NULL));
}

/* As a declared system does, or as a script's does. */
static void write_column(upheaval *self)
{
    static const ecs_assignment assignments[] = {
        {"Position.x", "(Position.x + 0.5) % 4"},
        {"Position.y", "if(Position.x < 1, 3 - Position.y, Position.y)"},
    };
    ecs_world *world = world_of(self);
    if (below(self, 2)) {
        ecs_query *query;
        ecs_query_text text = {"Position", .set = &assignments[below(self, 2)], .set_count = 1};
        ASSERT_OK(ecs_query_create_with(world, &text, &query));
        tolerate(ecs_query_update(query, NULL, NULL));
        ecs_query_destroy(query);
        return;
    }
    const ecs_definition *type = ecs_definition_find(world, components[below(self, 2)]);
    for (int i = 0; type && i < self->name_count; i++) {
        void *value;
        if (ecs_edit(world, someone(self), type->id, &value) == ECS_OK && below(self, 4) == 0)
            invent_value(self, type, value);
    }
}

static const char *copy(arena *texts, const char *text)
{
    return arena_copy_text(texts, text, strlen(text));
}

/* Gives it another field, or makes it anew. */
static void write_definition(upheaval *self)
{
    const ecs_definition *old = some_definition(self, (ecs_kind)below(self, 2));
    if (!old || old->inverse_of || old->id == ECS_CHILD_OF || old->field_count > 6)
        return;
    arena texts = {0};
    ecs_field fields[8];
    char added[] = {'m', 'o', 'r', 'e', (char)('0' + old->field_count), '\0'};
    ecs_definition wanted = *old;
    wanted.name = copy(&texts, old->name);
    wanted.inverse = old->inverse ? copy(&texts, old->inverse) : NULL;
    wanted.fields = fields;
    for (size_t i = 0; i < old->field_count; i++)
        fields[i] = (ecs_field){copy(&texts, old->fields[i].name), old->fields[i].type};
    int choice = below(self, 8);
    if (choice < 4)
        fields[wanted.field_count++] = (ecs_field){added, ECS_U8};
    if (choice > 2)
        tolerate(ecs_undefine(world_of(self), old->id, NULL));
    if (choice < 7)
        tolerate(ecs_define(world_of(self), &wanted, NULL));
    arena_clear(&texts);
}

static void write_one(upheaval *self)
{
    int choice = below(self, 200);
    if (choice < 70)
        write_component(self);
    else if (choice < 150)
        write_edge(self);
    else if (choice < 178)
        write_life(self);
    else if (choice < 192)
        write_column(self);
    else if (choice < 196)
        write_definition(self);
    else if (choice < 199 || below(self, 4) > 0)
        tolerate(ecs_property_set(world_of(self), "floor", (char[]){"0123"[below(self, 4)], 0}));
    else
        tolerate(ecs_world_reset(world_of(self)));
}

void upheaval_write(upheaval *self)
{
    for (int left = below(self, 3) ? 1 : below(self, 12); left > 0; left--) {
        ecs_transaction command = ecs_begin(world_of(self));
        write_one(self);
        if (below(self, 16) == 0)
            ecs_rollback(world_of(self), command);
        else
            tolerate(ecs_commit(world_of(self), command));
    }
}
