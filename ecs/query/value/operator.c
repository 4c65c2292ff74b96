/* Applying a kernel to arguments: which types go together, and what comes of them. */
#include <math.h>

#include "ecs/query/value/compiler.h"

static bool is_number(const expression *node)
{
    return node->type == ECS_SCALAR_NUMBER || node->type == ECS_SCALAR_FLOAT;
}

static expression *kernel_node(compiler *with, const kernel_entry *entry, ecs_scalar_type type,
                               text_place at, expression *const arguments[3])
{
    expression *node = compiler_node(with, EXPRESSION_KERNEL, type, at, arguments);
    if (node)
        node->operation = entry;
    return node;
}

/* Brings one side of a comparison to the terms of the other. */
static expression *adapt(compiler *with, expression *side, const expression *other,
                         bool is_ordering)
{
    if (side->kind != EXPRESSION_CONSTANT)
        return side;
    bool means_entity = other->type == ECS_SCALAR_ENTITY && !(is_ordering && is_number(side));
    if (means_entity || side->type == ECS_SCALAR_ENTITY)
        return compiler_as_entity(with, side);
    /* An f32 that was set to 0.1 reads back as 0.1, and so must equal it. */
    if (other->type == ECS_SCALAR_FLOAT && side->type == ECS_SCALAR_NUMBER &&
        isfinite((float)side->constant.number))
        return compiler_constant(
            with, (ecs_scalar){ECS_SCALAR_FLOAT, .number = (float)side->constant.number}, side->at);
    return compiler_as_value(with, side);
}

static bool are_comparable(const expression *a, const expression *b)
{
    bool a_counts = is_number(a) || a->type == ECS_SCALAR_ENTITY;
    bool b_counts = is_number(b) || b->type == ECS_SCALAR_ENTITY;
    return a->type == b->type || (a_counts && b_counts);
}

static expression *compare(compiler *with, const kernel_entry *entry, text_place at, expression *a,
                           expression *b)
{
    static const ecs_scalar untrue = {ECS_SCALAR_BOOL};
    bool is_ordering = entry->name[0] == '<' || entry->name[0] == '>';
    if (a->type == ECS_SCALAR_MISSING || b->type == ECS_SCALAR_MISSING)
        return compiler_constant(with, untrue, at);
    a = adapt(with, a, b, is_ordering);
    b = a && a->type != ECS_SCALAR_MISSING ? adapt(with, b, a, is_ordering) : a;
    if (!b || b->type == ECS_SCALAR_MISSING)
        return compiler_constant(with, untrue, at);
    if (!are_comparable(a, b)) {
        run_refuse(with->run, at, "%s cannot be compared with %s", type_phrase(a->type),
                   type_phrase(b->type));
        return NULL;
    }

    bool are_entities = a->type == ECS_SCALAR_ENTITY && b->type == ECS_SCALAR_ENTITY;
    if (type_is_text(a->type)) {
        a = compiler_node(with, EXPRESSION_TEXT_ORDER, ECS_SCALAR_NUMBER, at,
                          (expression *[3]){a, b});
        b = compiler_constant(with, (ecs_scalar){ECS_SCALAR_NUMBER}, at);
    }
    expression *node = kernel_node(with, entry, ECS_SCALAR_BOOL, at, (expression *[3]){a, b});
    if (node)
        node->is_equality = are_entities && entry->name[0] == '=';
    return node;
}

/* The last two arguments are what it chooses between. */
static expression *choose(compiler *with, const kernel_entry *entry, text_place at,
                          expression *arguments[3])
{
    expression **options = &arguments[entry->arity - 2];
    ECS_ASSERT(arguments[0] && options[0] && options[1]);
    if (entry->arity == 3 && arguments[0]->type != ECS_SCALAR_BOOL &&
        arguments[0]->type != ECS_SCALAR_MISSING) {
        run_refuse(with->run, arguments[0]->at, "if() starts with a comparison, and this is %s",
                   type_phrase(arguments[0]->type));
        return NULL;
    }
    ecs_scalar_type type = options[0]->type ? options[0]->type : options[1]->type;
    for (size_t i = 0; i < 2; i++) {
        if (options[i]->type == ECS_SCALAR_MISSING && type_is_text(type)) {
            options[i] = compiler_constant(with, (ecs_scalar){type}, at);
        } else if (options[i]->type != ECS_SCALAR_MISSING && options[i]->type != type) {
            if (!is_number(options[0]) || !is_number(options[1]))
                run_refuse(with->run, at, "%s() cannot choose between %s and %s", entry->name,
                           type_phrase(type), type_phrase(options[i]->type));
            type = ECS_SCALAR_NUMBER;
        }
        if (!options[i])
            return NULL;
    }
    return type_is_text(type) ? compiler_node(with, EXPRESSION_TEXT_CHOICE, type, at, arguments)
                              : kernel_node(with, entry, type, at, arguments);
}

expression *compiler_apply(compiler *with, const char *name, text_place at, expression *a,
                           expression *b, expression *c)
{
    if (!run_is_sound(with->run))
        return NULL;
    const kernel_entry *entry = kernel_find(name);
    if (entry->result == RESULT_TRUTH)
        return compare(with, entry, at, a, b);

    expression *arguments[3] = {a, b, c};
    for (size_t i = 0; i < COUNT_OF(arguments) && arguments[i]; i++) {
        if (compiler_as_value(with, arguments[i]) && entry->result == RESULT_NUMBER &&
            type_is_text(arguments[i]->type))
            run_refuse(with->run, arguments[i]->at, "\"%s\" works on numbers, and this is %s", name,
                       type_phrase(arguments[i]->type));
    }
    if (!run_is_sound(with->run))
        return NULL;
    return entry->result == RESULT_CHOICE
               ? choose(with, entry, at, arguments)
               : kernel_node(with, entry, ECS_SCALAR_NUMBER, at, arguments);
}
