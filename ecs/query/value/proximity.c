#include "ecs/query/value/proximity.h"

static bool has_axes(const goal *owner)
{
    const ecs_definition *type = &owner_type(owner)->view;
    return numeric_field(type, "x") && numeric_field(type, "y");
}

bool proximity_read(const expression *test, proximity *found)
{
    const char *name = test->kind == EXPRESSION_KERNEL ? test->operation->name : "";
    if (name[0] != '<' && name[0] != '>')
        return false;
    const goal *const *ends = test->arguments[name[0] == '>']->ends;
    *found = (proximity){{ends[0], ends[1]}, test->arguments[name[0] == '<']};
    return ends[0] && !found->radius->varies && has_axes(ends[0]) && has_axes(ends[1]);
}

bool proximity_reach(query_run *run, expression *radius, double *reach)
{
    double length = *(const double *)expression_evaluate(run, radius, &no_bindings);
    *reach = length * (1 + 0x1p-20);
    /* Outside this range, a square may underflow or overflow. */
    return length > 0x1p-400 && length < 0x1p400;
}
