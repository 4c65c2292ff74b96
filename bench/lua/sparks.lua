-- Makes every frame one that deletes and spawns, as a game's bullets do.
room.component("Spark")

room.system("spark", function()
  for _, spark in ipairs(room.find("Spark")) do room.delete(spark) end
  room.spawn { Spark = {} }
end)
