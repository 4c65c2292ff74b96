/* Writing a question out. */
#include "tests/query/model/wording.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    wording *worded;
    scene *stage;
    size_t length;
} writer;

__attribute__((format(printf, 2, 3))) static void put(writer *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    out->length += (size_t)vsnprintf(out->worded->summary + out->length, LONGEST_TEXT - out->length,
                                     format, arguments);
    va_end(arguments);
    if (out->length >= LONGEST_TEXT)
        cr_assert_fail("the text is too long");
}

static void put_arg(writer *out, ecs_entity entity)
{
    const char *name = ecs_name(out->stage->f->world, entity);
    ecs_query_options *options = &out->worded->options;
    put(out, "$%s", name);
    for (size_t i = 0; i < options->arg_count; i++) {
        if (options->args[i].name == name)
            return;
    }
    out->worded->args[options->arg_count++] =
        (ecs_arg){name, entity % 2 ? (ecs_scalar){ECS_SCALAR_STRING, .text = name}
                                   : (ecs_scalar){ECS_SCALAR_ENTITY, .entity = entity}};
}

static bool is_self(ref subject)
{
    return subject.is_variable && (subject.number == THIS || subject.number >= FIRST_NESTED);
}

static bool is_any(ref subject)
{
    return !subject.is_variable && subject.number == ANYONE;
}

static void put_ref(writer *out, ref subject, int spelling)
{
    if (is_self(subject)) {
        put(out, "$this");
    } else if (subject.is_variable) {
        put(out, "$%c", 'x' + subject.number - 1);
    } else if (is_any(subject)) {
        put(out, "*");
    } else if (spelling % 4 == 0) {
        put(out, "#%" PRIu64, out->stage->handles[subject.number]);
    } else if (spelling % 4 == 1) {
        put_arg(out, out->stage->handles[subject.number]);
    } else {
        put(out, spelling % 4 == 2 ? "\"%s\"" : "%s",
            ecs_name(out->stage->f->world, out->stage->handles[subject.number]));
    }
}

static bool omits_source(const node *subject)
{
    return is_self(subject->source) && subject->spelling % 5 > 0;
}

static const char *relation_name(const writer *out, const node *subject)
{
    return subject->relation == ANY_RELATION ? "*" : out->stage->relations[subject->relation]->name;
}

static void put_edge(writer *out, const node *edge, ref target)
{
    put(out, "%s%s", relation_name(out, edge), edge->kind == NODE_PATH ? "+" : "");
    if (omits_source(edge) && is_any(target) && edge->spelling % 3 > 0)
        return;
    put(out, "(");
    if (!omits_source(edge)) {
        put_ref(out, edge->source, edge->spelling);
        put(out, ", ");
    }
    put_ref(out, target, edge->spelling / 4);
    put(out, ")");
}

/* Writes the source between two texts, unless it goes without saying. */
static void put_source(writer *out, const char *before, const node *subject, const char *after)
{
    if (omits_source(subject))
        return;
    put(out, "%s", before);
    put_ref(out, subject->source, subject->spelling);
    put(out, "%s", after);
}

// NOLINTBEGIN(misc-no-recursion): no deeper than the question

static void put_node(writer *out, const node *subject);

static void put_children(writer *out, const node *parent, const char *opening,
                         const char *separator, const char *closing)
{
    int order[MOST_CHILDREN] = {0, 1, 2, 3};
    for (int i = parent->count; (parent->kind == NODE_GROUP || parent->kind == NODE_HAS) && i > 1;
         i--) {
        int other = scene_below(out->stage, i);
        int last = order[i - 1];
        order[i - 1] = order[other];
        order[other] = last;
    }
    put(out, "%s", opening);
    for (int i = 0; i < parent->count; i++) {
        const node *child = parent->children[order[i]];
        bool needs_brackets = child->kind == NODE_EITHER && parent->kind < NODE_GROUP;
        put(out, "%s%s", i > 0 ? separator : "", needs_brackets ? "(" : "");
        put_node(out, child);
        put(out, "%s", needs_brackets ? ")" : "");
    }
    put(out, "%s", closing);
}

static void put_field(writer *out, const node *field)
{
    const node *owner = field->children[0];
    const ecs_definition *type = owner->kind == NODE_EDGE
                                     ? out->stage->relations[owner->relation]
                                     : out->stage->components[owner->component];
    put_node(out, owner);
    put(out, ".%s", type->fields[field->number].name);
}

