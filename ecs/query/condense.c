/* Tarjan's search for strongly connected components, with a stack of its own. */
#include "ecs/query/condense.h"

/* An entity's number in the map is this plus its place among the open, and later its group. */
#define OPEN (UINT64_C(1) << 32)

typedef struct {
    uint32_t slot;
    uint32_t followed; /* of its edges */
    uint32_t place;    /* among the open */
    uint32_t earliest; /* the first such place that it is known to reach */
} visit;

typedef struct {
    query_run *run;
    direction way;
    run_store *met;    /* with the open entities as its slots, and the visits as its bytes */
    run_store *groups; /* with `starts` as its slots, and `is_cyclic` as its bytes */
    run_store *links;  /* with `ends` as its slots */
} search;

static map_entry *find_member(const hash_map *members, uint32_t slot)
{
    return map_find(members, (uint64_t)slot + 1);
}

static visit *latest_visit(const search *self)
{
    return (visit *)(void *)(self->met->bytes.items + self->met->bytes.count) - 1;
}

static void begin_visit(search *self, uint32_t slot)
{
    uint32_t place = (uint32_t)self->met->slots.count;
    map_entry *member = run_remember(self->run, self->met, (uint64_t)slot + 1);
    visit *begun = run_extend(self->run, self->met, sizeof *begun);
    if (member && begun && run_push(self->run, &self->met->slots, slot)) {
        member->number = OPEN + place;
        *begun = (visit){slot, .place = place, .earliest = place};
    }
}

/* Adds the member's edges that leave its group, and says whether any does not. */
static bool add_links(search *self, uint32_t slot, uint32_t group)
{
    bool stays = false;
    const edge_list *list = direction_list(self->run->world, self->way, slot);
    for (uint32_t i = 0; list && i < list->count && run_charge(self->run, 1); i++) {
        uint64_t end = find_member(&self->met->map, list_halves(list)[i].other)->number;
        if (end == group)
            stays = true;
        else
            run_push(self->run, &self->links->slots, (uint32_t)end);
    }
    return stays;
}

/* Makes a group of the open entities from this place on. All else that they reach has one. */
static void close_group(search *self, uint32_t place)
{
    u32_array *open = &self->met->slots;
    uint32_t group = (uint32_t)self->groups->bytes.count;
    char *is_cyclic = run_extend(self->run, self->groups, 1);
    if (!is_cyclic)
        return;
    *is_cyclic = false;
    for (size_t i = place; i < open->count; i++)
        find_member(&self->met->map, open->items[i])->number = group;
    for (size_t i = place; i < open->count; i++) {
        if (add_links(self, open->items[i], group))
            *is_cyclic = true;
    }
    open->count = place;
    run_push(self->run, &self->groups->slots, (uint32_t)self->links->slots.count);
}

static void note_way_back(visit *from, uint32_t place)
{
    if (place < from->earliest)
        from->earliest = place;
}

static void end_visit(search *self)
{
    visit ended = *latest_visit(self);
    self->met->bytes.count -= sizeof ended;
    if (ended.earliest == ended.place)
        close_group(self, ended.place);
    else
        note_way_back(latest_visit(self), ended.earliest);
}

static void search_from(search *self, uint32_t start)
{
    begin_visit(self, start);
    while (self->met->bytes.count > 0 && run_charge(self->run, 1)) {
        visit *latest = latest_visit(self);
        const edge_list *list = direction_list(self->run->world, self->way, latest->slot);
        if (!list || latest->followed == list->count) {
            end_visit(self);
            continue;
        }
        uint32_t other = list_halves(list)[latest->followed++].other;
        const map_entry *member = find_member(&self->met->map, other);
        if (!member)
            begin_visit(self, other);
        else if (member->number >= OPEN)
            note_way_back(latest, (uint32_t)(member->number - OPEN));
    }
}

bool condense(query_run *run, const definition *relation, condensed_graph *result)
{
    search self = {run, {relation}};
    self.met = run_new_store(run);
    self.groups = run_new_store(run);
    self.links = run_new_store(run);
    if (!self.met || !self.groups || !self.links || !run_push(run, &self.groups->slots, 0))
        return false;
    const u32_array *sources = direction_roster(self.way);
    for (size_t i = 0; i < sources->count && run_goes_on(run); i++) {
        if (!find_member(&self.met->map, sources->items[i]))
            search_from(&self, sources->items[i]);
    }
    *result = (condensed_graph){
        .members = &self.met->map,
        .is_cyclic = self.groups->bytes.items,
        .links = {(uint32_t)self.groups->bytes.count, self.groups->slots.items,
                  self.links->slots.items},
    };
    return run_goes_on(run);
}

uint32_t condensed_group_of(const condensed_graph *condensed, uint32_t slot)
{
    const map_entry *member = find_member(condensed->members, slot);
    return member ? (uint32_t)member->number : NO_GROUP;
}
