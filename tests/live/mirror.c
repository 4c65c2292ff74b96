#include "tests/live/mirror.h"

#include <criterion/criterion.h>

/* Cheaper than an assertion when it passes. */
#define REQUIRE(self, condition, complaint, subject)                                               \
    do {                                                                                           \
        if (!(condition))                                                                          \
            cr_assert_fail("%s: %.2000s\n%s", complaint, cJSON_PrintUnformatted(subject),          \
                           (self)->label ? (self)->label : "");                                    \
    } while (0)

/* Each parse has cJSON allocate from an arena again, and the mirror's trees must outlast that. */
static void use_the_heap(void)
{
    cJSON_InitHooks(NULL);
}

static cJSON *member(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static uint64_t handle_in(const cJSON *object, const char *key)
{
    return (uint64_t)cJSON_GetNumberValue(member(object, key));
}

// NOLINTBEGIN(misc-no-recursion): no deeper than a query nests

static void tidy_row(cJSON *row);

static void sort_edges(cJSON *edges)
{
    int count = cJSON_GetArraySize(edges);
    for (int unsorted = count; unsorted > 0; unsorted--) {
        cJSON *least = edges->child;
        cJSON *next = least->next;
        for (int i = 1; i < unsorted; i++, next = next->next)
            least = handle_in(next, "target") < handle_in(least, "target") ? next : least;
        if (member(least, "match"))
            tidy_row(member(least, "match"));
        cJSON_AddItemToArray(edges, cJSON_DetachItemViaPointer(edges, least));
    }
}

/* Sorts its edges, and leaves out its empty members. */
static void tidy_row(cJSON *row)
{
    cJSON *edges;
    cJSON_ArrayForEach(edges, member(row, "relations")) sort_edges(edges);
    static const char *const sections[] = {"components", "relations", "up"};
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        if (cJSON_GetArraySize(member(row, sections[i])) == 0)
            cJSON_DeleteItemFromObjectCaseSensitive(row, sections[i]);
    }
}

// NOLINTEND(misc-no-recursion)

static cJSON *tidy_copy(const cJSON *row)
{
    cJSON *copy = cJSON_Duplicate(row, true);
    tidy_row(copy);
    return copy;
}

void mirror_clear(mirror *self)
{
    use_the_heap();
    size_t cursor = 0;
    for (const map_entry *entry; (entry = map_next(&self->rows, &cursor));)
        cJSON_Delete(entry->pointer);
    map_clear(NULL, &self->rows);
}

void mirror_load(mirror *self, const cJSON *rows)
{
    use_the_heap();
    for (const cJSON *row = rows ? rows->child : NULL; row; row = row->next) {
        uint64_t entity = handle_in(row, "entity");
        REQUIRE(self, !map_find(&self->rows, entity), "it entered twice", row);
        REQUIRE(self, map_reserve(NULL, &self->rows, 1), "out of memory", row);
        map_insert(&self->rows, entity)->pointer = tidy_copy(row);
    }
}

/* Puts `value` in the object, or takes the member out if that is NULL. */
static void replace(const mirror *self, cJSON *object, const char *key, const cJSON *value)
{
    const cJSON *old = member(object, key);
    REQUIRE(self, old ? !cJSON_Compare(old, value, true) : value != NULL, key, object);
    cJSON_DeleteItemFromObjectCaseSensitive(object, key);
    if (value)
        cJSON_AddItemToArray(object, cJSON_Duplicate(value, true)); /* it has its key */
}

static void merge(const mirror *self, cJSON *row, const char *key, const cJSON *changes)
{
    cJSON *section = member(row, key) ? member(row, key) : cJSON_AddObjectToObject(row, key);
    for (const cJSON *part = changes ? changes->child : NULL; part; part = part->next) {
        bool is_gone = cJSON_IsNull(part) || (cJSON_IsArray(part) && !part->child);
        replace(self, section, part->string, is_gone ? NULL : part);
    }
}

static void apply_change(const mirror *self, const cJSON *given)
{
    const map_entry *entry = map_find(&self->rows, handle_in(given, "entity"));
    REQUIRE(self, entry, "it changed without being there", given);
    REQUIRE(self, cJSON_GetArraySize(given) > 1 && !member(given, "name"), "a bad change", given);
    cJSON *change = tidy_copy(given);
    merge(self, entry->pointer, "components", member(change, "components"));
    merge(self, entry->pointer, "relations", member(change, "relations"));
    if (member(given, "up"))
        replace(self, entry->pointer, "up", member(change, "up"));
    tidy_row(entry->pointer);
    cJSON_Delete(change);
}

void mirror_apply(mirror *self, const cJSON *delta)
{
    use_the_heap();
    bool is_reset = cJSON_IsTrue(member(delta, "reset"));
    size_t items = 0;
    const cJSON *item;
    if (is_reset)
        mirror_clear(self);
    self->resets += is_reset;
    self->deltas++;
    cJSON_ArrayForEach(item, member(delta, "change"))
    {
        apply_change(self, item);
        items++;
    }
    mirror_load(self, member(delta, "enter")); /* first, so that no entity both leaves and enters */
    cJSON_ArrayForEach(item, member(delta, "leave"))
    {
        map_entry *entry = map_find(&self->rows, (uint64_t)item->valuedouble);
        REQUIRE(self, entry, "it left without being there", item);
        cJSON_Delete(entry->pointer);
        map_remove(&self->rows, entry);
        items++;
    }
    REQUIRE(self, is_reset || items > 0 || cJSON_GetArraySize(member(delta, "enter")) > 0,
            "the delta says nothing", delta);
}

void mirror_assert_equals(const mirror *self, const cJSON *rows)
{
    use_the_heap();
    size_t count = 0;
    for (const cJSON *row = rows->child; row; row = row->next, count++) {
        const map_entry *entry = map_find(&self->rows, handle_in(row, "entity"));
        REQUIRE(self, entry, "the mirror lacks", row);
        cJSON *expected = tidy_copy(row);
        if (!cJSON_Compare(entry->pointer, expected, true))
            cr_assert_fail("the mirror has %s\nand not %s\n%s",
                           cJSON_PrintUnformatted(entry->pointer), cJSON_PrintUnformatted(expected),
                           self->label ? self->label : "");
        cJSON_Delete(expected);
    }
    REQUIRE(self, count == self->rows.count, "the mirror has more than", rows);
}
