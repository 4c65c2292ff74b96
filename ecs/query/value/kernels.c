#include "ecs/query/value/kernels.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "ecs/base/memory.h"

/* name, function, arity, result, and the formula of a[i], b[i] and c[i]. Those that are named for
 * their formulas are parts of distance(), and no query can call them. */
#define VECTOR_KERNELS(X)                                                                          \
    X("+", add, 2, NUMBER, a[i] + b[i])                                                            \
    X("-", subtract, 2, NUMBER, a[i] - b[i])                                                       \
    X("*", multiply, 2, NUMBER, a[i] * b[i])                                                       \
    X("/", divide, 2, NUMBER, a[i] / b[i])                                                         \
    X("==", equal, 2, TRUTH, a[i] == b[i] ? 1.0 : 0.0)                                             \
    X("!=", unequal, 2, TRUTH, ((a[i] < b[i]) | (a[i] > b[i])) ? 1.0 : 0.0)                        \
    X("<", less, 2, TRUTH, a[i] < b[i] ? 1.0 : 0.0)                                                \
    X("<=", at_most, 2, TRUTH, a[i] <= b[i] ? 1.0 : 0.0)                                           \
    X(">", greater, 2, TRUTH, a[i] > b[i] ? 1.0 : 0.0)                                             \
    X(">=", at_least, 2, TRUTH, a[i] >= b[i] ? 1.0 : 0.0)                                          \
    X("(a-b)^2", gap, 2, NUMBER, (a[i] - b[i]) * (a[i] - b[i]))                                    \
    X("(a-b)^2+c", add_gap, 3, NUMBER, c[i] + (a[i] - b[i]) * (a[i] - b[i]))                       \
    X("negate", negate, 1, NUMBER, -a[i])                                                          \
    X("abs", abs, 1, NUMBER, fabs(a[i]))                                                           \
    X("sqrt", sqrt, 1, NUMBER, sqrt(a[i]))                                                         \
    X("square", square, 1, NUMBER, a[i] * a[i])                                                    \
    X("floor", floor, 1, NUMBER, floor(a[i]))                                                      \
    X("ceil", ceil, 1, NUMBER, ceil(a[i]))                                                         \
    X("trunc", trunc, 1, NUMBER, trunc(a[i]))                                                      \
    X("sign", sign, 1, NUMBER, a[i] > 0 ? 1.0 : (a[i] < 0 ? -1.0 : a[i]))                          \
    X("clamp", clamp, 3, NUMBER, clamped(a[i], b[i], c[i]))                                        \
    X("lerp", lerp, 3, NUMBER, a[i] + (b[i] - a[i]) * c[i])                                        \
    X("if", choose, 3, CHOICE, a[i] > 0 ? b[i] : c[i])

#define FOLDING_KERNELS(X)                                                                         \
    X("min", min, 2, NUMBER, smaller(a[i], b[i]))                                                  \
    X("max", max, 2, NUMBER, larger(a[i], b[i]))                                                   \
    X("coalesce", coalesce, 2, CHOICE, isnan(a[i]) ? b[i] : a[i])

/* These call the C library for each number. */
#define SCALAR_KERNELS(X)                                                                          \
    X("%", remainder, 2, NUMBER, fmod(a[i], b[i]))                                                 \
    X("round", round, 1, NUMBER, round(a[i]))                                                      \
    X("pow", pow, 2, NUMBER, isunordered(a[i], b[i]) ? NAN : pow(a[i], b[i]))                      \
    X("hypot", hypot, 2, NUMBER, isunordered(a[i], b[i]) ? NAN : hypot(a[i], b[i]))                \
    X("exp", exp, 1, NUMBER, exp(a[i]))                                                            \
    X("log", log, 1, NUMBER, log(a[i]))                                                            \
    X("log2", log2, 1, NUMBER, log2(a[i]))                                                         \
    X("log10", log10, 1, NUMBER, log10(a[i]))                                                      \
    X("sin", sin, 1, NUMBER, sin(a[i]))                                                            \
    X("cos", cos, 1, NUMBER, cos(a[i]))                                                            \
    X("tan", tan, 1, NUMBER, tan(a[i]))                                                            \
    X("asin", asin, 1, NUMBER, asin(a[i]))                                                         \
    X("acos", acos, 1, NUMBER, acos(a[i]))                                                         \
    X("atan", atan, 1, NUMBER, atan(a[i]))                                                         \
    X("atan2", atan2, 2, NUMBER, atan2(a[i], b[i]))                                                \
    X("pi", pi, 0, NUMBER, M_PI)

/* Unlike fmin() and fmax(), these keep a missing value missing. */
ALWAYS_INLINE double smaller(double a, double b)
{
    return ((a < b) | isnan(a)) ? a : b;
}

