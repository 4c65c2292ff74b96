#include "tests/history/support/writes.h"

#define PICK(random, ...) ARGS(__VA_ARGS__)[rng_below(random, COUNT_OF(ARGS(__VA_ARGS__)) - 1)]

void writes_prepare(client *c)
{
    call(c, "component.define {'name':'Health','fields':{'hp':'i32','note':'string'}}");
    call(c, "component.define {'name':'Frozen'}");
    call(c, "relation.define {'name':'Owns','fields':{'n':'u8'},'inverse':'OwnedBy'}");
    call(c, "relation.define {'name':'Near','symmetric':true}");
    call(c, "relation.define {'name':'Follows','exclusive':true,'on_delete_target':'delete'}");
    call(c, "system.define {'name':'heal','query':'Health','set':{'Health.hp':'Health.hp + 1'}}");
}

/* The name Odd comes and goes, as definitions that are alike in size but not in meaning. */
static const char *redefinition(rng *random)
{
    return PICK(random, "component.define {'name':'Odd','fields':{'a':'i32'}}",
                "component.define {'name':'Odd','fields':{'b':'f32'}}",
                "relation.define {'name':'Odd'}", "component.delete {'name':'Odd'}",
                "relation.delete {'name':'Odd'}");
}

static const char *choose(rng *random)
{
    size_t one = rng_below(random, 8);
    size_t other = rng_below(random, 8);
    size_t number = rng_below(random, 4);
    const char *relation = PICK(random, "ChildOf", "Near", "Follows", "Owns", "OwnedBy", "Odd");
    const char *component = PICK(random, "Health", "Frozen", "Odd");
    const char *edge =
        format("'source':'e%zu','relation':'%s','target':'e%zu'", one, relation, other);
    switch (rng_below(random, 14)) {
    case 0:
    case 1:
        return format("spawn {'name':'e%zu','components':{'%s':{}}}", one, component);
    case 2:
        return format("set {'entity':'e%zu','components':{'%s':{}}}", one, component);
    case 3:
        return format("set {'entity':'e%zu','components':{'Health':{'note':'n%zu'}}}", one, number);
    case 4:
        return format("remove {'entity':'e%zu','components':['%s']}", one, component);
    case 5:
    case 6:
    case 7:
        return format("relate {%s}", edge);
    case 8:
        return format("relate {%s,'data':{'n':%zu}}", edge, number);
    case 9:
        return format("unrelate {%s}", edge);
    case 10:
        return format("delete {'entity':'e%zu'}", one);
    case 11:
        return format("context.set {'values':{'k%zu':[%zu]}}", number, other);
    case 12:
        return redefinition(random);
    default:
        return "room.step";
    }
}

const cJSON *write_at_random(client *c, rng *random)
{
    const cJSON *outcome = NULL;
    while (!outcome) {
        post(c, "%s", choose(random));
        outcome = find(reply(c), "result");
    }
    return outcome;
}
