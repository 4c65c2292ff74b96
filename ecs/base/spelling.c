#include "ecs/base/spelling.h"

#include <string.h>

enum {
    MOST_EDITS = 2,
    MOST_CANDIDATES = 4096,
};

static int fold_case(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static bool same_letter(char a, char b)
{
    return fold_case(a) == fold_case(b);
}

/* Whether insertions, deletions, substitutions and swaps of neighbours turn `a` into `b`. */
// NOLINTNEXTLINE(misc-no-recursion): no deeper than MOST_EDITS
static bool within_edits(const char *a, const char *b, size_t edits)
{
    while (*a && same_letter(*a, *b)) {
        a++;
        b++;
    }
    if (!*a || !*b)
        return strnlen(a, edits + 1) + strnlen(b, edits + 1) <= edits;
    if (edits == 0)
        return false;
    bool swapped = same_letter(a[0], b[1]) && same_letter(a[1], b[0]);
    return (swapped && within_edits(a + 2, b + 2, edits - 1)) ||
           within_edits(a + 1, b + 1, edits - 1) || within_edits(a + 1, b, edits - 1) ||
           within_edits(a, b + 1, edits - 1);
}

spelling spelling_begin(const char *typed)
{
    size_t length = strlen(typed);
    return (spelling){.typed = typed,
                      .length = length,
                      .allowed = length < 2 ? 0 : size_min(size_max(length / 3, 1), MOST_EDITS)};
}

void spelling_consider(spelling *search, const char *candidate)
{
    size_t length = strlen(candidate);
    size_t edits = size_max(length, search->length) - size_min(length, search->length);
    if (edits > search->allowed || !within_edits(search->typed, candidate, search->allowed))
        return;
    while (!within_edits(search->typed, candidate, edits))
        edits++;
    /* Ties go by the alphabet, so that the order of the candidates does not matter. */
    if (!search->nearest || edits < search->allowed || strcmp(candidate, search->nearest) < 0)
        search->nearest = candidate;
    search->allowed = edits;
}

void spelling_consider_names(spelling *search, const hash_map *names)
{
    size_t cursor = 0;
    const map_entry *entry;
    for (size_t seen = 0; seen < MOST_CANDIDATES && (entry = map_next(names, &cursor)); seen++)
        spelling_consider(search, entry->pointer);
}