ALWAYS_INLINE double larger(double a, double b)
{
    return ((a > b) | isnan(a)) ? a : b;
}

/* As smaller(larger()), which the compiler cannot vectorise. */
ALWAYS_INLINE double clamped(double value, double low, double high)
{
    double raised = value > low ? value : low;
    double within = raised < high ? raised : high;
    return isunordered(value, low) ? NAN : within;
}

#define DEFINE_KERNEL(name, function, arity, result, formula)                                      \
    static void kernel_##function(double *restrict out, const double *a, const double *b,          \
                                  const double *c, size_t count)                                   \
    {                                                                                              \
        (void)a, (void)b, (void)c;                                                                 \
        for (size_t i = 0; i < count; i++)                                                         \
            out[i] = (formula);                                                                    \
    }
#define DEFINE_WIDE_KERNEL(...) WIDE DEFINE_KERNEL(__VA_ARGS__)

VECTOR_KERNELS(DEFINE_WIDE_KERNEL)
FOLDING_KERNELS(DEFINE_WIDE_KERNEL)
SCALAR_KERNELS(DEFINE_KERNEL)

#define ENTRY(name, function, arity, result, formula)                                              \
    {name, arity, kernel_##function, RESULT_##result},
#define FOLDING_ENTRY(name, function, arity, result, formula)                                      \
    {name, arity, kernel_##function, RESULT_##result, true},

const kernel_entry kernels[] = {VECTOR_KERNELS(ENTRY) FOLDING_KERNELS(FOLDING_ENTRY)
                                    SCALAR_KERNELS(ENTRY){0}};

const kernel_entry *kernel_find(const char *name)
{
    const kernel_entry *entry = kernels;
    while (entry->name && !is_same_word(entry->name, name))
        entry++;
    return entry->name ? entry : NULL;
}

/* field type, C type, and the open interval of the numbers that truncate or round into it */
#define NUMBER_TYPES(X)                                                                            \
    X(ECS_BOOL, bool, -1.0, 2.0)                                                                   \
    X(ECS_I8, int8_t, INT8_MIN - 1.0, INT8_MAX + 1.0)                                              \
    X(ECS_I16, int16_t, INT16_MIN - 1.0, INT16_MAX + 1.0)                                          \
    X(ECS_I32, int32_t, INT32_MIN - 1.0, INT32_MAX + 1.0)                                          \
    X(ECS_I64, int64_t, -0x1p53, 0x1p53)                                                           \
    X(ECS_U8, uint8_t, -1.0, UINT8_MAX + 1.0)                                                      \
    X(ECS_U16, uint16_t, -1.0, UINT16_MAX + 1.0)                                                   \
    X(ECS_U32, uint32_t, -1.0, UINT32_MAX + 1.0)                                                   \
    X(ECS_F32, float, -0x1.ffffffp127, 0x1.ffffffp127)                                             \
    X(ECS_F64, double, -INFINITY, INFINITY)

/* Expands a loop once for each small stride, as a stride must be constant to be vectorised. */
#define BY_LANES(LOOP, type)                                                                       \
    lanes = stride / sizeof(type);                                                                 \
    if (lanes == 1) {                                                                              \
        LOOP(type, 1)                                                                              \
    } else if (lanes == 2) {                                                                       \
        LOOP(type, 2)                                                                              \
    } else if (lanes == 3) {                                                                       \
        LOOP(type, 3)                                                                              \
    } else if (lanes == 4) {                                                                       \
        LOOP(type, 4)                                                                              \
    } else {                                                                                       \
        LOOP(type, lanes)                                                                          \
    }

#define LOAD_LOOP(type, lanes)                                                                     \
    for (size_t i = 0; i < count; i++)                                                             \
        out[i] = (double)((const type *)(const void *)cells)[i * (lanes)];

#define LOAD_CASE(field_type, type, low, high)                                                     \
    case field_type:                                                                               \
        BY_LANES(LOAD_LOOP, type)                                                                  \
        break;

WIDE static void load(double *restrict out, const char *restrict cells, size_t stride,
                      ecs_type type, size_t count)
{
    size_t lanes;
    switch (type) {
        NUMBER_TYPES(LOAD_CASE)
    default:
        break;
    }
}

#define GATHER_CASE(field_type, type, low, high)                                                   \
    case field_type:                                                                               \
        for (size_t i = 0; i < count; i++)                                                         \
            out[i] = (double)*(const type *)(const void *)(cells + rows[i] * stride);              \
        break;

void numbers_gather(double *restrict out, const char *cells, size_t stride, ecs_type type,
                    const uint32_t *rows, size_t count)
{
    switch (type) {
        NUMBER_TYPES(GATHER_CASE)
    default:
        break;
    }
}

#define FETCH_CASE(field_type, type, low, high)                                                    \
    case field_type:                                                                               \
        for (size_t i = 0; i < count; i++)                                                         \
            out[i] = values[i] ? (double)*(const type *)(const void *)(values[i] + offset) : NAN;  \
        break;

void numbers_fetch(double *restrict out, const char *const *values, size_t offset, ecs_type type,
                   size_t count)
{
    switch (type) {
        NUMBER_TYPES(FETCH_CASE)
    default:
        break;
    }
}

ALWAYS_INLINE bool all_within(const double *numbers, size_t count, double low, double high)
{
    int64_t misfits = 0;
    for (size_t i = 0; i < count; i++)
        misfits += !((numbers[i] > low) & (numbers[i] < high));
    return misfits == 0;
}

#define STORE_LOOP(type, lanes)                                                                    \
    for (size_t i = 0; i < count; i++)                                                             \
        ((type *)(void *)cells)[i * (lanes)] = (type)numbers[i];

#define STORE_CASE(field_type, type, low, high)                                                    \
    case field_type:                                                                               \
        if (!all_within(numbers, count, low, high))                                                \
            return false;                                                                          \
        BY_LANES(STORE_LOOP, type)                                                                 \
        return true;

WIDE static bool store(char *restrict cells, size_t stride, ecs_type type,
                       const double *restrict numbers, size_t count)
{
    size_t lanes;
    switch (type) {
        NUMBER_TYPES(STORE_CASE)
    default:
        return false;
    }
}

#define SCATTER_CASE(field_type, type, low, high)                                                  \
    case field_type:                                                                               \
        if (!all_within(numbers, count, low, high))                                                \
            return false;                                                                          \
        for (size_t i = 0; i < count; i++)                                                         \
            *(type *)(void *)(cells + rows[i] * stride) = (type)numbers[i];                        \
        return true;

WIDE static bool scatter(char *restrict cells, size_t stride, ecs_type type, const double *numbers,
                         const uint32_t *rows, size_t count)
{
    switch (type) {
        NUMBER_TYPES(SCATTER_CASE)
    default:
        return false;
    }
}

#define INTEGRATE_LOOP(real, absolute, largest)                                                    \
    for (size_t i = 0; i < count; i++) {                                                           \
        real sum = (real)(((const real *)values)[i] + ((const real *)rates)[i] * factor);          \
        ((real *)out)[i] = sum;                                                                    \
        misfits |= !(absolute(sum) <= (largest));                                                  \
    }

WIDE static bool integrate(void *restrict out, const void *values, const void *rates, double factor,
                           ecs_type type, size_t count)
{
    int misfits = 0;
    if (type == ECS_F32) {
        INTEGRATE_LOOP(float, fabsf, FLT_MAX)
    } else {
        INTEGRATE_LOOP(double, fabs, DBL_MAX)
    }
    return !misfits;
}

/* By way of a bit for each, so that a position that is not picked costs next to nothing. */
WIDE static size_t pick(uint32_t *restrict picks, const double *truths, size_t count,
                        bool is_negated)
{
    size_t picked = 0;
    for (size_t first = 0; first < count; first += 64) {
        uint64_t bits = 0;
        for (uint64_t i = 0, end = size_min(count - first, 64); i < end; i++)
            bits |= (uint64_t)((truths[first + i] > 0) != is_negated) << i;
        for (; bits; bits &= bits - 1)
            picks[picked++] = (uint32_t)first + (uint32_t)__builtin_ctzll(bits);
    }
    return picked;
}

WIDE static void repeat_first(char *values, size_t count)
{
    uint64_t first;
    memcpy(&first, values, sizeof first);
    for (size_t i = 0; i < count; i++)
        memcpy(values + i * sizeof first, &first, sizeof first);
}

/* A function with clones cannot be hidden from the shared library's users unless it is static. */

void values_repeat_first(void *values, size_t count)
{
    repeat_first(values, count);
}

void numbers_load(double *restrict out, const char *restrict cells, size_t stride, ecs_type type,
                  size_t count)
{
    load(out, cells, stride, type, count);
}

bool numbers_store(char *restrict cells, size_t stride, ecs_type type,
                   const double *restrict numbers, size_t count)
{
    return store(cells, stride, type, numbers, count);
}

bool numbers_scatter(char *restrict cells, size_t stride, ecs_type type, const double *numbers,
                     const uint32_t *rows, size_t count)
{
    return scatter(cells, stride, type, numbers, rows, count);
}

size_t truths_pick(uint32_t *restrict picks, const double *truths, size_t count, bool is_negated)
{
    return pick(picks, truths, count, is_negated);
}

bool numbers_integrate(void *restrict out, const void *values, const void *rates, double factor,
                       ecs_type type, size_t count)
{
    return integrate(out, values, rates, factor, type, count);
}
