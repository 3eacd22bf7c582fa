use crate::in_memory::json;

#[test]
fn records_come_back_whole_with_a_member_added_however_the_input_is_split() {
    for (path, input, output, message) in [
        (
            "id",
            "\u{feff}{\"id\":7,\"a\":-1.5e+3}\n\u{feff}{} null",
            "{\"id\":7,\"a\":-1.5e+3,\"ms\":7}\n{\"ms\":null} null",
            "",
        ),
        (
            "a.id",
            r#"window.a = [{"a.id":{"$numberLong":"7"}}];"#,
            r#"window.a = [{"a.id":{"$numberLong":"7"},"ms":7}];"#,
            "",
        ),
        ("a[]", r#"{"b":[true],"a":[75]}"#, r#"{"b":[true],"a":[{"id":75,"ms":75}]}"#, ""),
        ("id", "{\"id\":\n{\"id\":8}\n", "{\"id\":\n{\"id\":8,\"ms\":8}\n", "line 1: the file ends in the middle"),
        ("id", r#"{"id":7,"id":8}"#, r#"{"id":7,"id":8,"ms":null}"#, "comes twice"),
        ("id", "\r\n\r[\r\n7]", "\r\n\r[\r\n7]", "line 4, record 1"),
        ("id", "[nullx]", "[", "trailing characters"),
        ("id", "[\0]\0", "", "UTF-16"),
        ("id", "PK\u{3}\u{4}\u{14}\0", "", "archive"),
    ] {
        for read_size in [1, 2, 1 << 16] {
            let written = json(input.as_bytes(), path, read_size);
            assert_eq!(String::from_utf8_lossy(&written.output), output);
            assert!(
                written.messages.contains(message) && written.messages.is_empty() == message.is_empty(),
                "{written:?}"
            );
        }
    }
}
