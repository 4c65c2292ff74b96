/* Finds the known name that a misspelt one most likely meant. */
#ifndef ECS_BASE_SPELLING_H
#define ECS_BASE_SPELLING_H

#include "ecs/base/map.h"

typedef struct {
    const char *typed;
    size_t length;
    size_t allowed;      /* the most edits that a better candidate may be away */
    const char *nearest; /* NULL while no candidate is close */
} spelling;

spelling spelling_begin(const char *typed);
void spelling_consider(spelling *search, const char *candidate);

/* Considers a set of names, or only a part of a large one: a typo must not cost a whole room. */
void spelling_consider_names(spelling *search, const hash_map *names);

#endif
