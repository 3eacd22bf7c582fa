use crate::in_memory::csv;

#[test]
fn rows_come_back_whole_with_a_cell_added_however_the_input_is_split() {
    for (input, output, message) in [
        ("a,id\r\n\"x,\"\"\ny\",7\r\n\r\nz,8", "a,id,ms\r\n\"x,\"\"\ny\",7,7\r\n\r\nz,8,8", ""),
        (
            "\u{feff}sep=:\nID:a\n=\"7\"\nNULL:b\n",
            "\u{feff}sep=:\nID:a:ms\n=\"7\"::\nNULL:b:\n",
            "line 3: the row has 1 cells",
        ),
        ("id\nid;a\r7;b\r", "id\nid;a;ms\r7;b;7\r", ""),
        ("id\nx\n7,8\n9,\n", "id,ms\nx,\n7,,8\n9,9,\n", "line 3: the row has 2 cells"),
        ("id,a\n7,\"x\n8,\"y\"\n", "id,a,ms\n", "line 2: a quote in this row is not closed"),
        ("id\n7\n\"8", "id,ms\n7,7\n", "to the end of the file"),
        ("Id,ID\n", "", "both match"),
        ("a;b\n", "", "the likeliest header has \"a\", \"b\""),
    ] {
        for read_size in [1, 2, 1 << 16] {
            let written = csv(input.as_bytes(), read_size);
            assert_eq!(String::from_utf8_lossy(&written.output), output);
            assert!(
                written.messages.contains(message) && written.messages.is_empty() == message.is_empty(),
                "{written:?}"
            );
        }
    }
}
