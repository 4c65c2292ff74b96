#!lua name=bench
-- What ecsd's `relate` does, as a Valkey function: FCALL relate 0 SOURCE RELATION TARGET.
-- It refuses a missing entity, keeps an index in each direction, and gives 1 if the edge is new.

local function relate(_, arguments)
    local source, relation, target = arguments[1], arguments[2], arguments[3]

    if server.call('EXISTS', 'entity:' .. source, 'entity:' .. target) < 2 then
        return server.error_reply('ERR no such entity')
    end

    local added = server.call('SADD', 'out:' .. relation .. ':' .. source, target)
    if added == 1 then
        server.call('SADD', 'in:' .. relation .. ':' .. target, source)
    end
    return added
end

server.register_function('relate', relate)
