//! A table is read alike in pieces of any size, and each of its rows comes out once, unchanged but for the added cell.
#![no_main]

use snowmint_cli::in_memory;

type Row = Vec<Vec<u8>>;

libfuzzer_sys::fuzz_target!(|input: (u8, &[u8])| {
    let (read_size, file) = (usize::from(input.0 % 16) + 1, input.1);
    let written = in_memory::csv(file, 1 << 16);
    // The parser skips a second byte order mark only if its first read holds all of it, as the command's always does.
    if file.starts_with("\u{feff}\u{feff}".as_bytes()) || file.starts_with(b"\xff\xfe") || file.starts_with(b"\xfe\xff")
    {
        return;
    }
    assert_eq!(in_memory::csv(file, read_size), written);
    if written.has_stopped {
        return;
    }
    let mut output = written.output.iter();
    assert!(file.iter().all(|byte| output.any(|kept| kept == byte)), "a byte was lost");
    // A `sep=` line may declare any delimiter, and does so within the file's first nine bytes.
    let mut delimiters = b",;\t|".iter().chain(file.iter().take(9));
    assert!(delimiters.any(|&delimiter| is_extended(&rows(file, delimiter), &rows(&written.output, delimiter))));
});

fn rows(file: &[u8], delimiter: u8) -> Vec<Row> {
    let reader = csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(file);
    reader.into_byte_records().map(|row| row.unwrap().iter().map(Vec::from).collect()).collect()
}

/// Whether every row from the header on has gained one cell, under `ms`, which is empty or repeats a number in the row.
fn is_extended(before: &[Row], after: &[Row]) -> bool {
    let Some(header) = before.iter().zip(after).position(|(before, after)| before != after) else { return false };
    let width = before[header].len();
    before.len() == after.len()
        && before.iter().zip(after).enumerate().skip(header).all(|(index, (before, after))| {
            let Some(added) = after.get(width) else { return false };
            let holds_added = |cell: &Vec<u8>| cell.windows(added.len()).any(|digits| digits == added);
            let is_right =
                if index == header { added == b"ms" } else { added.is_empty() || before.iter().any(holds_added) };
            let mut expected = before.clone();
            expected.resize(width.max(before.len()), Vec::new());
            expected.insert(width, added.clone());
            is_right && expected == *after
        })
}
