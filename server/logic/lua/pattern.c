/* Lua's matcher backtracks, and no hook can stop it. So where a pattern could take long on its
 * subject, the search is first rehearsed here, with every step counted. What a class holds is asked
 * of Lua itself, and a malformed pattern is left for it to refuse. */
#include "server/logic/lua/sandbox.h"

enum {
    HARMLESS_STEPS = 1000 * 1000,
    STEPS_PER_CHARGE = 1 << 16,
    BYTE_VALUES = 256,
    MOST_CAPTURES = 32, /* these two are Lua's limits */
    MOST_CHOICES = 200,
};

typedef enum {
    ITEM_CLASS,
    ITEM_OPEN,
    ITEM_CLOSE,
    ITEM_REPEAT_CAPTURE,
    ITEM_BALANCE,
    ITEM_FRONTIER,
    ITEM_END_ANCHOR,
    ITEM_DONE,
} item_kind;

typedef struct {
    item_kind kind;
    char quantifier; /* or 0 */
    char brackets[2];
    size_t capture;
    bool closes_position; /* the second half of (), which no %1 can match */
    uint64_t members[BYTE_VALUES / 64];
} pattern_item;

typedef struct {
    lua_State *L;
    lua_CFunction gsub;
    const char *subject;
    const char *end;
    uint64_t uncharged;
    const char *captures[MOST_CAPTURES][2];
} rehearsal;

static bool holds(const pattern_item *item, char byte)
{
    return item->members[(unsigned char)byte / 64] >> (unsigned char)byte % 64 & 1;
}

static void toggle(pattern_item *item, char byte)
{
    item->members[(unsigned char)byte / 64] ^= (uint64_t)1 << (unsigned char)byte % 64;
}

/* Where the class that starts here ends, or NULL if it does not. */
static const char *end_of_class(const char *at, const char *end)
{
    if (*at != '[')
        return *at != '%' ? at + 1 : (at + 1 < end ? at + 2 : NULL);
    const char *first = at + 1 + (at[1] == '^');
    for (at = first; at < end && (*at != ']' || at == first);)
        at += *at == '%' ? 2 : 1;
    return at < end ? at + 1 : NULL;
}

static void learn_class(const rehearsal *self, pattern_item *item, const char *text, size_t length)
{
    if (length == 1 && *text != '.') {
        toggle(item, *text);
        return;
    }
    char bytes[BYTE_VALUES];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (char)i;
    lua_pushcfunction(self->L, self->gsub);
    lua_pushlstring(self->L, bytes, sizeof bytes);
    lua_pushlstring(self->L, text, length);
    lua_pushliteral(self->L, "");
    lua_call(self->L, 3, 1);
    size_t count;
    const char *outsiders = lua_tolstring(self->L, -1, &count);
    memset(item->members, 0xff, sizeof item->members);
    while (count > 0)
        toggle(item, outsiders[--count]);
    lua_pop(self->L, 1);
    charge_steps(self->L, BYTE_VALUES);
}

/* Reads one item that is not a bracket of a capture. Gives where it ends, or NULL. */
static const char *read_item(const rehearsal *self, pattern_item *item, const char *at,
                             const char *end)
{
    if (at[0] == '$' && at + 1 == end) {
        item->kind = ITEM_END_ANCHOR;
        return end;
    }
    if (at[0] == '%' && (at[1] == '0' || (at[1] == 'f' && at[2] != '[')))
        return NULL;
    if (at[0] == '%' && at[1] >= '1' && at[1] <= '9') {
        *item = (pattern_item){ITEM_REPEAT_CAPTURE, .capture = (size_t)(at[1] - '1')};
        return at + 2;
    }
    if (at[0] == '%' && at[1] == 'b') {
        if (end - at < 4)
            return NULL;
        *item = (pattern_item){ITEM_BALANCE, .brackets = {at[2], at[3]}};
        return at + 4;
    }
    item->kind = at[0] == '%' && at[1] == 'f' ? ITEM_FRONTIER : ITEM_CLASS;
    at += item->kind == ITEM_FRONTIER ? 2 : 0;
    const char *after = at < end ? end_of_class(at, end) : NULL;
    if (!after)
        return NULL;
    learn_class(self, item, at, (size_t)(after - at));
    if (item->kind == ITEM_CLASS && *after && strchr("*+-?", *after))
        item->quantifier = *after++;
    return after;
}

static void read_items(const rehearsal *self, pattern_item *item, const char *at, const char *end)
{
    size_t open[MOST_CAPTURES];
    for (size_t depth = 0, captures = 0; at && at < end; item += at != NULL) {
        *item = (pattern_item){ITEM_DONE};
        if (*at == '(' && captures < MOST_CAPTURES)
            *item = (pattern_item){ITEM_OPEN, .capture = open[depth++] = captures++};
        else if (*at == ')' && depth > 0)
            *item = (pattern_item){ITEM_CLOSE, .capture = open[--depth],
                                   .closes_position = item[-1].kind == ITEM_OPEN};
        at = item->kind != ITEM_DONE ? at + 1 : read_item(self, item, at, end);
    }
    item->kind = ITEM_DONE;
}

static void count_steps(rehearsal *self, size_t steps)
{
    self->uncharged += steps;
    if (self->uncharged >= STEPS_PER_CHARGE) {
        charge_steps(self->L, self->uncharged);
        self->uncharged = 0;
    }
}

static const char *pass_balanced(rehearsal *self, const pattern_item *item, const char *at)
{
    if (at == self->end || *at != item->brackets[0])
        return NULL;
    for (size_t depth = 1; ++at < self->end; count_steps(self, 1)) {
        if (*at == item->brackets[1] && --depth == 0)
            return at + 1;
        depth += *at == item->brackets[0] && *at != item->brackets[1];
    }
    return NULL;
}