static void put_node(writer *out, const node *subject)
{
    static const char *const comparisons[] = {" == ", " != ", " < ", " >= "};
    static const char *const punctuation[][3] = {
        [NODE_NOT] = {"!", "", ""},
        [NODE_OPTIONAL] = {"?", "", ""},
        [NODE_EITHER] = {"", " || ", ""},
        [NODE_GROUP] = {"(", ", ", ")"},
        [NODE_HAS] = {"has(", ", ", ")"},
        [NODE_DIFFERENCE] = {"(", " - ", ")"},
        [NODE_COALESCE] = {"coalesce(", ", ", ")"},
    };
    const char *component = out->stage->components[subject->component]->name;
    switch (subject->kind) {
    case NODE_COMPONENT:
        put(out, "%s", component);
        put_source(out, "(", subject, ")");
        break;
    case NODE_EDGE:
    case NODE_PATH:
        put_edge(out, subject, subject->target);
        break;
    case NODE_UP:
        put(out, "up(%s, %s)", relation_name(out, subject), component);
        break;
    case NODE_COMPARISON:
        put_children(out, subject, "", comparisons[subject->number], "");
        break;
    case NODE_NESTED:
        put_edge(out, subject->children[0], (ref){false, ANYONE});
        put(out, " -> ");
        put_node(out, subject->children[1]);
        break;
    case NODE_NUMBER:
        put(out, "%d", subject->number);
        break;
    case NODE_ENTITY:
        put_ref(out, subject->source, subject->spelling);
        break;
    case NODE_FIELD:
        put_field(out, subject);
        break;
    case NODE_TARGET:
    case NODE_DEPTH:
        put(out, "%s(%s", subject->kind == NODE_DEPTH ? "depth" : "target",
            relation_name(out, subject));
        put_source(out, ", ", subject, "");
        put(out, ")");
        break;
    default:
        put_children(out, subject, punctuation[subject->kind][0], punctuation[subject->kind][1],
                     punctuation[subject->kind][2]);
    }
}

// NOLINTEND(misc-no-recursion)

/* Ends the text before, labels the next, and gives where that starts. */
static const char *begin_text(writer *out, const char *label)
{
    put(out, "%c%s: ", '\0', label);
    return out->worded->summary + out->length;
}

static const char *put_value(writer *out, const question *asked, int column)
{
    static const char *const aggregates[] = {"count(", "sum(", "avg(", "min(", "max("};
    bool is_aggregate = asked->kind == ASK_AGGREGATES;
    const char *text = begin_text(out, "value");
    put(out, "%s", is_aggregate ? aggregates[asked->aggregates[column]] : "");
    put_node(out, asked->values[column]);
    put(out, "%s", is_aggregate ? ")" : "");
    return text;
}

void wording_create(wording *worded, scene *stage, const question *asked)
{
    writer out = {worded, stage};
    worded->options =
        (ecs_query_options){worded->args, .offset = asked->offset, .limit = &asked->limit};
    put(&out, "seed %" PRIu64 ", offset %" PRIu64 ", limit %" PRId64, stage->seed, asked->offset,
        (int64_t)asked->limit);

    const char *values[MOST_EXPRESSIONS];
    const char *keys[MOST_EXPRESSIONS];
    ecs_assignment set[MOST_EXPRESSIONS];
    ecs_query_text text = {begin_text(&out, "terms"), values, .order_by = keys, .set = set};
    put_children(&out, asked->terms, "", ", ", "");
    for (int i = 0; i < asked->value_count; i++) {
        if (asked->kind != ASK_UPDATE) {
            values[text.select_count++] = put_value(&out, asked, i);
            continue;
        }
        set[i].field = begin_text(&out, "set");
        put_node(&out, asked->places[i]);
        set[text.set_count++].expression = put_value(&out, asked, i);
    }
    for (int i = 0; i < asked->key_count; i++) {
        keys[text.order_by_count++] = begin_text(&out, "order_by");
        put_node(&out, asked->keys[i]);
        put(&out, "%s", asked->is_descending[i] ? " desc" : "");
    }

    ecs_status status = ecs_query_create_with(stage->f->world, &text, &worded->query);
    for (char *end; (end = memchr(worded->summary, '\0', out.length));)
        *end = '\n';
    if (status != ECS_OK)
        cr_assert_fail("%s\n%s", ecs_last_error(stage->f->world)->message, worded->summary);
}
