/* room.diff, mostly against a model: a room is a set of facts, which its events must carry over. */
#include "tests/history/support/writes.h"

enum {
    MOMENTS = 150,
    MOST_FACTS = 512,
};

typedef struct {
    const char *key; /* "ENTITY", "ENTITY Component" or "ENTITY Relation TARGET" */
    const char *value;
} fact;

typedef struct {
    long long tick;
    fact items[MOST_FACTS];
    size_t count;
} facts;

static fact *lookup(facts *self, const char *key)
{
    for (size_t i = 0; i < self->count; i++) {
        if (strcmp(self->items[i].key, key) == 0)
            return &self->items[i];
    }
    return NULL;
}

/* An empty record may be left out. */
static const char *value_text(const cJSON *value)
{
    return value ? printed(value) : "{}";
}

static void add(facts *self, const char *key, const cJSON *value)
{
    cr_assert_null(lookup(self, key), "%s is there already", key);
    cr_assert_lt(self->count, MOST_FACTS);
    self->items[self->count++] = (fact){key, value_text(value)};
}

static void take(facts *self, const char *key, const cJSON *value)
{
    fact *found = lookup(self, key);
    cr_assert_not_null(found, "%s is not there", key);
    cr_assert_str_eq(found->value, value_text(value));
    *found = self->items[--self->count];
}

static const cJSON *first_in(const cJSON *object, const char *key)
{
    return find(object, key) ? at(object, key)->child : NULL;
}

static void add_row(facts *self, const cJSON *row)
{
    long long entity = number_at(row, "entity");
    add(self, format("%lld", entity), find(row, "name"));
    for (const cJSON *part = first_in(row, "components"); part; part = part->next)
        add(self, format("%lld %s", entity, part->string), part);
    for (const cJSON *part = first_in(row, "relations"); part; part = part->next) {
        const cJSON *edge = strcmp(part->string, "OwnedBy") == 0 ? NULL : part->child;
        for (; edge; edge = edge->next)
            add(self, format("%lld %s %lld", entity, part->string, number_at(edge, "target")),
                find(edge, "data"));
    }
}

static void read_room(client *c, facts *self)
{
    const cJSON *all = call(c, "query {'query':'','return':'ids'}");
    self->tick = tick_of(all);
    for (const cJSON *entity = first_in(all, "entities"); entity; entity = entity->next)
        add_row(self, call(c, "get {'entity':%s}", printed(entity)));
}

static const char *living(facts *self, const cJSON *event, const char *end)
{
    const char *handle = printed(at(event, end));
    cr_assert_not_null(lookup(self, handle), "%s speaks of the dead", printed(event));
    return handle;
}

static void apply(facts *self, const cJSON *event)
{
    const char *kind = text_at(event, "event");
    if (strcmp(kind, "spawn") == 0 || strcmp(kind, "delete") == 0) {
        (*kind == 's' ? add : take)(self, printed(at(event, "entity")), find(event, "name"));
        return;
    }
    const char *entity = living(self, event, "entity");
    const char *key =
        find(event, "component")
            ? format("%s %s", entity, text_at(event, "component"))
            : format("%s %s %s", entity, text_at(event, "relation"), living(self, event, "target"));
    if (strcmp(kind, "set") == 0) {
        cr_assert_not(json_equal(at(event, "before"), at(event, "value")));
        take(self, key, at(event, "before"));
    }
    (strcmp(kind, "remove") == 0 ? take : add)(self, key, find(event, "value"));
}

static void assert_carries_over(client *c, facts state, facts *goal)
{
    const cJSON *diff = call(c, "room.diff {'from':%lld,'to':%lld}", state.tick, goal->tick);
    for (const cJSON *event = first_in(diff, "events"); event; event = event->next)
        apply(&state, event);
    cr_assert_eq(state.count, goal->count, "%s", printed(diff));
    for (size_t i = 0; i < state.count; i++) {
        const fact *wanted = lookup(goal, state.items[i].key);
        cr_assert(wanted && strcmp(wanted->value, state.items[i].value) == 0,
                  "%s is wrong after %s", state.items[i].key, printed(diff));
    }
}

