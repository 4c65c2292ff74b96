-- Every frame moves a crowd one step, and replaces the spark with one that is named for the frame.
room.component("Position", { x = "f64" })

room.on_create(function()
  for _ = 1, 3000 do room.spawn { Position = {} } end
  room.spawn { name = "spark0" }
end)

room.system("move", { query = "Position", set = { ["Position.x"] = "Position.x + 1" } })

room.system("spark", function()
  room.delete("spark" .. room.frame - 1)
  room.spawn { name = "spark" .. room.frame }
end)
