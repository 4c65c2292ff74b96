-- A card table for privacy_test.c. Every word like zq1_ is a marker, which the test traces.
room.options { seat_grace = 3600 }
room.defaults { zq1_ = 5 }

room.component("Player", { wins = "u32" })
room.component("Card", { face = "string" })
room.component("Rank", { value = "u8" })
room.component("Played")
room.component("zq11_") -- which comes and goes in a view that all share
room.component("zq2_", { zq3_ = "string" }) -- which only the holder is shown
room.component("zq4_", { zq5_ = "string" }) -- which nobody is
room.relation("HeldBy", { exclusive = true, inverse = "Holds" })
room.relation("Trusts", { fields = { oath = "string" } })

room.view("hand", "Card, ?Rank, ?zq2_, HeldBy($me)")
room.view("table", "Card, ?Rank, Played, !HeldBy")
room.view("dealer", "zq11_")
room.view("players", "Player, ?Trusts($me)")
room.view("friends", "Trusts($me), ?Holds -> (Card, !zq4_)")
room.view("beneath", "up(ChildOf, Card), has(ChildOf($top), HeldBy($top, $me))")
room.view("zq6_", "zq4_, HeldBy(zq7_)")

room.on_join(function(seat) room.set(seat, "Player") end)

room.action("draw", { face = "string" }, function(seat, args)
  room.spawn { Card = args, HeldBy = seat }
end)

room.action("play", {}, function(seat)
  local card = room.first("HeldBy($me)", { me = seat }) or room.refuse("your hand is empty")
  room.unrelate(card, "HeldBy")
  room.set(card, "Played")
end)

room.action("whisper", { to = "entity", text = "string" }, function(_, args)
  room.emit("whisper", args.text, args.to)
end)

local function show_all()
  for card in room.each("Card") do
    room.emit("shown", room.get(card, "Card").face)
    room.unrelate(card, "HeldBy")
    room.set(card, "Played")
  end
end

room.action("bluff", {}, function()
  show_all()
  room.refuse("only a bluff")
end)

room.action("zq8_", {}, function() end)

local function crash()
  show_all()
  error("zq9_")
end

room.action("crash", {}, crash)
room.system("crash", crash)
