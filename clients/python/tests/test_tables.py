"""Query results as columns and records."""

import ecsd

from .daemon import DaemonTest


class TableTest(DaemonTest):
    def test_every_part_of_a_row_is_flattened(self) -> None:
        call = self.world.call
        call("component.define", name="name")
        call("relation.define", name="Likes", fields={"amount": "i32"})
        call("spawn", name="ship", components={"Position": {"x": 1, "y": 2}})
        call("spawn", components={"name": {}},
             relations={"ChildOf": "ship", "Likes": [{"target": "ship", "data": {"amount": 5}}]})
        rows = self.world.query(
            "?Position, ?name, ?ChildOf, ?Likes -> (has(Position)), ?up(ChildOf, Position)",
            order_by="$this",
        )
        columns: ecsd.Columns = {
            "entity": [1, 2],
            "name": ["ship", None],
            "Position.x": [1, None],
            "Position.y": [2, None],
            "name()": [False, True],
            "ChildOf": [[], [1]],
            "Likes": [[], [1]],
            "Likes.amount": [[], [5]],
            "Likes->": [[], [{"entity": 1, "name": "ship"}]],
            "up(Position)": [None, 1],
            "up(Position).x": [None, 1],
            "up(Position).y": [None, 2],
        }
        self.assertEqual(rows.columns(), columns)
        self.assertEqual(rows.records()[1], {key: each[1] for key, each in columns.items()})

    def test_no_rows_make_an_empty_table(self) -> None:
        self.assertEqual(self.world.query("Position").columns(), {"entity": []})
        self.assertEqual(self.world.query("Position").records(), [])
        self.assertEqual(self.world.select("Position", "Position.x"), {"Position.x": []})

    def test_select_names_its_columns(self) -> None:
        self.world.call("spawn", entities=[{"components": {"Position": {"x": x}}} for x in (1, 3)])
        self.assertEqual(
            self.world.select("Position", ["$this", "Position.x"], order_by="$this", offset=1),
            {"$this": [2], "Position.x": [3]},
        )
        self.assertEqual(self.world.select("Position", {"mean": "avg(Position.x)"}), {"mean": [2]})
