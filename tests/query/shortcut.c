#include "tests/query/shortcut.h"

#include <stdio.h>
#include <string.h>

#include "ecs/base/hash.h"

void digest_add(digest *rows, ecs_entity first, ecs_entity second)
{
    rows->count++;
    rows->sum += hash_mix(hash_mix(first) + second);
}

static bool hear_row(void *rows, const ecs_scalar *values, size_t count)
{
    digest_add(rows, values[0].entity, count > 1 ? values[1].entity : 0);
    return true;
}

static bool hear_entities(void *rows, const ecs_entity *entities, size_t count)
{
    for (size_t i = 0; i < count; i++)
        digest_add(rows, entities[i], 0);
    return true;
}

digest answer_with(const scene *stage, ecs_query_text text, const ecs_query_options *options)
{
    digest rows = {0};
    ecs_query *query;
    ASSERT_OK(ecs_query_create_with(stage->f->world, &text, &query));
    ASSERT_OK(text.select ? ecs_query_select(query, options, hear_row, &rows)
                          : ecs_query_each(query, options, hear_entities, &rows));
    ecs_query_destroy(query);
    return rows;
}

digest answer(const scene *stage, ecs_query_text text)
{
    return answer_with(stage, text, NULL);
}

void assert_digest(const scene *stage, ecs_query_text text, digest expected)
{
    digest found = answer(stage, text);
    cr_assert(found.count == expected.count && found.sum == expected.sum,
              "world %d, %s: %zu rows, and there should be %zu", (int)stage->seed, text.terms,
              found.count, expected.count);
}

void scatter(scene *stage)
{
    fixture *f = stage->f;
    for (int i = 0; i < stage->count; i++) {
        position place = {(float)(scene_below(stage, 41) - 20) / 2,
                          (float)(scene_below(stage, 21) - 10)};
        if (scene_component(stage, i, POSITION))
            ASSERT_OK(ecs_set(f->world, stage->handles[i], f->position, &place));
        if (scene_component(stage, i, HEALTH))
            set_health(f, stage->handles[i], scene_below(stage, 200) - 100);
        char label[16];
        snprintf(label, sizeof label, "%.*s", scene_below(stage, 3), &"abcdefgh"[i % 7]);
        if (scene_below(stage, 2))
            set_label(f, stage->handles[i], label);
    }
}

terms put_between(const char *const around[2], const char *comparison)
{
    terms whole;
    snprintf(whole.text, sizeof whole.text, "%s%s%s", around[0], comparison, around[1]);
    return whole;
}

const char *const unserved[] = {"if(", ", 'yes', 'no') == 'yes'"};

const char *const symbols[] = {"<", "<=", ">", ">=", "==", "!="};

void append(terms *whole, const char *more)
{
    size_t length = strlen(whole->text);
    snprintf(whole->text + length, sizeof whole->text - length, "%s", more);
}

void add_both_forms(scene *stage, const char *comparison, terms *indexed, terms *scanned)
{
    static const char *const signs[][2] = {{"", ""}, {"", ""}, {"!(", ")"}};
    const char *const *sign = signs[scene_below(stage, COUNT_OF(signs))];
    const char *comma = *indexed->text ? ", " : "";
    append(indexed, comma);
    append(indexed, put_between(sign, comparison).text);
    append(scanned, comma);
    append(scanned, put_between(sign, put_between(unserved, comparison).text).text);
}

void add_comparison(scene *stage, terms *indexed, terms *scanned)
{
    static const char *const sides[][2] = {
        {"Health.hp", "Health($x).hp"},
        {"Health.hp + 9", "Health($x).hp"},
        {"Position.x", "Position($x).x - 1"},
        {"-Position.y", "Position($x).y"},
        {"1 / Position.y", "1 / Position($x).x"},
        {"sqrt(Position.x)", "coalesce(Health($x).hp, 2)"},
        {"Label.text", "Label($x).text"},
        {"name()", "name($x)"},
        {"$this + 0", "$x"},
        {"Health.hp - Health($x).hp", "-Position.x"},
        {"1 / Position.y - 1 / Position($x).x", "0"},
        {"abs(Position.x - Position($x).x)", "4"},
        {"distance(Position, Position($x))", "9"},
    };
    const char *const *pair = sides[scene_below(stage, COUNT_OF(sides))];
    const char *symbol = symbols[scene_below(stage, COUNT_OF(symbols))];
    int left = scene_below(stage, 2);
    terms comparison;
    snprintf(comparison.text, sizeof comparison.text, "%s %s %s", pair[left], symbol,
             pair[1 - left]);
    add_both_forms(stage, comparison.text, indexed, scanned);
}
