/* What a delta replaces stays in the arena, until there is more of that than of the rows. */
#include "clients/ecsctl/inspect/mirror.h"

#include <stdlib.h>

#include "clients/ecsctl/json.h"
#include "protocol/json_build.h"

enum {
    TOLERATED_WASTE = 1 << 20,
};

static bool put_row(mirror *self, const cJSON *row)
{
    uint64_t entity = json_whole(json_member(row, "entity"));
    cJSON *copy = json_copy(&self->memory, row);
    if (!entity || !copy || !map_reserve(NULL, &self->rows, 1))
        return false;
    map_entry *entry = map_find(&self->rows, entity);
    (entry ? entry : map_insert(&self->rows, entity))->pointer = copy;
    return true;
}

/* Moves a member into an object. One that is replaced keeps its place, so that columns do. */
static void put_member(cJSON *object, cJSON *member)
{
    cJSON *old = (cJSON *)json_member(object, member->string);
    bool is_gone = cJSON_IsNull(member) || (cJSON_IsArray(member) && !member->child);
    if (old && is_gone) {
        cJSON_DetachItemViaPointer(object, old);
    } else if (old) {
        member->next = old->next;
        member->prev = old->prev;
        *old = *member;
    } else if (!is_gone) {
        member->prev = NULL;
        json_add(object, member->string, member);
    }
}

static void merge_by_name(cJSON *held, cJSON *changed)
{
    for (cJSON *member = changed->child, *next; member; member = next) {
        next = member->next;
        put_member(held, member);
    }
}

static bool change_row(mirror *self, const cJSON *change)
{
    cJSON *row = (cJSON *)mirror_row(self, json_whole(json_member(change, "entity")));
    cJSON *copy = json_copy(&self->memory, change);
    for (cJSON *part = row && copy ? copy->child : NULL, *next; part; part = next) {
        next = part->next;
        if (!json_key_is(part, "components") && !json_key_is(part, "relations")) {
            put_member(row, part);
            continue;
        }
        cJSON *held = (cJSON *)json_member(row, part->string);
        if (!held && !(held = json_add(row, part->string, json_new(&self->memory, cJSON_Object))))
            return false;
        merge_by_name(held, part);
    }
    return copy != NULL;
}

static bool tidy(mirror *self)
{
    mirror fresh = {0};
    bool is_whole = true;
    size_t cursor = 0;
    for (const map_entry *entry; is_whole && (entry = map_next(&self->rows, &cursor));)
        is_whole = put_row(&fresh, entry->pointer);
    mirror_clear(self);
    *self = fresh;
    self->used_when_tidy = self->memory.used;
    return is_whole;
}

bool mirror_apply(mirror *self, const cJSON *delta)
{
    if (cJSON_IsTrue(json_member(delta, "reset")))
        mirror_clear(self);
    JSON_EACH (handle, json_member(delta, "leave")) {
        map_entry *entry = map_find(&self->rows, json_whole(handle));
        if (entry)
            map_remove(&self->rows, entry);
    }
    JSON_EACH (row, json_member(delta, json_member(delta, "rows") ? "rows" : "enter")) {
        if (!put_row(self, row))
            return false;
    }
    JSON_EACH (change, json_member(delta, "change")) {
        if (!change_row(self, change))
            return false;
    }
    return self->memory.used < 2 * self->used_when_tidy + TOLERATED_WASTE || tidy(self);
}

static int by_value(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left;
    uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

bool mirror_list(const mirror *self, u64_array *handles)
{
    size_t cursor = 0;
    for (const map_entry *entry; (entry = map_next(&self->rows, &cursor));) {
        if (!ARRAY_PUSH(NULL, handles, entry->key))
            return false;
    }
    if (handles->count > 0)
        qsort(handles->items, handles->count, sizeof *handles->items, by_value);
    return true;
}

const cJSON *mirror_row(const mirror *self, uint64_t entity)
{
    const map_entry *entry = map_find(&self->rows, entity);
    return entry ? entry->pointer : NULL;
}

void mirror_clear(mirror *self)
{
    map_clear(NULL, &self->rows);
    arena_clear(&self->memory);
    self->used_when_tidy = 0;
}
