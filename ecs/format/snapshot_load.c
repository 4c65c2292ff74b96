/* Reading a whole world straight into storage. */
#include "ecs/format/snapshot_load.h"

#include "ecs/base/hash.h"

static ecs_status load_definitions(ecs_world *world, decoder *in)
{
    ecs_status status = ECS_OK;
    while (status == ECS_OK && decode_number(in, true))
        status = definition_decode(world, in);
    log_release(world);
    return status;
}

static ecs_status load_properties(ecs_world *world, decoder *in)
{
    ecs_status status = ECS_OK;
    for (size_t left = decode_count(in); status == ECS_OK && !in->failed && left > 0; left--) {
        const char *key = decode_name(in);
        status = ecs_property_set(world, key, decode_name(in));
    }
    return status;
}

static ecs_status load_entities_and_edges(ecs_world *world, decoder *in)
{
    u32_array slots = {0};
    ecs_status status = load_entities(world, in, &slots);
    if (status == ECS_OK)
        status = load_edges(world, in, &slots);
    ARRAY_CLEAR(world->allocator, &slots);
    return status;
}

static ecs_status load_id_space(ecs_world *world, decoder *in)
{
    if (world->owns_ids)
        return world_report(world, id_space_decode(world->ids, in));
    if (in->left > 0)
        decode_fail(in);
    return ECS_OK;
}

/* Leaves `in` on what lies between the header and the checksum. */
static ecs_status check_envelope(ecs_world *world, decoder *in)
{
    const char *start = in->at;
    const char *magic = decode_raw(in, SNAPSHOT_MAGIC_SIZE);
    uint64_t version = decode_number(in, UINT32_MAX);
    uint64_t checksum;
    if (!magic || memcmp(magic, SNAPSHOT_MAGIC, SNAPSHOT_MAGIC_SIZE) != 0 ||
        in->left < sizeof checksum)
        return world_fail(world, ECS_ERR_CORRUPT, "this is not a saved world");
    if (version != SNAPSHOT_VERSION)
        return world_fail(world, ECS_ERR_CORRUPT,
                          "the world was saved in format %u, and this version reads format %d",
                          (unsigned)version, SNAPSHOT_VERSION);

    in->left -= sizeof checksum;
    const char *end = in->at + in->left;
    memcpy(&checksum, end, sizeof checksum);
    if (checksum != hash_bytes(start, (size_t)(end - start), 0))
        return world_fail(world, ECS_ERR_CORRUPT, "the saved world fails its checksum");
    if (decode_number(in, true) != world->owns_ids)
        return world_fail(world, ECS_ERR_INVALID, "the world was saved %s a shared id space",
                          world->owns_ids ? "with" : "without");
    return ECS_OK;
}

static ecs_status load(ecs_world *world, decoder *in)
{
    static ecs_status (*const sections[])(ecs_world *, decoder *) = {
        load_definitions,
        load_properties,
        load_entities_and_edges,
        load_id_space,
    };
    ecs_status status = check_envelope(world, in);
    if (status != ECS_OK)
        return status;
    for (size_t i = 0; status == ECS_OK && !in->failed && i < COUNT_OF(sections); i++)
        status = sections[i](world, in);
    if (status == ECS_OK && !in->failed)
        status = ecs_world_validate(world);
    return format_verdict(world, in, status);
}

ecs_status ecs_world_load(const ecs_world_options *options, const void *bytes, size_t size,
                          ecs_world **world, ecs_error *error)
{
    *world = world_create_bare(options);
    if (!*world) {
        if (error)
            *error = (ecs_error){.status = ECS_ERR_NO_MEMORY, .message = "out of memory"};
        return ECS_ERR_NO_MEMORY;
    }
    ecs_status status = load(*world, &(decoder){.at = bytes, .left = size});
    if (status == ECS_OK)
        return ECS_OK;
    if (error)
        *error = (*world)->error;
    ecs_world_destroy(*world);
    *world = NULL;
    return status;
}