E2E_TEST(diff, its_events_turn_one_state_into_the_other)
{
    client *c = start_in_arena("--snapshot-after 1");
    rng random = {7};
    static facts moments[MOMENTS];
    writes_prepare(c);
    for (size_t i = 0; i < MOMENTS; i++) {
        if (i == MOMENTS / 3)
            call(c, "room.snapshot {'label':'then'}");
        if (i == MOMENTS * 2 / 3)
            call(c, "room.restore {'snapshot':'then'}");
        write_at_random(c, &random);
        write_at_random(c, &random);
        read_room(c, &moments[i]);
    }
    for (size_t i = 0; i < MOMENTS; i++)
        assert_carries_over(c, moments[i], &moments[rng_below(&random, MOMENTS)]);
}

ROOM_TEST(diff, sees_definitions_and_context_change)
{
    call(c, "component.define {'name':'Gone'}");
    call(c, "component.define {'name':'Odd','fields':{'a':'i32'}}");
    call(c, "spawn {'name':'ada','components':{'Odd':{}}}");
    long long from = tick_of(call(c, "context.set {'values':{'same':1,'level':1}}"));
    call(c, "component.delete {'name':'Gone'}");
    call(c, "component.delete {'name':'Odd'}");
    call(c, "component.define {'name':'Odd','fields':{'b':'i32'}}");
    call(c, "relation.define {'name':'New'}");
    call(c, "set {'entity':'ada','components':{'Odd':{}}}");
    call(c, "context.set {'values':{'level':2,'rain':true}}");
    const cJSON *diff = call(c, "room.diff {'from':%lld}", from);
    assert_has(diff, "{'events':[{'event':'set','name':'ada','before':{'a':0},'value':{'b':0}}],"
                     "'definitions':{'added':['New'],'changed':['Odd'],'removed':['Gone']}}");
    assert_is(at(diff, "context"), "{'level':{'before':1,'value':2},'rain':{'value':true}}");
}

ROOM_TEST(diff, can_be_narrowed_and_cut_short)
{
    spawn_named(c, "ada");
    call(c, "room.snapshot {'label':'one'}");
    call(c, "spawn {'count':5}");
    call(c, "delete {'entity':'ada'}");
    call(c, "room.snapshot {'label':'two'}");
    call(c, "spawn");
    assert_has(call(c, "room.diff {'from_snapshot':'one','to_snapshot':'two','limit':0}"),
               "{'events':[],'counts':{'spawn':5,'delete':1}}");
    assert_has(call(c, "room.diff {'from_snapshot':'one','entity':'ada'}"),
               "{'events':[{'event':'delete','name':'ada'}],'counts':{'spawn':0}}");
    refused(c, "not_found", "room.diff {'from':1,'entity':'bob'}");
    refused(c, "invalid_params", "room.diff");
    refused(c, "invalid_params", "room.diff {'from':1,'from_snapshot':'one'}");
}

E2E_TEST(diff, past_the_limit_on_replies_is_refused)
{
    client *c = start_in_arena("--max-reply 16KB");
    call(c, "spawn {'count':900}");
    assert_mentions(refused(c, "limit", "room.diff {'from':0}"), "--max-reply");
}

ROOM_TEST(diff, that_is_cut_counts_its_events_by_definition)
{
    call(c, "component.define {'name':'Old'}");
    call(c, "component.define {'name':'A','fields':{'n':'i32'}}");
    call(c, "spawn {'count':5,'components':{'Old':{},'A':{}}}");
    call(c, "room.snapshot {'label':'then'}");
    call(c, "delete {'entity':5}");
    call(c, "component.delete {'name':'Old'}");
    call(c, "component.define {'name':'New'}");
    call(c, "spawn {'count':2,'components':{'New':{},'A':{}}}");
    call(c, "update {'query':'A','set':{'A.n':'1'}}");
    assert_has(call(c, "room.diff {'from_snapshot':'then','limit':16}"),
               "{'breakdown':[{'event':'remove','definition':'Old','count':5},"
               "{'event':'remove','definition':'A','count':1},"
               "{'event':'add','definition':'New','count':2},"
               "{'event':'add','definition':'A','count':2},"
               "{'event':'set','definition':'A','count':4}]}");
    cr_assert_null(find(call(c, "room.diff {'from_snapshot':'then','limit':17}"), "breakdown"));
}
