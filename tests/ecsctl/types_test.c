/* The text that `types` prints. The TypeScript client's tests give it to the compiler. */
#include "tests/ecsctl/run.h"

ROOM_TEST(types, describe_each_definition_and_view)
{
    call(c, "component.define {'name':'class','fields':{'a':'u8','b':'bool','c':'string'}}");
    call(c, "relation.define {'name':'Owns','fields':{'note':'json'},'inverse':'OwnedBy'}");
    call(c, "view.define {'name':'mine','query':'class, OwnedBy($me)'}");
    const char *text = printed_text(IN_ARENA("types"));
    cr_assert_str_eq(strchr(text, '\n') + 1, "export interface Room {\n"
                                             "  components: {\n"
                                             "    class: {\n"
                                             "      a: number;\n"
                                             "      b: boolean;\n"
                                             "      c: string;\n"
                                             "    };\n"
                                             "  };\n"
                                             "  relations: {\n"
                                             "    ChildOf: Record<string, never>;\n"
                                             "    Owns: {\n"
                                             "      note: unknown;\n"
                                             "    };\n"
                                             "    OwnedBy: {\n"
                                             "      note: unknown;\n"
                                             "    };\n"
                                             "  };\n"
                                             "  views: {\n"
                                             "    mine: \"class, OwnedBy($me)\";\n"
                                             "  };\n"
                                             "  actions: Record<never, never>;\n"
                                             "}\n");
}

E2E_TEST(types, users_text_stays_in_its_quotes)
{
    start_in_arena("");
    printed_result(IN_ARENA("view.define", "1 \"*/\\", "ChildOf(\"\xc2\x9b\"),\nChildOf"));
    assert_mentions(printed_text(IN_ARENA("types")),
                    "    \"1 \\\"*/\\\\\": \"ChildOf(\\\"\\u009b\\\"),\\nChildOf\";\n");
}

E2E_TEST(types, explains_itself_without_a_daemon)
{
    assert_mentions(printed_text(CTL("--help")), "\n  types ");
    assert_mentions(printed_text(CTL("help", "types")), "TypeScript");
    assert_mentions(printed_text(CTL("types", "--help")), "TypeScript");
    assert_fails(CTL("types"), MISUSED, "types needs a room");
    assert_fails(CTL("types", "arena"), MISUSED, "no parameter left");
}
