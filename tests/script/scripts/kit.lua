-- One definition of each sort.
room.component("Position", { x = "f32", y = "f32" })
room.component("Health", { hp = "i32" })
room.component("Label", { text = "string", size = "u8" })
room.component("Bag", { items = "json", size = "u8" })
room.component("Goblin")
room.relation("Likes", { fields = { amount = "i32", memo = "json" }, inverse = "LikedBy" })
room.relation("Targeting", { exclusive = true })
room.relation("Guards", { on_delete_target = "restrict" })
