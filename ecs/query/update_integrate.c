/* Recognising the commonest system, `A += B * k` on every field of a component of floats, so that
 * it can run as one pass over the two columns. The result has the same bits as the general path's.
 */
#include "ecs/query/update.h"

/* Whether it reads a component of $this, at the same place and type as `field`. */
static bool reads_lane(const expression *node, const ecs_field *field)
{
    return node->kind == EXPRESSION_FIELD && node->owner->kind == GOAL_COMPONENT &&
           node->owner->source.variable == THIS_VARIABLE && node->field->type == field->type &&
           node->field->offset == field->offset;
}

/* Reads one field's assignment as an integration. It has no `rate` if it is not one. */
static integration match_lane(query_run *run, const assignment *assigned)
{
    const expression *sum = assigned->value;
    const ecs_field *field = assigned->place->field;
    integration found = {.component = assigned->place->owner->subject, .factor = 1};
    if ((!expression_is(sum, "+") && !expression_is(sum, "-")) ||
        !reads_lane(sum->arguments[0], field) || sum->arguments[0]->field != field)
        return found;

    const expression *change = sum->arguments[1];
    if (expression_is(change, "*")) {
        size_t scalar = change->arguments[0]->varies ? 1 : 0;
        if (change->arguments[scalar]->varies)
            return found;
        found.factor =
            *(const double *)expression_evaluate(run, change->arguments[scalar], &no_bindings);
        change = change->arguments[1 - scalar];
    }
    if (expression_is(sum, "-"))
        found.factor = -found.factor;
    if (reads_lane(change, field) &&
        change->owner->subject->layout.size == found.component->layout.size)
        found.rate = change->owner->subject;
    return found;
}

integration update_find_integration(const update *self)
{
    integration first = {0};
    for (size_t i = 0; i < self->count; i++) {
        const ecs_field *field = self->assignments[i].place->field;
        integration lane = match_lane(self->run, &self->assignments[i]);
        lane.type = field->type;
        first = i == 0 ? lane : first;
        if (lane.component != first.component || lane.rate != first.rate ||
            lane.type != first.type || lane.factor != first.factor ||
            (lane.type != ECS_F32 && lane.type != ECS_F64) ||
            lane.component->layout.fields.count != self->count)
            return (integration){0};
    }
    return first;
}