static const char *pass_repeated(rehearsal *self, const char *start, const char *end,
                                 const char *at)
{
    if (!end || end < start || end - start > self->end - at)
        return NULL;
    size_t length = (size_t)(end - start);
    count_steps(self, length / 16);
    return memcmp(at, start, length) == 0 ? at + length : NULL;
}

/* Matches an item that involves no choice, and gives where it ends or NULL. */
static const char *pass(rehearsal *self, const pattern_item *item, const char *at)
{
    const char **capture = self->captures[item->capture];
    switch (item->kind) {
    case ITEM_OPEN:
        return capture[0] = at;
    case ITEM_CLOSE:
        capture[1] = item->closes_position ? NULL : at;
        return at;
    case ITEM_REPEAT_CAPTURE:
        return pass_repeated(self, capture[0], capture[1], at);
    case ITEM_BALANCE:
        return pass_balanced(self, item, at);
    case ITEM_FRONTIER: /* a Lua string ends in a zero byte */
        return !holds(item, (char)(at > self->subject ? at[-1] : 0)) && holds(item, *at) ? at
                                                                                         : NULL;
    case ITEM_END_ANCHOR:
        return at == self->end ? at : NULL;
    default:
        return at < self->end && holds(item, *at) ? at + 1 : NULL;
    }
}

// NOLINTNEXTLINE(misc-no-recursion): `choices` bounds it
static const char *rehearse(rehearsal *self, const pattern_item *item, const char *at,
                            size_t choices)
{
    for (; at && item->kind != ITEM_DONE; item++) {
        count_steps(self, 1);
        if (!item->quantifier)
            at = pass(self, item, at);
        else if (pass(self, item, at))
            break;
        else if (item->quantifier == '+')
            at = NULL;
    }
    if (!at || item->kind == ITEM_DONE)
        return at;
    if (choices == MOST_CHOICES)
        luaL_error(self->L, "pattern too complex");

    const char *found = NULL;
    if (item->quantifier == '-') {
        for (; at && !found; at = pass(self, item, at))
            found = rehearse(self, item + 1, at, choices + 1);
        return found;
    }
    size_t longest = 1;
    while (item->quantifier != '?' && pass(self, item, at + longest))
        longest++;
    count_steps(self, longest);
    for (size_t taken = longest + 1; !found && taken-- > (item->quantifier == '+');)
        found = rehearse(self, item + 1, at + taken, choices + 1);
    return found;
}

/* A bound on the steps, as if every character that might be a quantifier were one. */
static double worst_case(const char *pattern, size_t length, size_t subject_length)
{
    double positions = (double)subject_length + 1;
    double steps = positions * (double)length;
    for (size_t i = 0; i < length && steps <= HARMLESS_STEPS; i++) {
        bool is_scan =
            i > 0 && pattern[i - 1] == '%' && pattern[i] && strchr("b123456789", pattern[i]);
        if (is_scan || (pattern[i] && strchr("*+-", pattern[i])))
            steps *= positions;
        else if (pattern[i] == '?')
            steps *= 2;
    }
    return steps;
}

/* A start counts from 1, or back from the end. It may be past the end. */
static size_t offset_of(lua_Integer start, size_t size)
{
    if (start > 0)
        return (size_t)start - 1;
    return start == 0 || start < -(lua_Integer)size ? 0 : (size_t)((lua_Integer)size + start);
}

void pattern_charge(lua_State *L, pattern_search search, lua_CFunction gsub)
{
    size_t size;
    size_t length;
    const char *subject = luaL_checklstring(L, 1, &size);
    const char *pattern = luaL_checklstring(L, 2, &length);
    charge_steps(L, 1);
    if (worst_case(pattern, length, size) <= HARMLESS_STEPS)
        return;

    rehearsal self = {L, gsub, subject, subject + size};
    bool is_anchored = *pattern == '^' && search.may_anchor;
    pattern_item *items = lua_newuserdatauv(L, (length + 1) * sizeof *items, 0);
    read_items(&self, items, pattern + is_anchored, pattern + length);

    const char *last_end = NULL;
    for (size_t from = offset_of(search.start, size); from <= size && search.most_matches > 0;) {
        const char *found = rehearse(&self, items, subject + from, 0);
        if (is_anchored)
            break;
        bool is_match = found && found != last_end;
        search.most_matches -= is_match;
        from = is_match ? (size_t)(found - subject) : from + 1;
        last_end = is_match ? found : last_end;
    }
    charge_steps(L, self.uncharged);
    lua_pop(L, 1);
}

bool pattern_is_plain(lua_State *L)
{
    size_t length;
    const char *pattern = luaL_optlstring(L, 2, "", &length);
    for (size_t i = 0; i < length; i++) {
        if (pattern[i] && strchr("^$*+?.([%-", pattern[i]))
            return false;
    }
    return true;
}

/* Lua's own can take the product of the two lengths, where memmem() takes their sum. */
int find_plain(lua_State *L)
{
    size_t size;
    size_t length;
    const char *subject = luaL_checklstring(L, 1, &size);
    const char *wanted = luaL_checklstring(L, 2, &length);
    size_t from = offset_of(luaL_optinteger(L, 3, 1), size);
    charge_steps(L, 1);
    const char *found = from <= size ? memmem(subject + from, size - from, wanted, length) : NULL;
    if (!found) {
        luaL_pushfail(L);
        return 1;
    }
    lua_pushinteger(L, found - subject + 1);
    lua_pushinteger(L, found - subject + (lua_Integer)length);
    return 2;
}
