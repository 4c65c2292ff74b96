-- Uses every source of chance and order.
require("kit")
room.defaults { tally = {} }

room.on_create(function() room.after(0, "breed") end)
room.timer("breed", function()
  for name, hp in pairs { ann = 3, bob = 5, cat = 7, dan = 9 } do
    room.spawn { Health = { hp = math.random(hp) }, Label = { text = name } }
  end
  room.after(room.random() / 20, "breed")
end)
room.system("fight", function()
  for _, health in room.each("Health") do health.hp = health.hp - room.random(0, 1) end
end)
room.on_set("Health", function(entity, health)
  if health.hp > 0 then return end
  room.context.tally[room.get(entity, "Label").text] = room.random(1000)
  room.delete(entity)
end)
