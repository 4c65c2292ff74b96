#include "server/ops/exposition.h"

#include <stdio.h>

#include "protocol/json_write.h"

#define PREFIX "ecsd_"
#define APPEND(out, ...) append_texts(out, (const char *const[]){__VA_ARGS__, NULL})

static void append_texts(ecs_buffer *out, const char *const *texts)
{
    for (; *texts; texts++)
        buffer_append_text(out, *texts);
}

static metric begin(ecs_buffer *out, const char *name, const char *type, const char *help)
{
    APPEND(out, "# HELP ", PREFIX, name, " ", help, "\n");
    APPEND(out, "# TYPE ", PREFIX, name, " ", type, "\n");
    return (metric){out, name};
}

metric metric_gauge(ecs_buffer *out, const char *name, const char *help)
{
    return begin(out, name, "gauge", help);
}

metric metric_counter(ecs_buffer *out, const char *name, const char *help)
{
    return begin(out, name, "counter", help);
}

static void write_sample(metric self, const char *suffix, const char *label, const char *text,
                         double value)
{
    APPEND(self.out, PREFIX, self.name, suffix);
    if (label)
        APPEND(self.out, "{", label, "=\"", text, "\"}");
    buffer_append_byte(self.out, ' ');
    json_double(self.out, value);
    buffer_append_byte(self.out, '\n');
}

void metric_sample(metric self, double value)
{
    write_sample(self, "", NULL, NULL, value);
}

void metric_labelled(metric self, const char *label, const char *text, double value)
{
    write_sample(self, "", label, text, value);
}

void metric_histogram(ecs_buffer *out, const char *name, const char *help, const durations *noted)
{
    metric self = begin(out, name, "histogram", help);
    uint64_t count = 0;
    for (size_t i = 0; i <= DURATION_BOUNDS; i++) {
        char bound[32] = "+Inf";
        if (i < DURATION_BOUNDS)
            snprintf(bound, sizeof bound, "%g", seconds_of_ns(duration_bounds_ns[i]));
        count += figure_get(&noted->buckets[i]);
        write_sample(self, "_bucket", "le", bound, (double)count);
    }
    write_sample(self, "_sum", NULL, NULL, seconds_of_ns(figure_get(&noted->total_ns)));
    write_sample(self, "_count", NULL, NULL, (double)count);
}
